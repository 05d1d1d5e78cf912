// The causes that people have confirmed for units, with the readings that those had.
#pragma once

#include <string>
#include <vector>

#include "common/base/call.h"
#include "common/store/database.h"
#include "tundish/diagnosis/v1/unit_causes.pb.h"

namespace tundish::diagnosis {

absl::Status MigrateConfirmations(store::Database& database);

// Those of one defect in one graph, within one transaction.
class Confirmations {
 public:
  Confirmations(store::Transaction& transaction, std::string_view graph, std::string_view defect)
      : transaction_(transaction), graph_(graph), defect_(defect) {}

  absl::Status Put(const Call& call, const v1::DefectCase& confirmed);
  // NOT_FOUND if there is none.
  absl::Status Withdraw(std::string_view unit);

  // Changes with every write.
  absl::StatusOr<int64_t> Stamp();
  // The latest 2,000.
  absl::StatusOr<std::vector<v1::DefectCase>> Latest();
  // Sets the ranking's confirmation, if the unit has one.
  absl::Status Find(std::string_view unit, v1::CauseRanking& ranking);

 private:
  absl::StatusOr<int64_t> NextStamp();

  store::Transaction& transaction_;
  std::string_view graph_, defect_;
};

}  // namespace tundish::diagnosis
