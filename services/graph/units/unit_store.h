// The units' tables, and the questions that their indexes answer.
#pragma once

#include <absl/container/node_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "common/store/database.h"
#include "services/graph/units/unit.h"

namespace tundish::graph::units {

using Ids = std::vector<std::string>;
using UnitsById = absl::node_hash_map<std::string, Unit>;

// What `unit_words` counts units by.
enum class Word : int64_t { kKind = 1, kEquipment = 2, kDefect = 3 };

struct Period {
  int64_t start_ms = 0, end_ms = INT64_MAX;

  template <typename Request>
  static Period Of(const Request& request) {
    return {Ms(request.start_time()), request.has_end_time() ? Ms(request.end_time()) : INT64_MAX};
  }
  bool is_open() const { return start_ms <= 0 && end_ms == INT64_MAX; }
};

absl::Status MigrateUnits(store::Database& database);

// Reads within one transaction.
class UnitStore {
 public:
  explicit UnitStore(store::Transaction& transaction) : transaction_(transaction) {}

  // Adds those of `ids` that exist and are not in `units` yet.
  absl::Status Load(std::span<const std::string> ids, UnitsById& units);
  // NOT_FOUND with the ids that start so.
  absl::StatusOr<Unit> Require(std::string_view id);

  // Calls `found` with the id and kind of each unit that was made directly from one of `parents`.
  absl::Status ForChildren(std::span<const std::string> parents,
                           absl::FunctionRef<absl::Status(std::string_view, std::string_view)> found);
  // The same for the units at a machine, oldest first. Returns its visits that have no time, unless the
  // period is open and takes those in too.
  absl::StatusOr<int> ForVisitors(std::string_view equipment, Period period,
                                  absl::FunctionRef<absl::Status(std::string_view, std::string_view)> found);

  absl::Status List(const v1::ListUnitsRequest& request, v1::ListUnitsResponse& response);
  absl::Status Count(v1::CountUnitsResponse& response);

  struct KnownWord {
    std::string key, name;
    int64_t longest_visit_ms = 0;
  };
  // NOT_FOUND with the choices.
  absl::StatusOr<KnownWord> RequireWord(Word type, std::string_view text);

  // Among the latest units with a defect, real ones first: the commonest kind, or `kind` if it is not empty.
  struct Carriers {
    std::string kind;
    bool simulated = false;
  };
  absl::StatusOr<Carriers> CarriersOf(const KnownWord& defect, std::string_view kind);
  // Newest first.
  absl::StatusOr<Ids> Latest(const Carriers& like, Period period, int most);

 private:
  // `sql` ends in "IN", and gets the list.
  absl::Status QueryIn(std::string_view sql, std::span<const std::string_view> keys,
                       store::Transaction::RowReader read);
  absl::Status Commonest(Word type, google::protobuf::RepeatedPtrField<v1::UnitCount>& counts);

  store::Transaction& transaction_;
};

}  // namespace tundish::graph::units
