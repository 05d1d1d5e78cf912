#include "services/graph/graph_store.h"

#include <cmath>

#include "common/base/status.h"

namespace tundish::graph {
namespace {

using store::Row;
using store::Transaction;

// A revision's `head` is its GraphChange without what the four tables below it hold. Nothing is looked up by
// name or by entity here, since snapshots do that, so they need no other index.
constexpr std::string_view kMigrations[] = {R"sql(
  CREATE TABLE graphs (
    name TEXT PRIMARY KEY, revision BIGINT NOT NULL, uid TEXT NOT NULL, entity_count BIGINT NOT NULL,
    fact_count BIGINT NOT NULL);
  CREATE TABLE graph_revisions (
    graph TEXT NOT NULL, number BIGINT NOT NULL, batch BIGINT NOT NULL, head BYTEA NOT NULL,
    PRIMARY KEY (graph, number));
  CREATE TABLE graph_entities (
    batch BIGINT NOT NULL, position BIGINT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (batch, position)) WITHOUT ROWID;
  CREATE TABLE graph_descriptions (
    batch BIGINT NOT NULL, position BIGINT NOT NULL, body BYTEA NOT NULL, PRIMARY KEY (batch, position));
  CREATE TABLE graph_removals (
    batch BIGINT NOT NULL, position BIGINT NOT NULL, head BIGINT NOT NULL, relation BIGINT NOT NULL,
    tail BIGINT NOT NULL, PRIMARY KEY (batch, position)) WITHOUT ROWID;
  CREATE TABLE graph_facts (
    batch BIGINT NOT NULL, position BIGINT NOT NULL, head BIGINT NOT NULL, relation BIGINT NOT NULL,
    tail BIGINT NOT NULL, source_row BIGINT NOT NULL, weight DOUBLE PRECISION,
    PRIMARY KEY (batch, position)) WITHOUT ROWID;
)sql"};

constexpr store::TableColumns kEntities = {"graph_entities", "batch, position, name"};
constexpr store::TableColumns kDescriptions = {"graph_descriptions", "batch, position, body"};
constexpr store::TableColumns kRemovals = {"graph_removals", "batch, position, head, relation, tail"};
constexpr store::TableColumns kFacts = {"graph_facts",
                                        "batch, position, head, relation, tail, source_row, weight"};

void AddIds(const Row& row, v1::FactColumns& facts) {
  facts.add_heads(row.Int(2));
  facts.add_relations(row.Int(3));
  facts.add_tails(row.Int(4));
}

struct Section {
  const store::TableColumns& table;
  // Of the largest rows, this many are about 16 MiB.
  int64_t rows_a_part;
  absl::Status (*read)(const Row&, v1::GraphChange&);
};

constexpr Section kSections[] = {
    {kEntities, 16'384,
     [](const Row& row, v1::GraphChange& change) {
       change.add_new_entities(row.Text(2));
       return absl::OkStatus();
     }},
    {kDescriptions, 256,
     [](const Row& row, v1::GraphChange& change) { return row.Parse(2, *change.add_descriptions()); }},
    {kRemovals, 65'536,
     [](const Row& row, v1::GraphChange& change) {
       AddIds(row, *change.mutable_removed());
       return absl::OkStatus();
     }},
    {kFacts, 65'536, [](const Row& row, v1::GraphChange& change) {
       AddIds(row, *change.mutable_added());
       change.mutable_added()->add_rows(row.Int(5));
       change.mutable_added()->add_weights(row.IsNull(6) ? NAN : row.Real(6));
       return absl::OkStatus();
     }}};

// The work of writing the sources that are not staged yet. It does not touch `added` itself, which may be
// growing.
std::function<absl::Status()> WorkOfStaging(const v1::FactColumns& added, GraphStore::Staged& staged) {
  const int64_t end = added.heads_size();
  return [&batch = staged.batch, begin = std::exchange(staged.facts, end), end, heads = added.heads().data(),
          relations = added.relations().data(), tails = added.tails().data(), rows = added.rows().data(),
          weights = added.weights().data()] {
    for (int64_t i = begin; i < end; ++i) {
      const double weight = weights[i];
      RETURN_IF_ERROR(batch.Add(kFacts, {i, int64_t{heads[i]}, int64_t{relations[i]}, int64_t{tails[i]},
                                         int64_t{rows[i]}, std::isnan(weight) ? store::Value() : weight}));
    }
    return absl::OkStatus();
  };
}

// Where reading a revision has got to.
struct Cursor {
  int64_t batch = 0;
  size_t section = 0;
  int64_t position = 0;

