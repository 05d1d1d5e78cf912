#include "services/reasoning_evaluator/rule_jobs.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "common/base/crypto.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/links/evaluation.h"
#include "common/rules/reasoner.h"
#include "common/rules/rule_model.h"
#include "services/reasoning_evaluator/checkpoints.h"
#include "services/reasoning_evaluator/rule_list.h"

namespace tundish::reasoning_evaluator {
namespace {

using rule_miner::v1::ExchangeRulesRequest;
using rule_miner::v1::ExchangeRulesResponse;

constexpr int kDefaultRounds = 3;
constexpr absl::Duration kFirstPatience = absl::Minutes(5), kMostPatience = absl::Hours(1);

auto NumberIn(const links::Names& names, std::string_view kind) {
  return [&names, kind](std::string_view name) -> absl::StatusOr<int32_t> {
    if (const std::optional<int32_t> number = names.Find(name)) return *number;
    return absl::NotFoundError(absl::StrCat("the graph has no ", kind, " ", Quoted(name)));
  };
}

// A miner that is down, busy or slow is asked again, for as long as the job runs.
absl::StatusOr<ExchangeRulesResponse> Exchange(const client::Client& miner,
                                               const ExchangeRulesRequest& request,
                                               absl::FunctionRef<void(std::string_view)> say) {
  for (absl::Duration patience = kFirstPatience;; absl::SleepFor(absl::Seconds(1))) {
    ExchangeRulesResponse response;
    const absl::Status status =
        miner.Call(request, response, {.timeout = patience, .retry_for = absl::ZeroDuration()});
    if (status.ok()) return response;
    if (absl::IsDeadlineExceeded(status)) patience = std::min(2 * patience, kMostPatience);
    if (!absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status) &&
        !absl::IsResourceExhausted(status) && !absl::IsCancelled(status))
      return FailedPrecondition("the miner refuses: ", status.message(), ". `--rounds 0` mines without it");
    say(absl::StrCat("waiting for the miner: ", status.message()));
  }
}

void AddPoint(const v1::Round& round, jobs::JobRun& run) {
  run.AddLossPoint(
      {.stage = "rounds", .epoch = round.number(), .loss = 1 - round.mrr(), .validation_score = round.mrr()});
}

absl::Status RunMining(const Workshop& workshop, jobs::JobRun& run) {
  const absl::Time start = absl::Now();
  v1::MineRulesRequest spec;
  RETURN_IF_ERROR(run.ReadSpec(spec));
  ASSIGN_OR_RETURN(const Table valid, Table::FromProto(spec.table()));
  ASSIGN_OR_RETURN(snapshot::SnapshotPtr graph, workshop.graphs.Pinned(spec.graph(), spec.min_revision()));
  ASSIGN_OR_RETURN(links::TrainingInput input, links::ReadTrainingInput(*graph, valid));
  // Random, so it tells the miner nothing of the graph.
  const std::string contributor = Sha256Hex(graph->RevisionAt(1).uid()).substr(0, 32);
  graph.reset();

  const std::string& job = run.job().name();
  double done = 0;
  std::string import_note;
  MiningOptions options{.seed = spec.seed(), .rounds = spec.has_rounds() ? spec.rounds() : kDefaultRounds};
  options.progress = [&](double share, std::string_view stage) { run.Report(done = share, stage); };
  options.save = [&](const rules::MiningState& state) {
    AddPoint(state.rounds.back(), run);
    return SaveRound(run.checkpoints(), state);
  };
  ASSIGN_OR_RETURN(options.resume, LoadRound(run.checkpoints(), input.data));
  for (const v1::Round& round : options.resume.rounds) AddPoint(round, run);
  if (!spec.rules_text().empty()) {
    ASSIGN_OR_RETURN(options.given, ReadGivenRules(spec.rules_text(), input.data, import_note));
  } else if (!spec.without_miner()) {
    options.exchange = [&](ExchangeRulesRequest request, int round) {
      request.set_pool(spec.pool());
      request.set_contributor(contributor);
      // The same in every attempt of this job.
      request.set_request_id(
          Sha256Hex(absl::StrCat(contributor, job, run.job().create_time().seconds(), "/", round)));
      return Exchange(workshop.miner, request, [&](std::string_view why) { run.Report(done, why); });
    };
  }

  ASSIGN_OR_RETURN(Mined mined, Mine(std::move(input.data), options));
  for (const std::string& note : {input.note, import_note}) {
    if (!note.empty()) mined.card.add_notes(note);
  }
  if (!spec.pool().empty()) (*mined.card.mutable_settings())["pool"] = spec.pool();
  mined.card.set_graph_revision(spec.min_revision());
  mined.card.set_training_seconds(absl::ToDoubleSeconds(absl::Now() - start));
  run.Report(1, "storing the rules");
  return workshop.models.registry().Publish(
      run, spec.graph(), rules::RuleModel::Save(spec.min_revision(), mined.data, mined.set), mined.card,
      !spec.no_promote());
}

absl::Status RunEvaluation(const Workshop& workshop, jobs::JobRun& run) {
  v1::EvaluateRulesRequest spec;
  RETURN_IF_ERROR(run.ReadSpec(spec));
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(spec.table()));
  ASSIGN_OR_RETURN(const model_registry::LiveModel version,
                   workshop.models.Load(spec.graph(), spec.version()));
  const auto& model = version.As<rules::RuleModel>();
  ASSIGN_OR_RETURN(const links::TestSet test, links::ReadTestSet(model.data, model.graph_revision, table));
  const links::LinkData& data = test.data;
  ASSIGN_OR_RETURN(rules::RuleSet set, RulesInUse(workshop, spec.graph(), model.set, data));
  const rules::Reasoner reasoner(
      std::make_shared<rules::FactIndex>(data.train, data.entities.size(), data.relations.size()),
      std::move(set));
  return links::EvaluateAndFinish(reasoner, test, version.version, table.source(), run);
}

}  // namespace

