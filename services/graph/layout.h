// What a file's columns mean. Where the header and the rows do not settle it, the error says which flag does.
#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <vector>

#include "common/snapshot/snapshot.h"
#include "common/table/header.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::graph {

// Makes one fact of each row.
struct FactColumns {
  int head;
  int tail;
  // The relation's column, or else its name.
  std::optional<int> relation;
  std::string relation_name;
};

struct EntityColumns {
  int name = 0;
  std::optional<int> label;
  std::optional<int> type;
  std::optional<int> aliases;
  std::vector<int> attributes;
};

struct Layout {
  v1::Layout kind;
  // A column without a name is not the file's own: a cell in it means that its row has slipped.
  Header header;
  std::vector<FactColumns> facts;
  std::optional<int> weight;
  std::optional<int> role;
  EntityColumns entity;
  std::string in_words;
};

absl::StatusOr<Layout> SettleLayout(const Table& table, const v1::ImportTableRequest& request,
                                    const snapshot::Snapshot& graph);

}  // namespace tundish::graph