  bool done() const { return section == std::size(kSections); }

  // Reads until a section fills a part, or the revision ends.
  absl::Status Read(Transaction& transaction, v1::GraphChange& part) {
    for (; !done(); ++section, position = 0) {
      const Section& current = kSections[section];
      const int64_t end = position + current.rows_a_part;
      const std::string sql =
          absl::StrCat("SELECT ", current.table.columns, " FROM ", current.table.table,
                       " WHERE batch = $1 AND position >= $2 AND position < $3 ORDER BY position");
      RETURN_IF_ERROR(transaction.Query(sql, {batch, position, end}, [&](const Row& row) {
        return row.Int(1) == position++ ? current.read(row, part)
                                        : absl::DataLossError("a stored revision lacks a row");
      }));
      if (position == end) break;
    }
    return absl::OkStatus();
  }
};

}  // namespace

absl::StatusOr<GraphStore> GraphStore::Open(store::Database& database) {
  RETURN_IF_ERROR(database.Migrate("graph", kMigrations));
  return GraphStore(database);
}

absl::StatusOr<std::vector<v1::Graph>> GraphStore::Select(std::string_view condition,
                                                          store::Values parameters) const {
  std::vector<v1::Graph> graphs;
  RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) {
    return transaction.Query(
        absl::StrCat("SELECT name, revision, uid, entity_count, fact_count FROM graphs ", condition),
        parameters, [&](const Row& row) {
          v1::Graph& graph = graphs.emplace_back();
          graph.set_name(row.Text(0));
          graph.set_revision(row.Int(1));
          graph.set_revision_uid(row.Text(2));
          graph.set_entity_count(row.Int(3));
          graph.set_fact_count(row.Int(4));
          return absl::OkStatus();
        });
  }));
  return graphs;
}

absl::StatusOr<v1::Graph> GraphStore::Head(const std::string& graph) const {
  ASSIGN_OR_RETURN(std::vector<v1::Graph> found, Select("WHERE name = $1", {graph}));
  return found.empty() ? v1::Graph() : std::move(found[0]);
}

absl::StatusOr<std::vector<v1::Graph>> GraphStore::List() const { return Select("ORDER BY name", {}); }

absl::StatusOr<std::string> GraphStore::UidOf(const std::string& graph, int revision) const {
  v1::GraphChange head;
  RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) {
    return transaction.Query("SELECT head FROM graph_revisions WHERE graph = $1 AND number = $2",
                             {graph, int64_t{revision}}, [&](const Row& row) { return row.Parse(0, head); });
  }));
  return head.revision().uid();
}

