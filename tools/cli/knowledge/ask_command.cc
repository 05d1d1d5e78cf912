#include <unistd.h>

#include <iostream>

#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/knowledge/groups.h"
#include "tundish/graph/v1/questions.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

struct Ask {
  v1::AskRequest request;
  std::vector<std::string> words, follow_ups;
};

// The first, and how many more there are.
std::string SourcesText(const v1::AnswerItem& item) {
  if (item.facts().empty()) return "";
  int sources = item.count();
  for (const v1::Fact& fact : item.facts()) sources += item.has_count() ? 0 : fact.source_count();
  return absl::StrCat(SourceText(item.facts(0).sources(0)),
                      sources > 1 ? absl::StrCat(", and ", sources - 1, " more") : "");
}

std::string AnswerText(const v1::AskResponse& answer) {
  std::string text = absl::StrCat(Printable(answer.text()), "\n");
  for (int rank = 1; const v1::AnswerItem& item : answer.items()) {
    absl::StrAppendFormat(
        &text, "%4d. %s\n", rank++,
        Printable(absl::StrCat(DisplayName(item.entity()),
                               item.has_count() ? absl::StrCat(": ", item.count()) : "",
                               item.detail().empty() ? "" : absl::StrCat(" (", item.detail(), ")"),
                               item.facts().empty() ? "" : absl::StrCat("  [", SourcesText(item), "]"))));
  }
  if (answer.total_size() > answer.items_size())
    absl::StrAppend(&text, "      and ", answer.total_size() - answer.items_size(),
                    " more; --top gives them\n");
  if (!answer.filter().empty()) absl::StrAppend(&text, "Counted: ", Printable(answer.filter()), ".\n");
  return text;
}

class Conversation {
 public:
  Conversation(const Context& context, v1::AskRequest request)
      : context_(context), request_(std::move(request)) {}

  // A table and JSON are printed at once; CSV waits for Finish, so that it has one header.
  absl::Status Say(const std::string& question, bool echo) {
    request_.set_question(question);
    v1::AskResponse answer;
    RETURN_IF_ERROR(context_.Call("graph", request_, answer));
    *request_.mutable_conversation() = answer.conversation();
    ++turn_;
    const std::string outcome = EnumWord(answer.outcome());
    if (answer.items().empty())
      sheet_.Add({turn_, outcome, NAN, "", NAN, "", "", answer.text(), answer.filter()});
    for (int rank = 1; const v1::AnswerItem& item : answer.items()) {
      sheet_.Add({turn_, outcome, rank++, item.entity().name(),
                  item.has_count() ? Cell(item.count()) : Cell(NAN), item.detail(), SourcesText(item),
                  answer.text(), answer.filter()});
    }
    if (context_.format() == Format::kCsv) return absl::OkStatus();
    return context_.Print(
        sheet_, &answer,
        absl::StrCat(echo ? absl::StrCat("> ", Printable(question), "\n") : "", AnswerText(answer)));
  }

  absl::Status Finish() const {
    return context_.format() == Format::kCsv ? context_.Print(sheet_) : absl::OkStatus();
  }

 private:
  const Context& context_;
  v1::AskRequest request_;
  int turn_ = 0;
  Sheet sheet_{{"question", "outcome", "rank", "entity", "count", "detail", "source", "text", "filter"}};
};

absl::Status RunAsk(Context& context, Ask& given) {
  Conversation conversation(context, given.request);
  if (!given.words.empty())
    given.follow_ups.insert(given.follow_ups.begin(), absl::StrJoin(given.words, " "));
  for (const std::string& question : given.follow_ups)
    RETURN_IF_ERROR(conversation.Say(question, given.follow_ups.size() > 1));
  const bool typed = isatty(STDIN_FILENO) != 0;
  for (std::string line;
       given.follow_ups.empty() && (std::cerr << (typed ? "> " : "")) && std::getline(std::cin, line);) {
    if (!Trimmed(line).empty()) RETURN_IF_ERROR(conversation.Say(std::string(Trimmed(line)), !typed));
  }
  return conversation.Finish();
}

}  // namespace

void AddAskCommand(CLI::App& app, Context& context) {
  const auto [ask, given] = context.AddCommand(app, "ask", "Ask a graph questions in English", RunAsk);
  AddGraphArgument(ask, given.request);
  ask.add_option("QUESTION", given.words, "[a conversation, with a question on each line of standard input]");
  AddRepeatable(ask, "--then", given.follow_ups, "A follow-up, such as \"and how do I fix the second one?\"");
  AddNumber(ask, "--top", given.request, &v1::AskRequest::set_limit, "Items wanted [20]");
}

}  // namespace tundish::cli
