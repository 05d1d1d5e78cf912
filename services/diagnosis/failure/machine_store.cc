#include "services/diagnosis/failure/machine_store.h"

#include "common/base/status.h"

namespace tundish::diagnosis::failure {
namespace {

constexpr std::string_view kTables = R"(
  CREATE TABLE failure_machines (
    model TEXT NOT NULL, machine TEXT NOT NULL, state BYTEA NOT NULL, PRIMARY KEY (model, machine));
  CREATE TABLE failure_readings (
    model TEXT NOT NULL, machine TEXT NOT NULL, taken DOUBLE PRECISION NOT NULL, reading BYTEA NOT NULL,
    PRIMARY KEY (model, machine, taken)) WITHOUT ROWID;
)";

absl::Status Visit(const store::Row& row, MachineStore::MachineVisitor visit) {
  stored::Machine machine;
  RETURN_IF_ERROR(row.Parse(1, machine));
  visit(row.Text(0), machine);
  return absl::OkStatus();
}

}  // namespace

absl::Status MachineStore::Migrate(store::Database& database) {
  return database.Migrate("failure", {kTables});
}

absl::Status MachineStore::ForNames(std::string_view sql, std::span<const std::string> names,
                                    store::Transaction::RowReader read) {
  // The text of a statement is prepared once, so there are only two.
  const size_t few = names.size() > 1 ? 64 : 1;
  std::string text = absl::StrCat(sql, "($2");
  for (size_t i = 1; i < few; ++i) absl::StrAppend(&text, ", $", i + 2);
  text += ")";
  for (size_t first = 0; first < names.size(); first += few) {
    std::vector<store::Value> parameters = {model_};
    for (size_t i = first; i < first + few; ++i)
      parameters.emplace_back(names[std::min(i, names.size() - 1)]);
    RETURN_IF_ERROR(transaction_.Query(text, parameters, read));
  }
  return absl::OkStatus();
}

absl::Status MachineStore::Load(std::span<const std::string> names, MachineVisitor visit) {
  return ForNames("SELECT machine, state FROM failure_machines WHERE model = $1 AND machine IN ", names,
                  [&](const store::Row& row) { return Visit(row, visit); });
}

absl::Status MachineStore::LoadAll(MachineVisitor visit) {
  return transaction_.Query("SELECT machine, state FROM failure_machines WHERE model = $1", {model_},
                            [&](const store::Row& row) { return Visit(row, visit); });
}

absl::StatusOr<stored::Machine> MachineStore::Require(const std::string& name) {
  std::optional<stored::Machine> found;
  RETURN_IF_ERROR(Load({&name, 1}, [&](std::string_view, stored::Machine& machine) { found = machine; }));
  if (found) return *std::move(found);
  ASSIGN_OR_RETURN(const std::vector<std::string> names,
                   transaction_.QueryTexts(
                       "SELECT machine FROM failure_machines WHERE model = $1 ORDER BY machine", {model_}));
  return NoSuch("machine", name, names);
}

void MachineStore::Save(std::string_view name, const stored::Machine& machine) {
  saved_names_.emplace_back(name);
  machines_.insert(machines_.end(),
                   {model_, Kept(std::string(name)), store::Bytes{Kept(machine.SerializeAsString())}});
}

absl::Status MachineStore::Forget(std::string_view name) {
  RETURN_IF_ERROR(DropReadings(name, -kEver, kEver));
  return transaction_.Execute("DELETE FROM failure_machines WHERE model = $1 AND machine = $2",
                              {model_, name});
}

void MachineStore::AddReading(std::string_view name, double time, const stored::Reading& reading) {
  readings_.insert(readings_.end(),
                   {model_, Kept(std::string(name)), time, store::Bytes{Kept(reading.SerializeAsString())}});
}

absl::Status MachineStore::Readings(std::string_view name, double from, double to, ReadingVisitor visit) {
  RETURN_IF_ERROR(Flush());
  stored::Reading reading;
  return transaction_.Query(
      "SELECT taken, reading FROM failure_readings WHERE model = $1 AND machine = $2 AND taken BETWEEN $3 "
      "AND $4 "
      "ORDER BY taken",
      {model_, name, from, to}, [&](const store::Row& row) -> absl::Status {
        RETURN_IF_ERROR(row.Parse(1, reading));
        visit(row.Real(0), reading);
        return absl::OkStatus();
      });
}

absl::Status MachineStore::DropReadings(std::string_view name, double from, double to) {
  RETURN_IF_ERROR(Flush());
  return transaction_.Execute(
      "DELETE FROM failure_readings WHERE model = $1 AND machine = $2 AND taken BETWEEN $3 AND $4",
      {model_, name, from, to});
}

absl::Status MachineStore::KeepNewestReadings(std::string_view name, int count) {
  RETURN_IF_ERROR(Flush());
  return transaction_.Execute(
      "DELETE FROM failure_readings WHERE model = $1 AND machine = $2 AND taken <= (SELECT taken FROM "
      "failure_readings WHERE model = $1 AND machine = $2 ORDER BY taken DESC LIMIT 1 OFFSET $3)",
      {model_, name, int64_t{count}});
}

absl::Status MachineStore::Flush() {
  if (!readings_.empty())
    RETURN_IF_ERROR(
        transaction_.InsertRows({"failure_readings", "model, machine, taken, reading"}, readings_));
  if (!machines_.empty()) {
    RETURN_IF_ERROR(ForNames("DELETE FROM failure_machines WHERE model = $1 AND machine IN ", saved_names_,
                             [](const store::Row&) { return absl::OkStatus(); }));
    RETURN_IF_ERROR(transaction_.InsertRows({"failure_machines", "model, machine, state"}, machines_));
  }
  readings_.clear();
  machines_.clear();
  saved_names_.clear();
  texts_.clear();
  return absl::OkStatus();
}

}  // namespace tundish::diagnosis::failure
