// The rows of the machines that report to one model: a state for each, and its readings since its last
// repair.
#pragma once

#include <deque>
#include <optional>
#include <span>

#include "common/store/database.h"
#include "services/diagnosis/failure/stored.pb.h"

namespace tundish::diagnosis::failure {

// For one transaction. Writes are gathered, and are stored by Flush or before the next read.
class MachineStore {
 public:
  using ReadingVisitor = absl::FunctionRef<void(double time, const stored::Reading&)>;
  using MachineVisitor = absl::FunctionRef<void(std::string_view name, stored::Machine&)>;

  static absl::Status Migrate(store::Database& database);

  MachineStore(store::Transaction& transaction, std::string_view model)
      : transaction_(transaction), model_(model) {}

  // Those of `names` that there are.
  absl::Status Load(std::span<const std::string> names, MachineVisitor visit);
  absl::Status LoadAll(MachineVisitor visit);
  // NOT_FOUND lists those that there are.
  absl::StatusOr<stored::Machine> Require(const std::string& name);
  void Save(std::string_view name, const stored::Machine& machine);
  absl::Status Forget(std::string_view name);

  // The machine has no reading at that time.
  void AddReading(std::string_view name, double time, const stored::Reading& reading);
  // Those from `from` to `to`, oldest first.
  absl::Status Readings(std::string_view name, double from, double to, ReadingVisitor visit);
  absl::Status DropReadings(std::string_view name, double from, double to);
  absl::Status KeepNewestReadings(std::string_view name, int count);

  absl::Status Flush();

 private:
  std::string_view Kept(std::string text) { return texts_.emplace_back(std::move(text)); }
  // Runs `sql`, which ends in "machine IN ", for each few of the names.
  absl::Status ForNames(std::string_view sql, std::span<const std::string> names,
                        store::Transaction::RowReader read);

  store::Transaction& transaction_;
  const std::string_view model_;
  std::deque<std::string> texts_;
  std::vector<std::string> saved_names_;
  std::vector<store::Value> machines_, readings_;
};

// Before and after every time that a reading can have.
inline constexpr double kEver = 1e300;

}  // namespace tundish::diagnosis::failure
