// What a file's columns mean. Where the header and the rows do not settle it, the error says which flag does.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "common/snapshot/snapshot.h"
#include "common/table/header.h"
#include "services/graph/mappings/cells.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::graph {

// Makes a fact of each row, or one for each pair if its cells list several names.
struct FactColumns {
  int head = 0;
  int tail = 0;
  // The relation's column, or else its name.
  std::optional<int> relation;
  std::string relation_name;
  std::optional<int> weight;
};

struct EntityColumns {
  int name = 0;
  std::optional<int> label;
  std::optional<int> type;
  std::optional<int> aliases;
  // Columns, with the names of their attributes.
  std::vector<std::pair<int, std::string>> attributes;
  // For those that get no other.
  std::string default_type;
  // A cell of types may list several, separated by semicolons.
  bool first_type_only = false;
};

struct Layout {
  v1::Layout kind;
  // A column without a name is not the file's own: a cell in it means that its row has slipped.
  Header header;
  std::vector<FactColumns> facts;
  std::optional<int> role;
  std::vector<EntityColumns> entities;
  std::vector<CellRule> cells;
  std::string in_words;
};

absl::StatusOr<Layout> SettleLayout(const Table& table, const v1::ImportTableRequest& request,
                                    const snapshot::Snapshot& graph);

}  // namespace tundish::graph
