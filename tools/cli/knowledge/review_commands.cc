#include "common/base/enum_words.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "tools/cli/knowledge/groups.h"
#include "tools/cli/knowledge/proposing.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

using Filter = v1::ListReviewItemsRequest;

void AddFilterFlags(CLI::App& app, Filter& filter) {
  AddWord(app, "--origin", filter, &Filter::set_origin,
          "link-prediction, rules, extraction, association, fusion or other");
  AddNumber(app, "--min-score", filter, &Filter::set_min_score, "From 0 to 1");
}

absl::Status RunCount(Context& context, v1::CountReviewItemsRequest& request) {
  v1::CountReviewItemsResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"graph", "origin", "waiting"});
  for (const v1::WaitingCount& count : response.counts())
    sheet.Add({count.graph(), EnumWord(count.origin()), count.waiting()});
  return context.Print(sheet, &response, response.waiting() == 0 ? "Nothing waits.\n" : "");
}

absl::Status RunList(Context& context, Filter& filter) {
  v1::ListReviewItemsResponse response;
  const bool all = filter.page_size() == 0 && context.format() != Format::kTable;
  RETURN_IF_ERROR(all ? context.CallAllPages("graph", filter, response)
                      : context.Call("graph", filter, response));
  Sheet sheet({"id", "state", "origin", "score", "head", "relation", "tail", "why", "reviewer"});
  std::string text;
  for (const v1::ReviewItem& item : response.items()) {
    const bool merge = item.has_merge();
    const std::string_view relation = merge ? std::string_view("merge into") : item.triple().relation();
    const v1::ReviewEnd& head = item.ends(merge ? 1 : 0);
    const v1::ReviewEnd& tail = item.ends(merge ? 0 : 1);
    sheet.Add({item.id(), EnumWord(item.state()), EnumWord(item.origin()), item.score(), head.entity().name(),
               relation, tail.entity().name(), BasisText(item.bases(0)), item.reviewer()});
    const auto shown = [](const v1::ReviewEnd& end) {
      return absl::StrCat(Printable(DisplayName(end.entity())), end.is_new() ? " (new)" : "");
    };
    absl::StrAppendFormat(
        &text, "%5d  %.2f  %s —%s→ %s%s\n             %s%s\n", item.id(), item.score(), shown(head),
        Printable(relation), shown(tail),
        item.reviewer().empty() ? "" : absl::StrCat("; ", EnumWord(item.state()), " by ", item.reviewer()),
        Printable(BasisText(item.bases(0))),
        item.basis_count() > 1 ? absl::StrCat(" (and ", item.basis_count() - 1, " more)") : "");
  }
  if (response.total_size() > response.items_size())
    Tell(absl::StrCat("The first ", response.items_size(), " of ", response.total_size(),
                      "; --top gives more."));
  return context.Print(sheet, &response, text.empty() ? "No item.\n" : text);
}

struct Decide {
  Filter filter;
  std::vector<int> ids;
  bool all = false;
  v1::Decision decision;
};

absl::Status RunDecide(Context& context, Decide& given) {
  if (given.all == !given.ids.empty()) return InvalidArgument("give the items' ids, or --all");
  if (given.decision.corrected().ByteSizeLong() > 0 && given.ids.size() != 1)
    return InvalidArgument("--head, --relation and --tail correct one item");
  if (given.all) {
    v1::ListReviewItemsResponse waiting;
    RETURN_IF_ERROR(context.CallAllPages("graph", given.filter, waiting));
    for (const v1::ReviewItem& item : waiting.items()) given.ids.push_back(item.id());
  }
  Sheet sheet({"revision", "accepted", "rejected"});
  std::string text;
  for (size_t next = 0; next < given.ids.size();) {
    v1::DecideReviewItemsRequest request;
    request.set_graph(given.filter.graph());
    for (; next < given.ids.size() && request.decisions_size() < kMaxAnswers; ++next)
      (*request.add_decisions() = given.decision).set_id(given.ids[next]);
    v1::DecideReviewItemsResponse response;
    const absl::Status status = context.Call("graph", request, response);
    if (!status.ok() && !text.empty()) RETURN_IF_ERROR(context.Print(sheet, nullptr, text));
    RETURN_IF_ERROR(status);
    sheet.Add({response.revision(), response.accepted(), response.rejected()});
    absl::StrAppend(&text, "Revision ", response.revision(), " ", EnumWord(given.decision.state()), " ",
                    Counted(request.decisions_size(), "item"), "; `tundish graph undo ", request.graph(), " ",
                    response.revision(), "` takes that back.\n");
  }
  return context.Print(sheet, nullptr, text.empty() ? "Nothing waits.\n" : text);
}

