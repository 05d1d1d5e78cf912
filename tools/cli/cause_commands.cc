#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_format.h>

#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/commands.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = link_prediction::v1;

// An action that cures several causes on the chains comes once, with the nearest of them.
std::vector<const v1::Remedy*> DistinctRemedies(const v1::Cause& cause) {
  std::vector<const v1::Remedy*> remedies;
  absl::flat_hash_set<std::string_view> actions;
  for (const v1::Remedy& remedy : cause.remedies()) {
    if (actions.insert(remedy.action().name()).second) remedies.push_back(&remedy);
  }
  return remedies;
}

// The answer to `causes` for a reader.
class CauseText {
 public:
  explicit CauseText(const v1::FindRootCausesResponse& answer) {
    const graph::v1::Entity& defect = answer.defect();
    Line(defect.label().empty() ? defect.name() : defect.label(), ": ",
         Counted(answer.direct_cause_count(), "recorded direct cause"), ", ",
         Counted(answer.upstream_count(), "entity", "entities"), " upstream (graph revision ",
         answer.graph_revision(), ")");
    for (const graph::v1::Fact& fact : answer.descriptions())
      Line("  ", fact.relation(), ": ", DisplayName(fact.tail()));
    for (const v1::Remedy& remedy : answer.remedies())
      Line("  remedy: ", DisplayName(remedy.action()), Sources(remedy));

    const int recorded = std::ranges::count(answer.causes(), v1::BASIS_RECORDED, &v1::Cause::basis);
    for (int i = 0; i < recorded; ++i) AddCause(answer.causes(i));
    if (const int hidden = answer.direct_cause_count() - recorded; hidden > 0) {
      Line();
      Line("… and ", Counted(hidden, "more recorded cause"), "; --top ", answer.direct_cause_count(),
           " shows all.");
    }
    if (recorded == answer.causes_size()) return;
    Line();
    Line("Inferred by model version ", answer.model_version(), ", and confirmed by no one:");
    for (int i = recorded; i < answer.causes_size(); ++i) AddCause(answer.causes(i));
    Line();
    Line("The likeliest whole chains with an inferred step (⇠):");
    for (const v1::Chain& chain : answer.inferred_chains()) AddWholeChain(chain);
  }

  const std::string& text() const { return text_; }

 private:
  template <typename... Parts>
  void Line(const Parts&... parts) {
    absl::StrAppend(&text_, Printable(absl::StrCat(parts...)), "\n");
  }

  // Of a Step or a Remedy.
  template <typename Sourced>
  static std::string Sources(const Sourced& item) {
    if (item.sources().empty()) return "";
    const int more = item.source_count() - 1;
    return absl::StrCat("  [", SourceText(item.sources(0)),
                        more > 0 ? absl::StrCat(" and ", more, " more") : "", "]");
  }

  void AddCause(const v1::Cause& cause) {
    Line();
    Line(absl::StrFormat("%2d. ", cause.rank()), DisplayName(cause.entity()), EndAt(cause.chains(0), 0),
         cause.has_score() ? absl::StrCat("  [inferred, ", ChanceText(cause.score()), "]")
                           : Sources(cause.chains(0).steps(0)));
    for (const v1::Reason& reason : cause.chains(0).steps(0).reasons()) Line("    why: ", reason.text());
    // As a tree: in this order, chains that start alike are neighbours, and the best comes first.
    std::vector<const v1::Chain*> chains;
    for (const v1::Chain& chain : cause.chains()) {
      auto place = chains.end();
      for (auto other = chains.begin(); other != chains.end(); ++other) {
        if (SharedSteps(**other, chain) >= SharedSteps(**std::prev(place), chain)) place = std::next(other);
      }
      chains.insert(place, &chain);
    }
    for (size_t i = 0; i < chains.size(); ++i)
      AddSteps(*chains[i], i == 0 ? 1 : SharedSteps(*chains[i - 1], *chains[i]));
    if (cause.more_chains()) Line("    … and more chains");
    for (const v1::Remedy* remedy : DistinctRemedies(cause))
      Line("    remedy for ", DisplayName(remedy->cures()), ": ", DisplayName(remedy->action()),
           Sources(*remedy));
  }

