#include "services/reasoning_evaluator/checkpoints.h"

#include "common/base/status.h"
#include "services/reasoning_evaluator/stored.pb.h"

namespace tundish::reasoning_evaluator {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kName = "round";

}  // namespace

absl::StatusOr<rules::MiningState> LoadRound(const Checkpoints& checkpoints, const links::LinkData& data) {
  ASSIGN_OR_RETURN(const std::string bytes, checkpoints.load(kName));
  stored::Checkpoint stored;
  v1::RuleSetCard rounds;
  rule_miner::v1::ExchangeRulesRequest best;
  if (!stored.ParseFromString(bytes) || stored.format_version() != kFormatVersion ||
      !rounds.ParseFromString(stored.rounds()) || !best.ParseFromString(stored.best()))
    return rules::MiningState();
  ASSIGN_OR_RETURN(rules::RuleSet set,
                   rules::RuleSet::Load(stored.rules(), data.entities.size(), data.relations.size()));
  return rules::MiningState{{rounds.rounds().begin(), rounds.rounds().end()},
                            std::move(set),
                            {best.rules().begin(), best.rules().end()}};
}

absl::Status SaveRound(const Checkpoints& checkpoints, const rules::MiningState& state) {
  v1::RuleSetCard rounds;
  rounds.mutable_rounds()->Assign(state.rounds.begin(), state.rounds.end());
  rule_miner::v1::ExchangeRulesRequest best;
  best.mutable_rules()->Assign(state.best.begin(), state.best.end());
  stored::Checkpoint stored;
  stored.set_format_version(kFormatVersion);
  stored.set_rounds(rounds.SerializeAsString());
  stored.set_best(best.SerializeAsString());
  stored.set_rules(state.set.Save());
  return checkpoints.save(kName, stored.SerializeAsString());
}

}  // namespace tundish::reasoning_evaluator
