#include "common/datasets/answer_log.h"

#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/base/time.h"
#include "common/store/requests.h"

namespace tundish::datasets {
namespace {

namespace v1 = common::v1;
using store::Bytes;
using store::Row;
using store::Transaction;

constexpr size_t kMaxQueued = 20'000;
constexpr size_t kAnswersAWrite = 2'000;

// An answer's `body` is a LoggedAnswer without its outcome, and an outcome's is a Record.
constexpr std::string_view kMigrations[] = {R"sql(
  CREATE TABLE logged_answers (
    model TEXT NOT NULL, unit TEXT NOT NULL, serial BIGINT NOT NULL, time_ms BIGINT NOT NULL, body BYTEA NOT NULL,
    PRIMARY KEY (model, unit));
  CREATE INDEX logged_answers_in_order ON logged_answers (model, serial);
  CREATE TABLE outcomes (
    model TEXT NOT NULL, unit TEXT NOT NULL, first_ms BIGINT NOT NULL, last_ms BIGINT NOT NULL, body BYTEA NOT NULL,
    PRIMARY KEY (model, unit));
  CREATE INDEX outcomes_in_order ON outcomes (model, first_ms);
)sql"};

absl::Status CheckUnit(std::string_view id) {
  if (id.empty() || id.size() > 1024 || id.find('\0') != std::string_view::npos)
    return InvalidArgument("a unit id must be text of 1 to 1,024 bytes");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<AnswerLog>> AnswerLog::Open(store::Database& database) {
  RETURN_IF_ERROR(database.Migrate("answer_log", kMigrations));
  return std::unique_ptr<AnswerLog>(new AnswerLog(database));
}

absl::Status AnswerLog::Add(const std::string& model, int version, Answers answers) {
  if (answers.empty()) return absl::OkStatus();
  const google::protobuf::Timestamp now = TimestampFromMs(NowMs());
  for (v1::LoggedAnswer& answer : answers) {
    RETURN_IF_ERROR(CheckUnit(answer.inputs().id()));
    answer.set_model_version(version);
    *answer.mutable_time() = now;
  }
  std::unique_lock lock(queue_mutex_);
  if (queue_.size() >= kMaxQueued) {
    lock.unlock();
    RETURN_IF_ERROR(Flush());
    lock.lock();
  }
  for (v1::LoggedAnswer& answer : answers) queue_.emplace_back(model, std::move(answer));
  return absl::OkStatus();
}

absl::Status AnswerLog::Flush() {
  const std::lock_guard flushing(flush_mutex_);
  std::unique_lock lock(queue_mutex_);
  for (size_t left = queue_.size(); left > 0;) {
    // Others only add at the back, which moves no element.
    std::vector<const decltype(queue_)::value_type*> entries;
    while (entries.size() < std::min(left, kAnswersAWrite)) entries.push_back(&queue_[entries.size()]);
    lock.unlock();
    RETURN_IF_ERROR(database_.Write([&](Transaction& transaction) -> absl::Status {
      ASSIGN_OR_RETURN(const int64_t block, transaction.NextId("answer blocks"));
      int64_t serial = block * kAnswersAWrite;
      for (const auto* entry : entries) {
        RETURN_IF_ERROR(transaction.Execute(
            "INSERT INTO logged_answers VALUES ($1, $2, $3, $4, $5) ON CONFLICT (model, unit) DO UPDATE SET "
            "serial = $3, time_ms = $4, "
            "body = $5 WHERE NOT EXISTS (SELECT 1 FROM outcomes WHERE model = $1 AND unit = $2)",
            {entry->first, entry->second.inputs().id(), serial++, entry->second.time().seconds() * 1000,
             Bytes{entry->second.SerializeAsString()}}));
      }
      return absl::OkStatus();
    }));
    lock.lock();
    queue_.erase(queue_.begin(), queue_.begin() + entries.size());
    left -= entries.size();
  }
  return absl::OkStatus();
}

absl::Status AnswerLog::RecordOutcomes(const Call& call, const std::string& model,
                                       const std::vector<v1::Record>& outcomes,
                                       v1::RecordOutcomesResponse& response) {
  RETURN_IF_ERROR(Flush());
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) -> absl::Status {
    for (const v1::Record& outcome : outcomes) {
      RETURN_IF_ERROR(CheckUnit(outcome.id()));
      v1::Record merged;
      RETURN_IF_ERROR(transaction.Query("SELECT body FROM outcomes WHERE model = $1 AND unit = $2",
                                        {model, outcome.id()},
                                        [&](const Row& row) { return row.Parse(0, merged); }));
      merged.MergeFrom(outcome);
      RETURN_IF_ERROR(
          transaction.Execute("INSERT INTO outcomes VALUES ($1, $2, $3, $3, $4) ON CONFLICT (model, unit) DO "
                              "UPDATE SET last_ms = $3, body = $4",
                              {model, outcome.id(), NowMs(), Bytes{merged.SerializeAsString()}}));
      ASSIGN_OR_RETURN(
          const auto answer,
          transaction.QueryInt("SELECT serial FROM logged_answers WHERE model = $1 AND unit = $2",
                               {model, outcome.id()}));
      if (!answer) response.set_without_answer(response.without_answer() + 1);
    }
    response.set_recorded(outcomes.size());
    return absl::OkStatus();
  });
}

absl::Status AnswerLog::Withdraw(const Call& call, const v1::WithdrawOutcomesRequest& request,
                                 v1::WithdrawOutcomesResponse& response) {
  if (request.ids().empty()) return InvalidArgument("give the id of a unit");
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) -> absl::Status {
    for (const std::string& id : request.ids()) {
      ASSIGN_OR_RETURN(
          const auto gone,
          transaction.QueryInt("DELETE FROM outcomes WHERE model = $1 AND unit = $2 RETURNING first_ms",
                               {request.model(), id}));
      if (!gone)
        return absl::NotFoundError(
            absl::StrCat("model ", Quoted(request.model()), " has no outcome for ", Quoted(id)));
    }
    response.set_withdrawn(request.ids_size());
    return absl::OkStatus();
  });
}

