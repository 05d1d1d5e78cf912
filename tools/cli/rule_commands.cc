// Mining a graph's rules, reading and changing them, and asking them.
#include "common/base/enum_words.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "tools/cli/knowledge/proposing.h"
#include "tools/cli/triple_commands.h"
#include "tundish/reasoning_evaluator/v1/reasoning_evaluator.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = reasoning_evaluator::v1;

constexpr std::string_view kProcess = "reasoning_evaluator";

struct Mine {
  JobStart<v1::MineRulesRequest> start;
  std::string rules_file;
};

absl::Status RunMine(Context& context, Mine& given) {
  if (!given.rules_file.empty()) {
    ASSIGN_OR_RETURN(const std::string text, context.ReadText(given.rules_file));
    if (text.empty() || text.size() > kMaxMessageBytes - (4 << 20))
      return InvalidArgument(given.rules_file, " is empty, or past the limit of 60 MiB for rules");
    given.start.request.set_rules_text(text);
  }
  return RunTraining<v1::MineRulesResponse>(context, kProcess, given.start);
}

std::string FactText(const graph::v1::Fact& fact) {
  return absl::StrCat(DisplayName(fact.head()), " -[", fact.relation(), "]-> ", DisplayName(fact.tail()));
}

std::string FactsText(const v1::Proof& proof) {
  return absl::StrJoin(proof.facts(), "; ",
                       [](std::string* text, const graph::v1::Fact& fact) { *text += FactText(fact); });
}

struct List {
  v1::ListRulesRequest request;
  std::optional<int> top;
};

// Calls `take` for each page, until it has had `most` rules. Returns how many pass the filters.
absl::StatusOr<int> ForPages(const Context& context, List& given, int most,
                             absl::FunctionRef<void(v1::ListRulesResponse&)> take) {
  v1::ListRulesRequest& request = given.request;
  ASSIGN_OR_RETURN(const client::Client client, context.Connect(kProcess));
  v1::ListRulesResponse page;
  for (std::optional<int> version; most > 0 && (!version || !request.page_token().empty());
       most -= request.page_size()) {
    request.set_page_size(std::min(most, kMaxAnswers));
    RETURN_IF_ERROR(client.Call(request, page));
    if (version.value_or(page.model_version()) != page.model_version())
      return absl::AbortedError("another version went live in the middle of the list; run the command again");
    version = page.model_version();
    request.set_page_token(page.next_page_token());
    take(page);
  }
  return page.total();
}

absl::Status RunList(Context& context, List& given) {
  v1::ListRulesResponse all;
  const int most = given.top.value_or(context.format() == Format::kTable ? 30 : kMaxAnswers);
  ASSIGN_OR_RETURN(const int total,
                   ForPages(context, given, most, [&](v1::ListRulesResponse& page) { all.MergeFrom(page); }));
  all.clear_next_page_token();
  Sheet sheet({"rule", "kind", "state", "support", "confidence", "weight", "sentence", "example"});
  std::string text;
  for (const v1::Rule& rule : all.rules()) {
    sheet.Add({rule.text(), EnumWord(rule.kind()), EnumWord(rule.state()), rule.support(), rule.confidence(),
               rule.has_weight() ? rule.weight() : NAN, rule.sentence(),
               rule.examples().empty() ? "" : FactsText(rule.examples(0))});
    absl::StrAppendFormat(
        &text, "%s\n    %s\n    confidence %.2f, support %d%s\n", Printable(rule.sentence()),
        Printable(rule.text()), rule.confidence(), rule.support(),
        rule.author().empty() ? "" : absl::StrCat("; ", EnumWord(rule.state()), ", by ", rule.author()));
    for (const v1::Proof& example : rule.examples())
      absl::StrAppend(&text, "    such as ", Printable(FactText(example.conclusion())), ", from ",
                      Printable(FactsText(example)), "\n");
  }
  if (total > all.rules_size())
    Tell(absl::StrCat("The first ", all.rules_size(), " of ", total, " rules; --top gives more."));
  return context.Print(sheet, &all, text.empty() ? "No rule.\n" : text);
}

absl::Status RunExport(Context& context, List& given) {
  given.request.clear_examples();
  Sheet sheet({"rule", "confidence", "support"});
  std::string text = "# Tundish rules, format 1\n";
  const auto add = [&](v1::ListRulesResponse& page) {
    for (const v1::Rule& rule : page.rules()) {
      if (rule.state() == v1::RULE_STATE_OFF && given.request.state() == v1::RULE_STATE_UNSPECIFIED) continue;
      if (context.format() != Format::kTable) sheet.Add({rule.text(), rule.confidence(), rule.support()});
      absl::StrAppendFormat(&text, "%s  # confidence %.4f, support %d\n", rule.text(), rule.confidence(),
                            rule.support());
    }
  };
  RETURN_IF_ERROR(ForPages(context, given, given.top.value_or(INT32_MAX), add).status());
  return context.Print(sheet, nullptr, text);
}

