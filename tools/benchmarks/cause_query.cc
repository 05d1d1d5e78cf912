// FindRootCauses through gRPC against a recursive query in PostgreSQL. Both run on loopback TCP, one call at
// a time.
#include <pqxx/pqxx>

#include "common/base/status.h"
#include "tests/support/postgres.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/benchmarks/graph_files.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::bench {
namespace {

constexpr int kQueries = 1000;

// The peer's best case: numbered entities, a covering index, only causal facts, a prepared statement. It
// gives the names of the steps upstream, and is not asked for ranks, sources or remedies.
constexpr const char* kUpstream = R"sql(
  WITH RECURSIVE upstream (cause, effect, hops) AS (
    SELECT cause, effect, 1 FROM causes WHERE effect = (SELECT id FROM entities WHERE name = $1)
    UNION
    SELECT c.cause, c.effect, u.hops + 1 FROM upstream u JOIN causes c ON c.effect = u.cause WHERE u.hops < 3)
  SELECT (SELECT name FROM entities WHERE id = cause), cause, effect, hops FROM upstream)sql";

// Returns the entities that have a cause.
std::vector<std::string> Load(pqxx::nontransaction& sql, const std::vector<Triple>& triples) {
  std::map<std::string, int> ids;
  std::set<std::pair<int, int>> causes;
  std::set<std::string> effects;
  for (const auto& [head, relation, tail] : triples) {
    if (relation != "causes" && relation != "condition_for") continue;
    ids.emplace(head, ids.size());
    ids.emplace(tail, ids.size());
    causes.emplace(ids[tail], ids[head]);
    effects.insert(tail);
  }
  sql.exec(
      "DROP TABLE IF EXISTS entities, causes; CREATE TABLE entities (id INT, name TEXT); CREATE TABLE causes "
      "(effect INT, cause INT)");
  const auto copy = [&](const char* table, const char* columns, const auto& rows) {
    auto stream = pqxx::stream_to::raw_table(sql, table, columns);
    for (const auto& [first, second] : rows) stream.write_values(first, second);
    stream.complete();
  };
  copy("entities", "name, id", ids);
  copy("causes", "effect, cause", causes);
  sql.exec(
      "CREATE UNIQUE INDEX ON entities (id) INCLUDE (name); CREATE UNIQUE INDEX ON entities (name) INCLUDE "
      "(id); "
      "CREATE UNIQUE INDEX ON causes (effect, cause)");
  sql.exec("VACUUM ANALYZE");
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
  connection.prepare("upstream", kUpstream);

  std::mt19937 random(2);
  std::vector<double> ours;
  std::vector<double> theirs;
  link_prediction::v1::FindRootCausesRequest request;
  request.set_graph(graph);
  request.set_max_hops(3);
  link_prediction::v1::FindRootCausesResponse response;
  // The first half warms both up.
  for (int query = 0; query < 2 * kQueries; ++query) {
    request.set_defect(effects[random() % effects.size()]);
    pqxx::result rows;
    ASSIGN_OR_RETURN(ours.emplace_back(), Seconds([&] { return service.Call(request, response); }));
    ASSIGN_OR_RETURN(theirs.emplace_back(), Seconds([&] {
                       rows = sql.exec(pqxx::prepped{"upstream"}, pqxx::params{request.defect()});
                       return absl::OkStatus();
                     }));
    absl::flat_hash_set<std::string_view> upstream;
    for (const pqxx::row_ref row : rows) upstream.insert(row[0].view());
    upstream.erase(request.defect());
    if (upstream.size() != response.upstream_count())
      return absl::InternalError("the two disagree on what is upstream of " + request.defect());
  }
  const auto median_us = [](const std::vector<double>& seconds) {
    return 1e6 * Median({seconds.begin() + kQueries, seconds.end()});
  };
  const auto mean_us = [](const std::vector<double>& seconds) {
    return 1e6 * std::accumulate(seconds.begin() + kQueries, seconds.end(), 0.0) / kQueries;
  };
  Report({.what = "3-hop causes in " + file.title + ", median",
          .unit = "us",
          .tundish = median_us(ours),
          .peer_name = "PostgreSQL",
          .peer = median_us(theirs),
          .wanted_advantage = wanted_advantage});
  Report({.what = "the same, mean",
          .unit = "us",
          .tundish = mean_us(ours),
          .peer_name = "PostgreSQL",
          .peer = mean_us(theirs)});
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

const bool registered = Register("causes", CauseQuery);

}  // namespace
}  // namespace tundish::bench
