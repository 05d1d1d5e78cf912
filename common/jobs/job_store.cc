#include "common/jobs/job_store.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/base/time.h"
#include "common/store/blobs.h"
#include "common/store/requests.h"

namespace tundish::jobs {
namespace {

namespace v1 = common::v1;
using store::Bytes;
using store::Row;
using store::Transaction;

// `state` holds a JobState: 1 is queued and 2 is running.
constexpr std::string_view kMigrations[] = {R"sql(
  CREATE TABLE jobs (
    id BIGINT PRIMARY KEY, kind TEXT NOT NULL, subject TEXT NOT NULL, creator TEXT NOT NULL,
    create_ms BIGINT NOT NULL, spec_batch BIGINT NOT NULL, state BIGINT NOT NULL DEFAULT 1,
    attempts BIGINT NOT NULL DEFAULT 0, crashes BIGINT NOT NULL DEFAULT 0, lease_until_ms BIGINT NOT NULL DEFAULT 0,
    progress BYTEA, end_ms BIGINT, message TEXT, result BYTEA);
  CREATE INDEX unfinished_jobs ON jobs (id) WHERE state <= 2;
  CREATE TABLE checkpoints (job BIGINT NOT NULL, name TEXT NOT NULL, batch BIGINT NOT NULL, PRIMARY KEY (job, name));
)sql"};

absl::Status CheckLease(Transaction& transaction, Lease lease) {
  ASSIGN_OR_RETURN(
      const auto attempt,
      transaction.QueryInt("SELECT attempts FROM jobs WHERE id = $1 AND state = 2", {lease.job}));
  return attempt == lease.attempt ? absl::OkStatus()
                                  : absl::AbortedError("the job has ended or passed to another worker");
}

// An empty name stands for all.
absl::Status DropCheckpoints(Transaction& transaction, int64_t job, std::string_view name) {
  std::vector<int64_t> batches;
  RETURN_IF_ERROR(transaction.Query(
      "DELETE FROM checkpoints WHERE job = $1 AND ($2 = '' OR name = $2) RETURNING batch", {job, name},
      [&](const Row& row) { return batches.push_back(row.Int(0)), absl::OkStatus(); }));
  for (const int64_t batch : batches) RETURN_IF_ERROR(store::DeleteBlob(transaction, batch));
  return absl::OkStatus();
}

absl::Status End(Transaction& transaction, int64_t id, v1::JobState state, const Outcome& outcome) {
  RETURN_IF_ERROR(DropCheckpoints(transaction, id, ""));
  ASSIGN_OR_RETURN(const auto spec, transaction.QueryInt("UPDATE jobs SET state = $2, end_ms = $3, message = "
                                                         "$4, result = $5 WHERE id = $1 RETURNING spec_batch",
                                                         {id, int64_t{state}, NowMs(), outcome.message,
                                                          Bytes{outcome.result.SerializeAsString()}}));
  return store::DeleteBlob(transaction, *spec);
}

}  // namespace

absl::StatusOr<JobStore> JobStore::Open(store::Database& database, std::string process) {
  RETURN_IF_ERROR(database.Migrate("jobs", kMigrations));
  return JobStore(database, std::move(process));
}

absl::StatusOr<int64_t> JobStore::IdOf(std::string_view name) const {
  int64_t id = 0;
  std::string_view number = name;
  if (absl::ConsumePrefix(&number, process_ + "/jobs/") && absl::SimpleAtoi(number, &id)) return id;
  return InvalidArgument(Quoted(name), " is not a job's name, such as ", process_, "/jobs/17");
}

absl::Status JobStore::Select(Transaction& transaction, std::string_view condition, store::Values parameters,
                              google::protobuf::RepeatedPtrField<v1::Job>& jobs) const {
  const std::string sql = absl::StrCat(
      "SELECT id, kind, subject, creator, create_ms, state, attempts, progress, end_ms, message, result FROM "
      "jobs WHERE ",
      condition);
  return transaction.Query(sql, parameters, [&](const Row& row) -> absl::Status {
    v1::Job& job = *jobs.Add();
    job.set_name(absl::StrCat(process_, "/jobs/", row.Int(0)));
    job.set_kind(row.Text(1));
    job.set_subject(row.Text(2));
    job.set_creator(row.Text(3));
    *job.mutable_create_time() = TimestampFromMs(row.Int(4));
    job.set_state(static_cast<v1::JobState>(row.Int(5)));
    job.set_attempts(row.Int(6));
    RETURN_IF_ERROR(row.Parse(7, *job.mutable_progress()));
    if (!row.IsNull(8)) *job.mutable_end_time() = TimestampFromMs(row.Int(8));
    job.set_message(row.Text(9));
    if (job.state() != v1::JOB_STATE_SUCCEEDED) return absl::OkStatus();
    job.mutable_progress()->set_fraction(1);
    return row.Parse(10, *job.mutable_result());
  });
}

absl::StatusOr<v1::Job> JobStore::Get(Transaction& transaction, int64_t id) const {
  google::protobuf::RepeatedPtrField<v1::Job> jobs;
  RETURN_IF_ERROR(Select(transaction, "id = $1", {id}, jobs));
  if (jobs.empty()) return absl::NotFoundError(absl::StrCat("no job ", process_, "/jobs/", id));
  return std::move(jobs[0]);
}

absl::Status JobStore::Submit(const Call& call, std::string_view kind, std::string_view subject,
                              const google::protobuf::Message& spec, google::protobuf::Message& response,
                              store::Database::Work also) const {
  const std::string bytes = spec.SerializeAsString();
  store::Batch batch(*database_);
  RETURN_IF_ERROR(store::AddBlob(batch, bytes));
  return store::WriteOnce(*database_, call, response, [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const auto unfinished,
                     transaction.QueryInt("SELECT COUNT(*) FROM jobs WHERE state <= 2"));
    if (unfinished >= kMaxUnfinished) {
      return absl::ResourceExhaustedError(
          absl::StrCat(kMaxUnfinished, " jobs are waiting already; wait, or cancel some"));
    }
    RETURN_IF_ERROR(also(transaction));
    ASSIGN_OR_RETURN(const int64_t spec_batch, batch.Publish(transaction));
    ASSIGN_OR_RETURN(const int64_t id, transaction.NextId("jobs"));
    RETURN_IF_ERROR(
        transaction.Execute("INSERT INTO jobs (id, kind, subject, creator, create_ms, spec_batch) VALUES "
                            "($1, $2, $3, $4, $5, $6)",
                            {id, kind, subject, call.caller, NowMs(), spec_batch}));
    ASSIGN_OR_RETURN(const v1::Job job, Get(transaction, id));
    response.GetReflection()
        ->MutableMessage(&response, response.GetDescriptor()->FindFieldByName("job"))
        ->CopyFrom(job);
    return absl::OkStatus();
  });
}