struct Suggest {
  std::string graph;
  v1::ProposedFact fact;
};

absl::Status RunPropose(Context& context, Suggest& given) {
  given.fact.set_origin(v1::ORIGIN_OTHER);
  return Propose(context, given.graph, {given.fact});
}

}  // namespace

void AddReviewCommands(CLI::App& app, Context& context) {
  CLI::App& review =
      Context::AddGroup(app, "review", "Decide on extracted facts, suggested links and merges");
  const auto count = context.AddCommand(review, "count", "How many items wait", RunCount);
  count.app.add_option("GRAPH", *count.values.mutable_graph(), "[all]");

  const auto list = context.AddCommand(review, "list", "The items that wait, surest first", RunList);
  AddGraphArgument(list.app, list.values);
  AddFilterFlags(list.app, list.values);
  AddWord(list.app, "--state", list.values, &Filter::set_state, "waiting, accepted or rejected [waiting]");
  AddNumber(list.app, "--top", list.values, &Filter::set_page_size,
            "Items wanted [100 in a table, else all]");

  const auto accept =
      context.AddCommand(review, "accept", "Put items into the graph, in your name", RunDecide);
  const auto reject =
      context.AddCommand(review, "reject", "Keep items out; they are not proposed again", RunDecide);
  for (const auto& [command, given] : {accept, reject}) {
    given.decision.set_state(&command == &accept.app ? v1::REVIEW_STATE_ACCEPTED : v1::REVIEW_STATE_REJECTED);
    AddGraphArgument(command, given.filter);
    command.add_option("ID", given.ids, "As `review list` shows them");
    CLI::Option* all =
        command.add_flag("--all", given.all, "Every waiting item that passes --origin and --min-score");
    AddFilterFlags(command, given.filter);
    for (const char* flag : {"--origin", "--min-score"}) command.get_option(flag)->needs(all);
  }
  v1::Decision& decision = accept.values.decision;
  accept.app.add_option("--head", *decision.mutable_corrected()->mutable_head(), "Accept it with this head");
  accept.app.add_option("--relation", *decision.mutable_corrected()->mutable_relation(),
                        "With this relation");
  accept.app.add_option("--tail", *decision.mutable_corrected()->mutable_tail(), "With this tail");
  accept.app.add_flag_callback("--swap", [&decision] { decision.set_swap(true); }, "The other way round");

  const auto [propose, given] =
      context.AddCommand(review, "propose", "Queue a fact for someone else to decide", RunPropose);
  v1::Triple& triple = *given.fact.mutable_triple();
  propose.add_option("GRAPH", given.graph, "The graph's name")->required();
  propose.add_option("HEAD", *triple.mutable_head(), "An entity's exact name")->required();
  propose.add_option("RELATION", *triple.mutable_relation(), "Such as causes")->required();
  propose.add_option("TAIL", *triple.mutable_tail(), "An entity's exact name")->required();
  propose.add_option("--why", *given.fact.mutable_why(), "The reason, for the reviewer");
  given.fact.set_score(0.5);
  AddNumber(propose, "--score", given.fact, &v1::ProposedFact::set_score,
            "How sure you are, from 0 to 1 [0.5]");
}

}  // namespace tundish::cli