absl::Status RunSet(Context& context, v1::SetRuleRequest& request) {
  v1::SetRuleResponse response;
  RETURN_IF_ERROR(context.Call(kProcess, request, response));
  Sheet sheet({"rule", "state"});
  sheet.Add({response.rule().text(), EnumWord(request.state())});
  const std::string_view state = request.state() == v1::RULE_STATE_OWN   ? "Added"
                                 : request.state() == v1::RULE_STATE_OFF ? "Switched off"
                                                                         : "Left to mining";
  return context.Print(sheet, &response,
                       absl::StrCat(state, ": ", Printable(response.rule().sentence()), "\n"));
}

struct Predict {
  v1::PredictByRulesRequest request;
  std::string file;
  bool propose = false;
};

// The answers that have a proof. A score of the rules is no probability, so the best rule's confidence stands
// in.
std::vector<graph::v1::ProposedFact> Suggestions(const v1::PredictByRulesResponse& response) {
  std::vector<graph::v1::ProposedFact> facts;
  for (const v1::RulePrediction& prediction : response.predictions()) {
    for (const v1::ProvedAnswer& answer : prediction.answers()) {
      if (answer.proofs().empty()) continue;
      const v1::Proof& proof = answer.proofs(0);
      graph::v1::ProposedFact& fact = facts.emplace_back();
      fact.mutable_triple()->set_head(proof.conclusion().head().name());
      fact.mutable_triple()->set_relation(proof.conclusion().relation());
      fact.mutable_triple()->set_tail(proof.conclusion().tail().name());
      fact.set_origin(graph::v1::ORIGIN_RULES);
      fact.set_score(proof.confidence());
      fact.set_why(absl::StrCat(proof.sentence(), " Here: ", FactsText(proof)));
    }
  }
  return facts;
}

absl::Status RunPredict(Context& context, Predict& given) {
  if (given.propose) given.request.set_proofs(std::max(1, given.request.proofs()));
  v1::PredictByRulesResponse response;
  RETURN_IF_ERROR(AskOfGraph(context, kProcess, given.file, given.request, response));
  Sheet sheet({"row", "rank", "entity", "score", "label", "rules", "confidence", "rule", "proof"});
  std::string text;
  for (const v1::RulePrediction& prediction : response.predictions()) {
    const graph::v1::Triple& query = prediction.query();
    if (!prediction.error().empty()) continue;
    const auto asked = [](const std::string& name) { return name.empty() ? "?" : Printable(name); };
    absl::StrAppend(&text, "Row ", prediction.row(), ": ", asked(query.head()), " -[",
                    asked(query.relation()), "]-> ", asked(query.tail()), "\n");
    for (int rank = 1; const v1::ProvedAnswer& answer : prediction.answers()) {
      const v1::Proof& best = answer.proofs().empty() ? v1::Proof::default_instance() : answer.proofs(0);
      sheet.Add({prediction.row(), rank, answer.entity().name(), answer.score(), answer.entity().label(),
                 answer.has_rule_count() ? answer.rule_count() : NAN,
                 best.has_confidence() ? best.confidence() : NAN, best.rule(), FactsText(best)});
      absl::StrAppendFormat(
          &text, "%4d. %s (%.3f)%s\n", rank++, Printable(DisplayName(answer.entity())), answer.score(),
          answer.has_rule_count() && answer.rule_count() == 0 ? "; no rule reaches it" : "");
      for (const v1::Proof& proof : answer.proofs())
        absl::StrAppendFormat(&text, "        %s (%.2f)\n          %s\n", Printable(proof.sentence()),
                              proof.confidence(), Printable(FactsText(proof)));
    }
  }
  RETURN_IF_ERROR(context.Print(sheet, &response, text));
  return given.propose ? Propose(context, given.request.graph(), Suggestions(response)) : absl::OkStatus();
}

absl::Status RunMiner(Context& context, v1::GetMinerStateRequest& request) {
  v1::GetMinerStateResponse response;
  RETURN_IF_ERROR(context.Call(kProcess, request, response));
  Sheet sheet({"address", "state"});
  sheet.Add({response.address(), response.problem().empty() ? "serving" : "down"});
  RETURN_IF_ERROR(context.Print(sheet, &response));
  return response.problem().empty() ? absl::OkStatus() : absl::UnavailableError(response.problem());
}

