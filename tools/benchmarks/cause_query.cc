// FindRootCauses through gRPC against recursive queries in PostgreSQL. All run on loopback TCP, one call at a
// time.
#include <pqxx/pqxx>

#include "common/base/status.h"
#include "tests/support/postgres.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/benchmarks/graph_files.h"
#include "tundish/common/v1/access.pb.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::bench {
namespace {

constexpr int kRounds = 10;
constexpr int kQueriesARound = 200;

// Both peers have numbered entities, a table for each role, covering indexes and a prepared statement.
constexpr std::string_view kWalk = R"sql(
  WITH RECURSIVE upstream (cause, effect, source_row, hops) AS (
    SELECT other, entity, source_row, 1 FROM causes WHERE entity = (SELECT id FROM entities WHERE name = $1)
    UNION
    SELECT c.other, c.entity, c.source_row, u.hops + 1 FROM upstream u JOIN causes c ON c.entity = u.cause WHERE u.hops < 3))sql";

// The least that could be called an answer: the steps upstream, by name.
constexpr std::string_view kSteps =
    " SELECT (SELECT name FROM entities WHERE id = cause), cause, effect, hops FROM upstream";

// What FindRootCauses is made from: the steps ranked by their sources, with those sources and each cause's
// remedies.
constexpr std::string_view kEvidence = R"sql(
  SELECT (SELECT name FROM entities WHERE id = cause), cause, effect, MIN(hops), ARRAY_AGG(source_row),
         ARRAY(SELECT (SELECT name FROM entities WHERE id = r.other) || ' row ' || r.source_row FROM remedies r WHERE r.entity = cause)
  FROM upstream GROUP BY cause, effect ORDER BY MIN(hops), COUNT(*) DESC)sql";

// Returns the entities that have a cause.
std::vector<std::string> Load(pqxx::nontransaction& sql, const std::vector<Triple>& triples) {
  absl::flat_hash_map<std::string, int> ids;
  const auto id = [&](const std::string& name) { return ids.try_emplace(name, ids.size()).first->second; };
  std::vector<std::tuple<int, int, int>> causes;
  std::vector<std::tuple<int, int, int>> remedies;
  std::set<std::string> effects;
  for (int row = 0; row < triples.size(); ++row) {
    const auto& [head, relation, tail] = triples[row];
    if (relation == "remedy") remedies.push_back({id(head), id(tail), row + 1});
    if (relation != "causes" && relation != "condition_for") continue;
    causes.push_back({id(tail), id(head), row + 1});
    effects.insert(tail);
  }
  const auto copy = [&](const std::string& table, const std::string& types, const auto& rows) {
    sql.exec(absl::StrCat("DROP TABLE IF EXISTS ", table, "; CREATE TABLE ", table, " (", types, ")"));
    auto stream = pqxx::stream_to::raw_table(sql, table);
    for (const auto& row : rows)
      std::apply([&](const auto&... cells) { stream.write_values(cells...); }, row);
    stream.complete();
  };
  copy("entities", "name TEXT, id INT", ids);
  copy("causes", "entity INT, other INT, source_row INT", causes);
  copy("remedies", "entity INT, other INT, source_row INT", remedies);
  sql.exec(
      "CREATE UNIQUE INDEX ON entities (id) INCLUDE (name); CREATE UNIQUE INDEX ON entities (name) INCLUDE "
      "(id); "
      "CREATE INDEX ON causes (entity, other, source_row); CREATE INDEX ON remedies (entity, other, "
      "source_row)");
  sql.exec("VACUUM ANALYZE");
  sql.exec("CHECKPOINT");
  return {effects.begin(), effects.end()};
}

