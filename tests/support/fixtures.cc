#include "tests/support/fixtures.h"

#include <unistd.h>

#include "common/snapshot/builder.h"

namespace tundish::test {

bool OnPath(std::string_view program) {
  const std::vector<std::string> folders = absl::StrSplit(absl::NullSafeStringView(std::getenv("PATH")), ':');
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    return access(absl::StrCat(folder, "/", program).c_str(), X_OK) == 0;
  });
}

Table TableOf(const Rows& rows, std::string source) {
  size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.size());
  std::vector<Column> columns(width);
  for (const auto& row : rows) {
    for (size_t c = 0; c < width; ++c) columns[c].AddText(c < row.size() ? row[c] : "");
  }
  return Must(Table::Make(std::move(source), std::move(columns)));
}

Rows RowsOf(const Table& table) {
  Rows rows(table.rows());
  for (int row = 0; row < table.rows(); ++row) {
    for (int c = 0; c < table.width(); ++c) rows[row].emplace_back(table.column(c).Text(row));
  }
  return rows;
}

snapshot::SnapshotPtr SnapshotOf(const std::vector<std::array<std::string, 3>>& triples) {
  namespace v1 = graph::v1;
  const std::map<std::string, v1::RelationRole> roles = {{"causes", v1::RELATION_ROLE_CAUSE_TO_EFFECT},
                                                         {"caused by", v1::RELATION_ROLE_EFFECT_TO_CAUSE},
                                                         {"remedy", v1::RELATION_ROLE_REMEDY},
                                                         {"cures", v1::RELATION_ROLE_REMEDY_FOR}};
  auto change = Proto<v1::GraphChange>("revision { number: 1 file: 'test.csv' uid: 'test' }");
  std::map<std::string, uint32_t> entities;
  std::map<std::string, uint32_t> relations;
  const auto entity = [&](const std::string& name) {
    if (entities.emplace(name, entities.size()).second) change.add_new_entities(name);
    return entities[name];
  };
  v1::FactColumns& added = *change.mutable_added();
  for (const auto& [head, relation, tail] : triples) {
    if (relations.emplace(relation, relations.size()).second) {
      v1::Relation& made = *change.add_new_relations();
      made.set_name(relation);
      made.set_role(roles.contains(relation) ? roles.at(relation) : v1::RELATION_ROLE_DESCRIPTION);
    }
    added.add_heads(entity(head));
    added.add_relations(relations[relation]);
    added.add_tails(entity(tail));
    added.add_rows(added.heads_size());
    added.add_weights(NAN);
  }
  snapshot::Builder builder(std::make_shared<snapshot::Snapshot>("test"));
  Must(builder.Apply(change));
  return std::move(builder).Finish();
}

bool Eventually(absl::FunctionRef<bool()> done) {
  for (const absl::Time deadline = absl::Now() + absl::Minutes(1); absl::Now() < deadline;
       absl::SleepFor(absl::Milliseconds(20))) {
    if (done()) return true;
  }
  return false;
}

void StoreTest::SetUp() {
  if (GetParam() == "postgres") {
    NEED_PROGRAM("postgres");
    postgres_ = Must(Postgres::Start());
  }
  database_ = OpenDatabase();
}

}  // namespace tundish::test