void AddMiningCommands(CLI::App& rules, Context& context) {
  const auto mine = context.AddCommand(rules, "mine", "Find the rules of the graph as it is now", RunMine);
  const auto import = context.AddCommand(
      rules, "import", "Make a version of the rules in a text file, measured on the graph", RunMine);
  for (const auto& [app, given] : {mine, import}) {
    AddGraphArgument(app, given.start.request);
    app.add_option("--valid", given.start.file, "Triples to weigh the evidence on [a tenth of the facts]");
    AddNumber(app, "--seed", given.start.request, &v1::MineRulesRequest::set_seed, "The random seed [0]");
    AddJobFlags(app, given.start);
    context.AddFileFlags(app);
  }
  import.app
      .add_option("FILE", import.values.rules_file, "A rule on each line, as `rules export` prints them")
      ->required();
  v1::MineRulesRequest& request = mine.values.start.request;
  AddNumber(mine.app, "--rounds", request, &v1::MineRulesRequest::set_rounds,
            "Rounds with the miner; 0 does without it [3]");
  mine.app.add_option("--pool", *request.mutable_pool(), "The miner's pool to share chain rules in [none]");
  AddSwitch(mine.app, "--without-miner", request, &v1::MineRulesRequest::set_without_miner,
            "Later rounds sample more paths instead");
}

void AddListingCommands(CLI::App& rules, Context& context) {
  const auto list =
      context.AddCommand(rules, "list", "Rules as sentences, with their support and confidence", RunList);
  const auto out = context.AddCommand(rules, "export", "Print the rules that are in use, as text", RunExport);
  for (const auto& [app, given] : {list, out}) {
    v1::ListRulesRequest& request = given.request;
    AddGraphArgument(app, request);
    app.add_option("--relation", *request.mutable_relation(), "Only rules that conclude it");
    app.add_option("--words", *request.mutable_words(), "Only rules with these words in a name");
    AddWord(app, "--kind", request, &v1::ListRulesRequest::set_kind, "chain or entity");
    AddWord(app, "--state", request, &v1::ListRulesRequest::set_state, "mined, own or off");
    AddNumber(app, "--min-confidence", request, &v1::ListRulesRequest::set_min_confidence, "From 0 to 1");
    AddNumber(app, "--min-support", request, &v1::ListRulesRequest::set_min_support,
              "The least facts that a rule derives");
    AddNumber(app, "--model-version", request, &v1::ListRulesRequest::set_version, "[the live one]");
    app.add_option("--top", given.top,
                   &app == &out.app ? "Rules wanted [all]" : "Rules wanted [30 in a table, else 1,000]")
        ->check(CLI::PositiveNumber);
  }
  list.values.request.set_examples(1);
  AddNumber(list.app, "--examples", list.values.request, &v1::ListRulesRequest::set_examples,
            "For each rule [1]");
}

}  // namespace

void AddRuleCommands(CLI::App& app, Context& context) {
  CLI::App& rules = Context::AddGroup(app, "rules", "Mine a graph's rules, and prove new facts with them");
  AddMiningCommands(rules, context);
  AddListingCommands(rules, context);
  for (const auto& [name, state, description] :
       {std::tuple("add", v1::RULE_STATE_OWN, "Add a rule of your own, for every version"),
        std::tuple("off", v1::RULE_STATE_OFF, "Switch a rule off, in every version"),
        std::tuple("reset", v1::RULE_STATE_MINED, "Take back `add` or `off`")}) {
    const auto set = context.AddCommand(rules, name, description, RunSet);
    set.values.set_state(state);
    AddGraphArgument(set.app, set.values);
    set.app
        .add_option("RULE", *set.values.mutable_text(),
                    "Such as 'causes(X, Y) <- causes(X, A), causes(A, Y)'")
        ->required();
    if (state == v1::RULE_STATE_OWN)
      AddNumber(set.app, "--confidence", set.values, &v1::SetRuleRequest::set_confidence,
                "How often it holds [0.9]");
  }

  const auto predict =
      context.AddCommand(rules, "predict", "Rank what would complete triples, with proofs", RunPredict);
  v1::PredictByRulesRequest& request = predict.values.request;
  AddGraphArgument(predict.app, request);
  predict.app
      .add_option("FILE", predict.values.file, "Rows of head, relation, tail, each with one end empty")
      ->required();
  AddNumber(predict.app, "--top", request, &v1::PredictByRulesRequest::set_top, "Answers for each row [10]");
  AddNumber(predict.app, "--proofs", request, &v1::PredictByRulesRequest::set_proofs,
            "Proofs for each answer [1]");
  predict.app.add_flag("--propose", predict.values.propose, "Send the proved answers to the review queue");
  context.AddFileFlags(predict.app);

  AddEvaluateCommand<v1::EvaluateRulesRequest, v1::EvaluateRulesResponse, kProcess>(
      context, rules, "Score the rules on triples that they were not mined on");
  context.AddCommand(rules, "miner", "Whether the evaluator reaches its miner", RunMiner);
}

}  // namespace tundish::cli