absl::Status Compare(const test::Stack& stack, const test::Postgres& postgres, const std::string& graph,
                     const GraphFile& file, std::optional<double> wanted_advantage) {
  RETURN_IF_ERROR(stack.Run({"graph", "import", graph, file.path}).status());
  ASSIGN_OR_RETURN(const client::Client service, stack.Connect("link_prediction"));
  pqxx::connection connection(postgres.url());
  pqxx::nontransaction sql(connection);
  const std::vector<std::string> effects = Load(sql, file.triples);
  sql.exec("SET jit = off; SET plan_cache_mode = force_generic_plan; SET random_page_cost = 1.1");
  connection.prepare("steps", absl::StrCat(kWalk, kSteps));
  connection.prepare("evidence", absl::StrCat(kWalk, kEvidence));

  std::mt19937 random(2);
  std::map<std::string, std::vector<double>> seconds;
  link_prediction::v1::FindRootCausesRequest request;
  request.set_graph(graph);
  request.set_max_hops(3);
  link_prediction::v1::FindRootCausesResponse response;
  for (int round = -kRounds / 2; round < kRounds; ++round) {
    // The earlier rounds were the warm-up.
    if (round == 0) seconds.clear();
    std::vector<std::pair<std::string, int>> upstream_counts;
    for (int query = 0; query < kQueriesARound; ++query) {
      request.set_defect(effects[random() % effects.size()]);
      ASSIGN_OR_RETURN(seconds["tundish"].emplace_back(),
                       Seconds([&] { return service.Call(request, response); }));
      upstream_counts.emplace_back(request.defect(), response.upstream_count());
    }
    for (const char* peer : {"steps", "evidence"}) {
      for (const auto& [defect, count] : upstream_counts) {
        pqxx::result rows;
        seconds[peer].push_back(*Seconds([&] {
          rows = sql.exec(pqxx::prepped{peer}, pqxx::params{defect});
          return absl::OkStatus();
        }));
        absl::flat_hash_set<std::string_view> upstream;
        upstream.insert(defect);
        for (const pqxx::row_ref row : rows) upstream.insert(row[0].view());
        if (upstream.size() - 1 != count)
          return absl::InternalError(absl::StrCat("upstream of ", defect, ", Tundish finds ", count, " and ",
                                                  peer, " ", upstream.size() - 1));
      }
    }
  }
  const auto median_us = [&](const char* who) { return 1e6 * Median(seconds[who]); };
  Report({.what = "3-hop causes in " + file.title,
          .unit = "us",
          .tundish = median_us("tundish"),
          .peer_name = "PostgreSQL, with sources and remedies",
          .peer = median_us("evidence"),
          .wanted_advantage = wanted_advantage});
  Report({.what = "the same",
          .unit = "us",
          .tundish = median_us("tundish"),
          .peer_name = "PostgreSQL, steps only",
          .peer = median_us("steps")});
  return absl::OkStatus();
}

absl::Status EmptyCall() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph"}));
  ASSIGN_OR_RETURN(const client::Client service, stack->Connect("graph"));
  common::v1::GetCallerResponse response;
  ASSIGN_OR_RETURN(const double seconds, MedianSeconds(2000, [&] {
                     return service.Call(common::v1::GetCallerRequest(), response);
                   }));
  Report({.what = "a call that only checks its token", .unit = "us", .tundish = 1e6 * seconds});
  return absl::OkStatus();
}

absl::Status CauseQuery() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "graph,link_prediction"}));
  ASSIGN_OR_RETURN(const auto postgres, test::Postgres::Start());
  ASSIGN_OR_RETURN(const GraphFile simulated, SimulatedGraph(stack->folder()));
  RETURN_IF_ERROR(Compare(*stack, *postgres, "simulated", simulated, 2));
  for (const char* set : {"recall-causes", "recall-causes-small"}) {
    ASSIGN_OR_RETURN(const GraphFile real, RealGraph(set));
    RETURN_IF_ERROR(Compare(*stack, *postgres, set, real, std::nullopt));
  }
  return absl::OkStatus();
}

const bool registered = Register("causes", CauseQuery) && Register("call", EmptyCall);

}  // namespace
}  // namespace tundish::bench
