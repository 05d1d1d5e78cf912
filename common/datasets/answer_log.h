// The answers that were given for units, and how those units turned out.
#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "common/base/call.h"
#include "common/store/database.h"
#include "tundish/common/v1/datasets.pb.h"

namespace tundish::datasets {

// Safe to share between threads. A unit keeps the last answer that was given before its outcome was known, so
// that an answer from a model which has learnt that outcome does not flatter the live error.
class AnswerLog {
 public:
  using Answers = std::vector<common::v1::LoggedAnswer>;

  static absl::StatusOr<std::unique_ptr<AnswerLog>> Open(store::Database& database);
  ~AnswerLog() { Flush().IgnoreError(); }

  // Gives answers the model's version and the time, and queues them for the next Flush. If the queue is full
  // it flushes, and fails if the store does.
  absl::Status Add(const std::string& model, int version, Answers answers);
  // Call it a few times a second. What cannot be written stays queued.
  absl::Status Flush();

  // Each record has a unit's id and some of its results. `response` has the skipped rows already.
  absl::Status RecordOutcomes(const Call& call, const std::string& model,
                              const std::vector<common::v1::Record>& outcomes,
                              common::v1::RecordOutcomesResponse& response);
  absl::Status Withdraw(const Call& call, const common::v1::WithdrawOutcomesRequest& request,
                        common::v1::WithdrawOutcomesResponse& response);

  absl::Status List(const common::v1::ListAnswersRequest& request, common::v1::ListAnswersResponse& response);
  absl::StatusOr<Answers> Latest(const std::string& model, int count) const;

  // Of the answers whose outcome was first recorded after `after_ms`: the latest `count`, oldest first, and
  // how many there are.
  absl::StatusOr<Answers> WithOutcomes(const std::string& model, int64_t after_ms, int count) const;
  absl::StatusOr<int> CountWithOutcomes(const std::string& model, int64_t after_ms) const;

  // Answers that have an outcome are training data, and stay.
  absl::Status ForgetUnmatchedBefore(absl::Time time) const;

 private:
  explicit AnswerLog(store::Database& database) : database_(database) {}

  absl::Status Select(std::string_view condition, store::Values parameters,
                      absl::FunctionRef<void(int64_t, common::v1::LoggedAnswer)> take) const;

  store::Database& database_;
  // Held for a whole flush, so that answers are written in order.
  std::mutex flush_mutex_;
  std::mutex queue_mutex_;
  std::deque<std::pair<std::string, common::v1::LoggedAnswer>> queue_;
};

}  // namespace tundish::datasets