absl::Status AnswerLog::Select(std::string_view condition, store::Values parameters,
                               absl::FunctionRef<void(int64_t, v1::LoggedAnswer)> take) const {
  const std::string sql = absl::StrCat(
      "SELECT a.serial, a.body, o.body, o.last_ms FROM logged_answers a LEFT JOIN outcomes o "
      "ON o.model = a.model AND o.unit = a.unit WHERE ",
      condition);
  return database_.Read([&](Transaction& transaction) {
    return transaction.Query(sql, parameters, [&](const Row& row) -> absl::Status {
      v1::LoggedAnswer answer;
      RETURN_IF_ERROR(row.Parse(1, answer));
      if (!row.IsNull(2)) {
        RETURN_IF_ERROR(row.Parse(2, *answer.mutable_outcome()));
        *answer.mutable_outcome_time() = TimestampFromMs(row.Int(3));
      }
      take(row.Int(0), std::move(answer));
      return absl::OkStatus();
    });
  });
}

absl::Status AnswerLog::List(const v1::ListAnswersRequest& request, v1::ListAnswersResponse& response) {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  RETURN_IF_ERROR(Flush());
  const auto take = [&](int64_t serial, v1::LoggedAnswer answer) {
    if (response.answers_size() == page.size) return response.set_next_page_token(absl::StrCat(serial + 1));
    *response.add_answers() = std::move(answer);
  };
  if (!request.id().empty())
    return Select("a.model = $1 AND a.unit = $2", {request.model(), request.id()}, take);
  return Select("a.model = $1 AND a.serial < $2 ORDER BY a.serial DESC LIMIT $3",
                {request.model(), page.KeyBound(), int64_t{page.size + 1}}, take);
}

absl::StatusOr<AnswerLog::Answers> AnswerLog::Latest(const std::string& model, int count) const {
  Answers answers;
  RETURN_IF_ERROR(Select("a.model = $1 ORDER BY a.serial DESC LIMIT $2", {model, int64_t{count}},
                         [&](int64_t, v1::LoggedAnswer answer) { answers.push_back(std::move(answer)); }));
  return answers;
}

absl::StatusOr<AnswerLog::Answers> AnswerLog::WithOutcomes(const std::string& model, int64_t after_ms,
                                                           int count) const {
  Answers answers;
  RETURN_IF_ERROR(Select("o.model = $1 AND o.first_ms > $2 ORDER BY o.first_ms DESC, a.serial DESC LIMIT $3",
                         {model, after_ms, int64_t{count}},
                         [&](int64_t, v1::LoggedAnswer answer) { answers.push_back(std::move(answer)); }));
  std::ranges::reverse(answers);
  return answers;
}

absl::StatusOr<int> AnswerLog::CountWithOutcomes(const std::string& model, int64_t after_ms) const {
  ASSIGN_OR_RETURN(const auto count, database_.ReadValue([&](Transaction& transaction) {
    return transaction.QueryInt(
        "SELECT COUNT(*) FROM outcomes o JOIN logged_answers a ON o.model = a.model AND o.unit = a.unit "
        "WHERE o.model = $1 AND o.first_ms > $2",
        {model, after_ms});
  }));
  return *count;
}

absl::Status AnswerLog::ForgetUnmatchedBefore(absl::Time time) const {
  return database_.Write([&](Transaction& transaction) {
    return transaction.Execute(
        "DELETE FROM logged_answers WHERE time_ms < $1 AND NOT EXISTS (SELECT 1 FROM outcomes o "
        "WHERE o.model = logged_answers.model AND o.unit = logged_answers.unit)",
        {absl::ToUnixMillis(time)});
  });
}

}  // namespace tundish::datasets