void GraphStore::StageEarly(const v1::FactColumns& added, Staged& staged) {
  absl::Status so_far;
  if (staged.early.valid()) {
    if (staged.early.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    so_far = staged.early.get();
  }
  staged.early = std::async(std::launch::async, [so_far, work = WorkOfStaging(added, staged)] {
    return so_far.ok() ? work() : so_far;
  });
}

absl::Status GraphStore::Stage(const v1::GraphChange& change, Staged& staged) const {
  if (staged.early.valid()) RETURN_IF_ERROR(staged.early.get());
  store::Batch& batch = staged.batch;
  for (int64_t i = 0; i < change.new_entities_size(); ++i)
    RETURN_IF_ERROR(batch.Add(kEntities, {i, change.new_entities(i)}));
  for (int64_t i = 0; i < change.descriptions_size(); ++i) {
    RETURN_IF_ERROR(batch.Add(
        kDescriptions,
        {i, store::Bytes{staged.descriptions.emplace_back(change.descriptions(i).SerializeAsString())}}));
  }
  const v1::FactColumns& removed = change.removed();
  for (int64_t i = 0; i < removed.heads_size(); ++i) {
    RETURN_IF_ERROR(batch.Add(
        kRemovals, {i, int64_t{removed.heads(i)}, int64_t{removed.relations(i)}, int64_t{removed.tails(i)}}));
  }
  return WorkOfStaging(change.added(), staged)();
}

absl::Status GraphStore::Publish(Transaction& transaction, const v1::GraphChange& change, Staged& staged,
                                 const snapshot::Snapshot& after) const {
  const int64_t number = after.revision();
  ASSIGN_OR_RETURN(const auto latest,
                   transaction.QueryTexts("SELECT uid FROM graphs WHERE name = $1", {after.graph()}));
  if ((latest.empty() ? "" : latest[0]) != (number == 1 ? "" : after.RevisionAt(number - 1).uid()))
    return absl::AbortedError("other writes to the graph kept coming first; try again");
  v1::GraphChange head;
  *head.mutable_revision() = change.revision();
  *head.mutable_new_relations() = change.new_relations();
  *head.mutable_roles() = change.roles();
  if (change.has_ontology()) *head.mutable_ontology() = change.ontology();
  *head.mutable_bases() = change.bases();
  *head.mutable_rejected() = change.rejected();
  *head.mutable_merges() = change.merges();
  *head.mutable_unmerged() = change.unmerged();
  ASSIGN_OR_RETURN(const int64_t batch, staged.batch.Publish(transaction));
  RETURN_IF_ERROR(
      transaction.Execute("INSERT INTO graph_revisions VALUES ($1, $2, $3, $4)",
                          {after.graph(), number, batch, store::Bytes{head.SerializeAsString()}}));
  return transaction.Execute(
      "INSERT INTO graphs VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name) "
      "DO UPDATE SET revision = $2, uid = $3, entity_count = $4, fact_count = $5",
      {after.graph(), number, after.revision_uid(), int64_t{after.entity_count()},
       int64_t{after.fact_count()}});
}

absl::StatusOr<bool> GraphStore::Has(Transaction& transaction, const std::string& graph) {
  ASSIGN_OR_RETURN(const auto revision,
                   transaction.QueryInt("SELECT revision FROM graphs WHERE name = $1", {graph}));
  return revision.has_value();
}

absl::Status GraphStore::Delete(Transaction& transaction, const std::string& graph) {
  for (const Section& section : kSections) {
    RETURN_IF_ERROR(transaction.Execute(
        absl::StrCat("DELETE FROM ", section.table.table,
                     " WHERE batch IN (SELECT batch FROM graph_revisions WHERE graph = $1)"),
        {graph}));
  }
  RETURN_IF_ERROR(transaction.Execute("DELETE FROM graph_revisions WHERE graph = $1", {graph}));
  return transaction.Execute("DELETE FROM graphs WHERE name = $1", {graph});
}

absl::Status GraphStore::ReadChanges(const std::string& graph, int since, int until,
                                     absl::FunctionRef<absl::Status(v1::GraphChange&)> take) const {
  std::optional<int64_t> first_batch;
  for (int64_t number = since + 1; number <= until; ++number) {
    v1::Revision revision;
    for (Cursor cursor; !cursor.done();) {
      v1::GraphChange part;
      RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) -> absl::Status {
        const auto batch_of = [&](int64_t of) {
          return transaction.QueryInt("SELECT batch FROM graph_revisions WHERE graph = $1 AND number = $2",
                                      {graph, of});
        };
        // The graph may be deleted, and made again, between two parts.
        ASSIGN_OR_RETURN(const auto first, batch_of(1));
        if (!first || std::exchange(first_batch, first).value_or(*first) != *first)
          return absl::AbortedError(
              absl::StrCat("graph ", Quoted(graph), " was deleted while it was being read"));
        ASSIGN_OR_RETURN(const auto batch, batch_of(number));
        if (!batch)
          return absl::DataLossError(absl::StrCat("the store lacks revision ", number, " of ", graph));
        if (std::exchange(cursor.batch, *batch) == 0) {
          RETURN_IF_ERROR(
              transaction.Query("SELECT head FROM graph_revisions WHERE graph = $1 AND number = $2",
                                {graph, number}, [&](const Row& row) { return row.Parse(0, part); }));
          revision = part.revision();
        }
        return cursor.Read(transaction, part);
      }));
      *part.mutable_revision() = revision;
      RETURN_IF_ERROR(take(part));
    }
  }
  return absl::OkStatus();
}

}  // namespace tundish::graph
