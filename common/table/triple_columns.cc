#include "common/table/triple_columns.h"

namespace tundish {

std::optional<TripleColumns> NamedTripleColumns(const Header& header) {
  const auto head = header.Find({"head", "head entity", "subject", "from", "source", "entity 1", "h", "s",
                                 "头实体", "主语", "Subjekt", "субъект"});
  const auto relation =
      header.Find({"relation", "predicate", "relationship", "relation type", "rel", "edge", "link", "type",
                   "r", "p", "关系", "谓语", "Prädikat", "Beziehung", "отношение"});
  const auto tail = header.Find({"tail", "tail entity", "object", "to", "target", "entity 2", "t", "o",
                                 "尾实体", "宾语", "Objekt", "объект"});
  if (!head || !relation || !tail) return std::nullopt;
  return TripleColumns{*head, *relation, *tail};
}

std::optional<Header> FindTripleHeader(const Table& table) {
  return FindHeader(table, [](const Header& header) { return NamedTripleColumns(header).has_value(); });
}

}  // namespace tundish