absl::StatusOr<GivenRules> ReadGivenRules(std::string_view text, const links::LinkData& data,
                                          std::string& note) {
  constexpr int kMaxChainsARelation = 5'000;
  GivenRules given;
  std::vector<int> chains(data.relations.size());
  absl::flat_hash_set<std::pair<rules::Atom, rules::Atom>> named_before;
  int number = 0, unknown = 0;
  const std::string lines = absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  for (std::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    line = Trimmed(line);
    if (line.empty() || line.starts_with('#')) continue;
    const absl::StatusOr<rules::Statement> statement = rules::Statement::Parse(line);
    const absl::StatusOr<rules::AnyRule> rule =
        statement.ok()
            ? statement->Numbered(NumberIn(data.entities, "entity"), NumberIn(data.relations, "relation"))
            : statement.status();
    if (absl::IsNotFound(rule.status())) {
      if (unknown++ == 0) note = absl::StrCat("line ", number, ": ", rule.status().message());
    } else if (!rule.ok()) {
      return WithContext(rule.status(), absl::StrCat("line ", number));
    } else if (const auto* const chain = std::get_if<rules::ChainRule>(&*rule)) {
      if (++chains[chain->relation] > kMaxChainsARelation)
        return InvalidArgument("line ", number, ": a relation can have at most 5,000 chain rules");
      given.chains.emplace_back(chain->relation, chain->body);
    } else if (const auto& named = std::get<rules::EntityRule>(*rule);
               named_before.emplace(named.head, named.body).second) {
      given.entity_rules.push_back(named);
    }
  }
  if (given.chains.empty() && given.entity_rules.empty())
    return InvalidArgument("the text has no rule that fits the graph", note.empty() ? "" : "; ", note);
  if (unknown > 0)
    note = absl::StrCat("The import left out ", Counted(unknown, "rule"), ", such as that of ", note, ".");
  return given;
}

absl::StatusOr<rules::RuleSet> RulesInUse(const Workshop& workshop, const std::string& graph,
                                          rules::RuleSet mined, const links::LinkData& data) {
  ASSIGN_OR_RETURN(const std::vector<Ruling> rulings, workshop.rulings.Of(graph));
  ApplyRulings(
      NumberRulings(rulings, NumberIn(data.entities, "entity"), NumberIn(data.relations, "relation")), mined);
  return mined;
}

jobs::Runners RuleJobRunners(const Workshop& workshop) {
  return {{std::string(kMineJob), std::bind_front(RunMining, std::cref(workshop))},
          {std::string(kEvaluateJob), std::bind_front(RunEvaluation, std::cref(workshop))}};
}

}  // namespace tundish::reasoning_evaluator