absl::StatusOr<v1::Job> JobStore::Get(std::string_view name) const {
  ASSIGN_OR_RETURN(const int64_t id, IdOf(name));
  return database_->ReadValue([&](Transaction& transaction) { return Get(transaction, id); });
}

absl::StatusOr<std::optional<std::string>> JobStore::SpecOfLatestUnfinished(std::string_view subject) const {
  return database_->ReadValue([&](Transaction& transaction) -> absl::StatusOr<std::optional<std::string>> {
    ASSIGN_OR_RETURN(
        const auto batch,
        transaction.QueryInt("SELECT spec_batch FROM jobs WHERE state <= 2 AND subject = $1 ORDER BY id DESC",
                             {subject}));
    if (!batch) return std::nullopt;
    return store::ReadBlob(transaction, *batch);
  });
}

absl::StatusOr<bool> JobStore::HasUnfinished(Transaction& transaction, std::string_view subject) {
  ASSIGN_OR_RETURN(
      const auto id,
      transaction.QueryInt("SELECT MIN(id) FROM jobs WHERE state <= 2 AND subject = $1", {subject}));
  return id.has_value();
}

absl::Status JobStore::List(const v1::ListJobsRequest& request, v1::ListJobsResponse& response) const {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  auto& jobs = *response.mutable_jobs();
  RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) {
    return Select(transaction, "id < $1 AND ($2 = '' OR subject = $2) ORDER BY id DESC LIMIT $3",
                  {page.KeyBound(), request.subject(), int64_t{page.size + 1}}, jobs);
  }));
  if (jobs.size() > page.size) {
    jobs.RemoveLast();
    response.set_next_page_token(absl::StrCat(*IdOf(jobs.rbegin()->name())));
  }
  for (v1::Job& job : jobs) job.mutable_progress()->clear_loss_curve();
  return absl::OkStatus();
}

absl::Status JobStore::Cancel(const Call& call, std::string_view name,
                              v1::CancelJobResponse& response) const {
  ASSIGN_OR_RETURN(const int64_t id, IdOf(name));
  return store::WriteOnce(*database_, call, response, [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const v1::Job job, Get(transaction, id));
    if (job.has_end_time()) return FailedPrecondition(name, " has ended already");
    RETURN_IF_ERROR(
        End(transaction, id, v1::JOB_STATE_CANCELLED, {absl::StrCat("cancelled by ", call.caller)}));
    ASSIGN_OR_RETURN(*response.mutable_job(), Get(transaction, id));
    return absl::OkStatus();
  });
}

