#include "services/reasoning_evaluator/checkpoints.h"

#include "common/base/status.h"
#include "common/store/blobs.h"
#include "services/reasoning_evaluator/stored.pb.h"

namespace tundish::reasoning_evaluator {
namespace {

using store::Transaction;

constexpr int kFormatVersion = 1;
constexpr std::string_view kMigrations[] = {
    "CREATE TABLE checkpoints (job TEXT PRIMARY KEY, batch BIGINT NOT NULL)"};

absl::Status Drop(Transaction& transaction, const std::string& job) {
  ASSIGN_OR_RETURN(const auto batch,
                   transaction.QueryInt("DELETE FROM checkpoints WHERE job = $1 RETURNING batch", {job}));
  return batch ? store::DeleteBlob(transaction, *batch) : absl::OkStatus();
}

}  // namespace

absl::StatusOr<Checkpoints> Checkpoints::Open(jobs::JobStore jobs) {
  RETURN_IF_ERROR(jobs.database().Migrate("checkpoints", kMigrations));
  return Checkpoints(std::move(jobs));
}

absl::StatusOr<MiningState> Checkpoints::Load(const std::string& job, const links::LinkData& data) const {
  ASSIGN_OR_RETURN(const std::string bytes,
                   jobs_.database().ReadValue([&](Transaction& transaction) -> absl::StatusOr<std::string> {
                     ASSIGN_OR_RETURN(
                         const auto batch,
                         transaction.QueryInt("SELECT batch FROM checkpoints WHERE job = $1", {job}));
                     return batch ? store::ReadBlob(transaction, *batch) : "";
                   }));
  stored::Checkpoint stored;
  v1::RuleSetCard rounds;
  rule_miner::v1::ExchangeRulesRequest best;
  if (!stored.ParseFromString(bytes) || stored.format_version() != kFormatVersion ||
      !rounds.ParseFromString(stored.rounds()) || !best.ParseFromString(stored.best()))
    return MiningState();
  ASSIGN_OR_RETURN(rules::RuleSet set,
                   rules::RuleSet::Load(stored.rules(), data.entities.size(), data.relations.size()));
  return MiningState{{rounds.rounds().begin(), rounds.rounds().end()},
                     std::move(set),
                     {best.rules().begin(), best.rules().end()}};
}

absl::Status Checkpoints::Save(const std::string& job, const MiningState& state) const {
  v1::RuleSetCard rounds;
  rounds.mutable_rounds()->Assign(state.rounds.begin(), state.rounds.end());
  rule_miner::v1::ExchangeRulesRequest best;
  best.mutable_rules()->Assign(state.best.begin(), state.best.end());
  stored::Checkpoint stored;
  stored.set_format_version(kFormatVersion);
  stored.set_rounds(rounds.SerializeAsString());
  stored.set_best(best.SerializeAsString());
  stored.set_rules(state.set.Save());
  const std::string bytes = stored.SerializeAsString();
  store::Batch batch(jobs_.database());
  RETURN_IF_ERROR(store::AddBlob(batch, bytes));
  return jobs_.database().Write([&](Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(Drop(transaction, job));
    ASSIGN_OR_RETURN(const int64_t number, batch.Publish(transaction));
    return transaction.Execute("INSERT INTO checkpoints VALUES ($1, $2)", {job, number});
  });
}

absl::Status Checkpoints::Sweep() const {
  ASSIGN_OR_RETURN(const std::vector<std::string> names,
                   jobs_.database().ReadValue([](Transaction& transaction) {
                     return transaction.QueryTexts("SELECT job FROM checkpoints");
                   }));
  for (const std::string& name : names) {
    const absl::StatusOr<common::v1::Job> job = jobs_.Get(name);
    if (!absl::IsNotFound(job.status())) RETURN_IF_ERROR(job.status());
    if (!job.ok() || job->has_end_time())
      RETURN_IF_ERROR(
          jobs_.database().Write([&](Transaction& transaction) { return Drop(transaction, name); }));
  }
  return absl::OkStatus();
}

}  // namespace tundish::reasoning_evaluator
