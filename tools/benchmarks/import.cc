// `tundish graph import`, from the file to the acknowledgement, against SQLite alone.
#include <SQLiteCpp/SQLiteCpp.h>

#include "common/base/status.h"
#include "services/graph/graph_store.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/benchmarks/graph_files.h"

namespace tundish::bench {
namespace {

constexpr int kRuns = 5;

// The rows as the store keeps them. The peer is not timed for reading the file or for numbering its names.
struct Numbered {
  std::vector<std::string> names;
  std::vector<std::array<int64_t, 3>> facts;

  explicit Numbered(const std::vector<Triple>& triples) {
    absl::flat_hash_map<std::string, int64_t> entities;
    absl::flat_hash_map<std::string, int64_t> relations;
    const auto entity = [&](const std::string& name) {
      if (entities.emplace(name, entities.size()).second) names.push_back(name);
      return entities[name];
    };
    for (const auto& [head, relation, tail] : triples) {
      facts.push_back(
          {entity(head), relations.emplace(relation, relations.size()).first->second, entity(tail)});
    }
  }
};

// Prepared statements in one durable transaction, into a store that the service's own migration made.
absl::StatusOr<double> BareInsertSeconds(const Numbered& rows) {
  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Make());
  {
    ASSIGN_OR_RETURN(const auto empty, store::Database::Open(folder.path(), "graph"));
    RETURN_IF_ERROR(graph::GraphStore::Open(*empty).status());
  }
  SQLite::Database database(folder.path() / "graph.sqlite", SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX);
  database.exec("PRAGMA synchronous = FULL");
  return Seconds([&] {
    SQLite::Transaction transaction(database);
    SQLite::Statement entity(database, "INSERT INTO graph_entities VALUES (1, ?, ?)");
    for (int64_t i = 0; i < rows.names.size(); ++i) {
      entity.bind(1, i);
      entity.bindNoCopy(2, rows.names[i]);
      entity.exec();
      entity.reset();
    }
    SQLite::Statement fact(database, "INSERT INTO graph_facts VALUES (1, ?1, ?2, ?3, ?4, ?1 + 1, NULL)");
    for (int64_t i = 0; i < rows.facts.size(); ++i) {
      fact.bind(1, i);
      for (int part = 0; part < 3; ++part) fact.bind(part + 2, rows.facts[i][part]);
      fact.exec();
      fact.reset();
    }
    transaction.commit();
    return absl::OkStatus();
  });
}

absl::Status Compare(const GraphFile& file, std::optional<double> wanted_advantage) {
  const Numbered rows(file.triples);
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int run = 0; run < kRuns; ++run) {
    ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph"}));
    ASSIGN_OR_RETURN(ours.emplace_back(),
                     Seconds([&] { return stack->Run({"graph", "import", "g", file.path}).status(); }));
    ASSIGN_OR_RETURN(theirs.emplace_back(), BareInsertSeconds(rows));
  }
  Report({.what = "import " + file.title,
          .unit = "s",
          .tundish = Median(ours),
          .peer_name = "bare SQLite insert",
          .peer = Median(theirs),
          .wanted_advantage = wanted_advantage});
  return absl::OkStatus();
}

absl::Status Import() {
  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Make());
  ASSIGN_OR_RETURN(const GraphFile simulated, SimulatedGraph(folder.path()));
  RETURN_IF_ERROR(Compare(simulated, 0.5));
  for (const char* set : {"fb15k-237", "recall-causes-small"}) {
    ASSIGN_OR_RETURN(const GraphFile real, RealGraph(set));
    RETURN_IF_ERROR(Compare(real, std::nullopt));
  }
  return absl::OkStatus();
}

const bool registered = Register("import", Import);

}  // namespace
}  // namespace tundish::bench
