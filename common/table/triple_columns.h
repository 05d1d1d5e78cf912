// Where a table keeps head, relation and tail.
#pragma once

#include <optional>

#include "common/table/header.h"

namespace tundish {

struct TripleColumns {
  int head = 0;
  int relation = 1;
  int tail = 2;
};

// By the usual names (head, relation, tail; subject, predicate, object; source, target…), in any order.
std::optional<TripleColumns> NamedTripleColumns(const Header& header);

// The header of a triple file, if it has one.
std::optional<Header> FindTripleHeader(const Table& table);

}  // namespace tundish