absl::StatusOr<std::optional<Lease>> JobStore::Claim(absl::Time now, absl::Duration term) const {
  const auto next = [&](Transaction& transaction) {
    return transaction.QueryInt("SELECT MIN(id) FROM jobs WHERE state <= 2 AND lease_until_ms <= $1",
                                {absl::ToUnixMillis(now)});
  };
  // Looking first keeps an idle process from taking the write lock.
  ASSIGN_OR_RETURN(const auto any, database_->ReadValue(next));
  std::optional<Lease> lease;
  if (!any) return lease;
  RETURN_IF_ERROR(database_->Write([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const auto id, next(transaction));
    if (!id) return absl::OkStatus();
    ASSIGN_OR_RETURN(
        const auto attempt,
        transaction.QueryInt("UPDATE jobs SET state = 2, attempts = attempts + 1, lease_until_ms = $2, "
                             "progress = NULL WHERE id = $1 RETURNING attempts",
                             {*id, absl::ToUnixMillis(now + term)}));
    lease = Lease{*id, *attempt};
    return absl::OkStatus();
  }));
  return lease;
}

absl::Status JobStore::WriteUnder(Lease lease, store::Database::Work work) const {
  return database_->Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(CheckLease(transaction, lease));
    return work(transaction);
  });
}

absl::Status JobStore::Renew(Lease lease, absl::Time until) const {
  return WriteUnder(lease, [&](Transaction& transaction) {
    return transaction.Execute("UPDATE jobs SET lease_until_ms = $2 WHERE id = $1",
                               {lease.job, absl::ToUnixMillis(until)});
  });
}

absl::StatusOr<v1::Job> JobStore::Read(Lease lease, std::string& spec) const {
  return database_->ReadValue([&](Transaction& transaction) -> absl::StatusOr<v1::Job> {
    RETURN_IF_ERROR(CheckLease(transaction, lease));
    ASSIGN_OR_RETURN(const auto batch,
                     transaction.QueryInt("SELECT spec_batch FROM jobs WHERE id = $1", {lease.job}));
    ASSIGN_OR_RETURN(spec, store::ReadBlob(transaction, *batch));
    return Get(transaction, lease.job);
  });
}

absl::Status JobStore::Report(Lease lease, const v1::JobProgress& progress) const {
  return WriteUnder(lease, [&](Transaction& transaction) {
    return transaction.Execute("UPDATE jobs SET progress = $2 WHERE id = $1",
                               {lease.job, Bytes{progress.SerializeAsString()}});
  });
}

absl::Status JobStore::SaveCheckpoint(Lease lease, std::string_view name, std::string_view bytes) const {
  store::Batch batch(*database_);
  RETURN_IF_ERROR(store::AddBlob(batch, bytes));
  return WriteUnder(lease, [&](Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(DropCheckpoints(transaction, lease.job, name));
    ASSIGN_OR_RETURN(const int64_t number, batch.Publish(transaction));
    return transaction.Execute("INSERT INTO checkpoints VALUES ($1, $2, $3)", {lease.job, name, number});
  });
}

absl::StatusOr<std::string> JobStore::LoadCheckpoint(Lease lease, std::string_view name) const {
  return database_->ReadValue([&](Transaction& transaction) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const auto batch,
                     transaction.QueryInt("SELECT batch FROM checkpoints WHERE job = $1 AND name = $2",
                                          {lease.job, name}));
    return batch ? store::ReadBlob(transaction, *batch) : "";
  });
}

absl::Status JobStore::Succeed(Lease lease,
                               absl::FunctionRef<absl::StatusOr<Outcome>(Transaction&)> commit) const {
  return WriteUnder(lease, [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const Outcome outcome, commit(transaction));
    return End(transaction, lease.job, v1::JOB_STATE_SUCCEEDED, outcome);
  });
}

absl::Status JobStore::Fail(Lease lease, std::string_view message) const {
  return WriteUnder(lease, [&](Transaction& transaction) {
    return End(transaction, lease.job, v1::JOB_STATE_FAILED, {std::string(message)});
  });
}

absl::Status JobStore::Release(Lease lease, std::string_view crash) const {
  return WriteUnder(lease, [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const auto crashes,
                     transaction.QueryInt("UPDATE jobs SET state = 1, lease_until_ms = 0, crashes = crashes "
                                          "+ $2 WHERE id = $1 RETURNING crashes",
                                          {lease.job, int64_t{crash.empty() ? 0 : 1}}));
    if (crashes < kMaxCrashes) return absl::OkStatus();
    return End(transaction, lease.job, v1::JOB_STATE_FAILED,
               {absl::StrCat("its worker crashed ", kMaxCrashes, " times; the last time it ", crash)});
  });
}

absl::Status JobStore::ForgetEndedBefore(absl::Time time) const {
  return database_->Write([&](Transaction& transaction) {
    return transaction.Execute("DELETE FROM jobs WHERE end_ms < $1", {absl::ToUnixMillis(time)});
  });
}

absl::StatusOr<std::map<v1::JobState, int64_t>> JobStore::CountByState() const {
  std::map<v1::JobState, int64_t> counts;
  RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) {
    return transaction.Query("SELECT state, COUNT(*) FROM jobs GROUP BY state", {}, [&](const Row& row) {
      counts[static_cast<v1::JobState>(row.Int(0))] = row.Int(1);
      return absl::OkStatus();
    });
  }));
  return counts;
}

}  // namespace tundish::jobs
