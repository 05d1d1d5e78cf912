// Files of validation triples, test triples and queries.
#pragma once

#include <absl/status/statusor.h>

#include <string_view>
#include <vector>

#include "common/links/link_data.h"
#include "common/table/table.h"
#include "tundish/common/v1/table.pb.h"

namespace tundish::links {

inline constexpr int kMaxTripleFileRows = 200'000;

// Trimmed. Any of the three may be empty.
struct TripleRow {
  std::string_view head;
  std::string_view relation;
  std::string_view tail;
  int source_row = 0;
};

// The data rows, which point into `table`. Without a header, the columns are head, relation, tail and perhaps
// a weight, which is not used.
absl::StatusOr<std::vector<TripleRow>> ReadTripleRows(const Table& table);

struct NumberedTriples {
  // Without repeats, and never empty.
  std::vector<Triple> triples;
  std::vector<int> source_rows;
  // Rows that are incomplete, repeat another, or have a relation that the data lacks.
  std::vector<common::v1::RowProblem> skipped;
};

// Numbers a file's triples as `data` does, and adds to it the entities that it lacks. Fails if most rows are
// not triples of its relations.
absl::StatusOr<NumberedTriples> NumberTriples(const Table& table, LinkData& data);

}  // namespace tundish::links