  void AddWholeChain(const v1::Chain& chain) {
    std::string steps;
    for (const v1::Step& step : chain.steps())
      absl::StrAppend(&steps, step.basis() == v1::BASIS_INFERRED ? " ⇠ " : " ← ", DisplayName(step.cause()));
    Line("   ", steps, EndAt(chain, chain.steps_size() - 1), "  [", ChanceText(chain.probability()), "]");
    // The first step's reasons stand above.
    for (const v1::Step& step : chain.steps() | std::views::drop(1)) {
      if (!step.reasons().empty())
        Line("      why ", DisplayName(step.cause()), ": ", step.reasons(0).text());
    }
  }

  static int SharedSteps(const v1::Chain& a, const v1::Chain& b) {
    const auto name = [](const v1::Step& step) -> std::string_view { return step.cause().name(); };
    return std::ranges::mismatch(a.steps(), b.steps(), {}, name, name).in1 - a.steps().begin();
  }

  static std::string_view EndAt(const v1::Chain& chain, int step) {
    if (step + 1 < chain.steps_size()) return "";
    if (chain.end() == v1::CHAIN_END_ROOT) return " (root)";
    return chain.end() == v1::CHAIN_END_CYCLE ? " (cycle)" : " (goes on)";
  }

  void AddSteps(const v1::Chain& chain, int first) {
    for (int i = first; i < chain.steps_size(); ++i) {
      Line(std::string(2 + 2 * i, ' '), "← ", DisplayName(chain.steps(i).cause()), EndAt(chain, i),
           Sources(chain.steps(i)));
    }
  }

  std::string text_;
};

absl::Status RunCauses(Context& context, v1::FindRootCausesRequest& request) {
  ASSIGN_OR_RETURN(const int revision, context.LatestRevision(request.graph()));
  request.set_min_revision(revision);
  v1::FindRootCausesResponse answer;
  RETURN_IF_ERROR(context.Call("link_prediction", request, answer));
  Sheet sheet({"rank", "cause", "basis", "label", "sources", "weight", "score", "chain", "remedies", "why"});
  for (const v1::Cause& cause : answer.causes()) {
    const auto chain =
        absl::StrJoin(cause.chains(0).steps(), " ← ",
                      [](std::string* out, const v1::Step& step) { out->append(DisplayName(step.cause())); });
    const auto remedies = absl::StrJoin(
        DistinctRemedies(cause), "; ",
        [](std::string* out, const v1::Remedy* remedy) { out->append(DisplayName(remedy->action())); });
    sheet.Add({cause.rank(), cause.entity().name(), EnumWord(cause.basis()), cause.entity().label(),
               cause.source_count(), cause.has_weight() ? double{cause.weight()} : NAN,
               cause.has_score() ? cause.score() : NAN, chain, remedies,
               cause.has_score() ? cause.chains(0).steps(0).reasons(0).text() : std::string_view()});
  }
  RETURN_IF_ERROR(context.Print(sheet, &answer, CauseText(answer).text()));
  for (const std::string& note : answer.notes()) Tell(note);
  return absl::OkStatus();
}

}  // namespace

void AddCauseCommands(CLI::App& parent, Context& context) {
  using Request = v1::FindRootCausesRequest;
  const auto [app, request] =
      context.AddCommand(parent, "causes", "Why a defect happens, and what cures it", RunCauses);
  AddGraphArgument(app, request);
  app.add_option("DEFECT", *request.mutable_defect(), "In your own words")->required();
  AddNumber(app, "--top", request, &Request::set_max_causes, "Recorded direct causes to show [10]");
  AddNumber(app, "--chains", request, &Request::set_max_chains, "Chains to show for each [3]");
  AddNumber(app, "--hops", request, &Request::set_max_hops, "Steps that a chain may have [8]");
  AddNumber(app, "--inferred", request, &Request::set_max_inferred, "Inferred causes to show [3]");
}

}  // namespace tundish::cli
