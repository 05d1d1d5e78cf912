#include "services/graph/review/queue.h"

#include "common/base/crypto.h"
#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/base/time.h"

namespace tundish::graph {
namespace {

constexpr int kMaxBases = 100;

// `body` is the ReviewItem without its id, state and revision.
constexpr std::string_view kMigrations[] = {R"sql(
  CREATE TABLE review_items (
    id BIGINT PRIMARY KEY, graph TEXT NOT NULL, item_key TEXT NOT NULL, state BIGINT NOT NULL,
    origin BIGINT NOT NULL, score DOUBLE PRECISION NOT NULL, revision BIGINT NOT NULL, body BYTEA NOT NULL);
  CREATE UNIQUE INDEX review_items_by_key ON review_items (graph, item_key);
  CREATE INDEX review_items_by_state ON review_items (state, graph, origin, score);
)sql"};

constexpr int64_t kWaiting = v1::REVIEW_STATE_WAITING;

}  // namespace

absl::Status MigrateQueues(store::Database& database) { return database.Migrate("review", kMigrations); }

absl::Status CountWaiting(store::Transaction& transaction, const std::string& graph,
                          v1::CountReviewItemsResponse& response) {
  return transaction.Query(
      "SELECT graph, origin, COUNT(*) FROM review_items WHERE state = $1 AND (graph = $2 OR $2 = '') "
      "GROUP BY graph, origin ORDER BY graph, origin",
      {kWaiting, graph}, [&](const store::Row& row) {
        v1::WaitingCount& count = *response.add_counts();
        count.set_graph(row.Text(0));
        count.set_origin(static_cast<v1::Origin>(row.Int(1)));
        count.set_waiting(row.Int(2));
        response.set_waiting(response.waiting() + count.waiting());
        return absl::OkStatus();
      });
}

std::string KeyOf(const v1::ReviewItem& item) {
  const v1::Triple& fact = item.triple();
  const auto [first, second] = std::minmax(item.merge().kept(), item.merge().merged());
  return Sha256Hex(absl::StrJoin({fact.head(), fact.relation(), fact.tail(), first, second},
                                 std::string_view("\0", 1)))
      .substr(0, 32);
}

void Reinforce(v1::ReviewItem& item, const v1::ReviewItem& again) {
  item.set_score(std::max(item.score(), again.score()));
  // A model's newer reason takes the place of its older one, and a sentence counts once.
  const auto place = [](const v1::Basis& basis) {
    return std::tuple(basis.origin(), basis.document(), basis.sentence());
  };
  for (const v1::Basis& basis : again.bases()) {
    const auto same = std::ranges::find(*item.mutable_bases(), place(basis), place);
    if (same != item.mutable_bases()->end()) {
      *same = basis;
    } else if (item.bases_size() < kMaxBases) {
      *item.add_bases() = basis;
    }
  }
}

void Tally(v1::ReviewState state, v1::ProposalCounts& counts) {
  if (state == v1::REVIEW_STATE_UNSPECIFIED) return counts.set_queued(counts.queued() + 1);
  if (state == v1::REVIEW_STATE_WAITING) return counts.set_waiting(counts.waiting() + 1);
  counts.set_decided(counts.decided() + 1);
}

absl::StatusOr<std::vector<v1::ReviewItem>> Queue::Select(std::string_view condition,
                                                          store::Values parameters) {
  std::vector<v1::ReviewItem> items;
  RETURN_IF_ERROR(transaction_.Query(
      absl::StrCat("SELECT id, state, revision, body FROM review_items WHERE graph = $1 AND ", condition),
      parameters, [&](const store::Row& row) {
        v1::ReviewItem& item = items.emplace_back();
        RETURN_IF_ERROR(row.Parse(3, item));
        item.set_id(row.Int(0));
        item.set_state(static_cast<v1::ReviewState>(row.Int(1)));
        item.set_revision(row.Int(2));
        item.set_basis_count(item.bases_size());
        return absl::OkStatus();
      }));
  return items;
}

absl::Status Queue::Propose(const Call& call, const v1::ReviewItem& proposal, v1::ProposalCounts& counts) {
  const std::string key = KeyOf(proposal);
  ASSIGN_OR_RETURN(std::vector<v1::ReviewItem> same, Select("item_key = $2", {graph_, key}));
  Tally(same.empty() ? v1::REVIEW_STATE_UNSPECIFIED : same[0].state(), counts);
  if (same.empty()) {
    v1::ReviewItem item = proposal;
    item.set_proposer(call.caller);
    *item.mutable_create_time() = TimestampFromMs(NowMs());
    ASSIGN_OR_RETURN(const int64_t id, transaction_.NextId("review_items"));
    return transaction_.Execute("INSERT INTO review_items VALUES ($1, $2, $3, $4, $5, $6, 0, $7)",
                                {id, graph_, key, kWaiting, int64_t{item.origin()}, item.score(),
                                 store::Bytes{item.SerializeAsString()}});
  }
  v1::ReviewItem& item = same[0];
  if (item.state() != v1::REVIEW_STATE_WAITING) return absl::OkStatus();
  Reinforce(item, proposal);
  return transaction_.Execute("UPDATE review_items SET score = $2, body = $3 WHERE id = $1",
                              {int64_t{item.id()}, item.score(), store::Bytes{item.SerializeAsString()}});
}

absl::StatusOr<v1::ReviewState> Queue::StateOf(const v1::ReviewItem& proposal) {
  ASSIGN_OR_RETURN(const auto state,
                   transaction_.QueryInt("SELECT state FROM review_items WHERE graph = $1 AND item_key = $2",
                                         {graph_, KeyOf(proposal)}));
  return static_cast<v1::ReviewState>(state.value_or(v1::REVIEW_STATE_UNSPECIFIED));
}

absl::StatusOr<v1::ReviewItem> Queue::Get(int id) {
  ASSIGN_OR_RETURN(std::vector<v1::ReviewItem> found, Select("id = $2", {graph_, int64_t{id}}));
  if (found.empty())
    return absl::NotFoundError(absl::StrCat("graph ", Quoted(graph_), " has no review item ", id));
  return std::move(found[0]);
}

absl::Status Queue::List(const v1::ListReviewItemsRequest& request, v1::ListReviewItemsResponse& response) {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  constexpr std::string_view kFilter = "state = $2 AND (origin = $3 OR $3 = 0) AND score >= $4";
  std::vector<store::Value> values = {
      graph_, request.state() == v1::REVIEW_STATE_UNSPECIFIED ? kWaiting : int64_t{request.state()},
      int64_t{request.origin()}, request.min_score()};
  ASSIGN_OR_RETURN(
      const auto total,
      transaction_.QueryInt(absl::StrCat("SELECT COUNT(*) FROM review_items WHERE graph = $1 AND ", kFilter),
                            values));
  values.insert(values.end(), {int64_t{page.size}, page.position});
  ASSIGN_OR_RETURN(
      std::vector<v1::ReviewItem> items,
      Select(absl::StrCat(kFilter, " ORDER BY revision DESC, score DESC, id LIMIT $5 OFFSET $6"), values));
  for (v1::ReviewItem& item : items) *response.add_items() = std::move(item);
  response.set_total_size(total.value_or(0));
  response.set_next_page_token(page.NextToken(response.total_size()));
  return absl::OkStatus();
}

absl::Status Queue::Decide(int id, v1::ReviewState state, int revision) {
  return transaction_.Execute("UPDATE review_items SET state = $2, revision = $3 WHERE id = $1",
                              {int64_t{id}, int64_t{state}, int64_t{revision}});
}

absl::Status Queue::Reopen(int revision) {
  return transaction_.Execute(
      "UPDATE review_items SET state = $3, revision = 0 WHERE graph = $1 AND revision = $2",
      {graph_, int64_t{revision}, kWaiting});
}

absl::Status Queue::Clear() {
  return transaction_.Execute("DELETE FROM review_items WHERE graph = $1", {graph_});
}

}  // namespace tundish::graph
