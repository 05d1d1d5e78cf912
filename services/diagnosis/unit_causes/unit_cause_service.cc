#include "services/diagnosis/unit_causes/unit_cause_service.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/name_search.h"
#include "common/store/requests.h"
#include "services/diagnosis/unit_causes/cause_ranker.h"
#include "services/diagnosis/unit_causes/confirmations.h"

namespace tundish::diagnosis {
namespace {

constexpr size_t kMostCached = 256;

absl::Status CheckCount(int cases) {
  if (cases > 0 && cases <= kMaxAnswers) return absl::OkStatus();
  return InvalidArgument("a call takes from 1 to 1,000 cases, and this has ", cases);
}

std::string UnitId(std::string_view typed) {
  std::string buffer;
  return std::string(CanonicalName(typed, buffer));
}

// With the graph's own names, and the readings alone.
absl::StatusOr<v1::DefectCase> ToStore(const snapshot::Snapshot& graph, const v1::DefectCase& given) {
  v1::DefectCase stored;
  stored.set_unit(UnitId(given.unit()));
  if (stored.unit().empty() || stored.unit().size() > kMaxNameBytes)
    return InvalidArgument("it needs a unit's id of at most 1,024 bytes");
  if (given.values().numbers_size() > kMaxColumns)
    return InvalidArgument("it is past the limit of 2,000 readings");
  ASSIGN_OR_RETURN(const snapshot::EntityId defect, snapshot::Resolve(graph, given.defect()));
  ASSIGN_OR_RETURN(const snapshot::EntityId cause, ResolveCause(graph, defect, given.cause()));
  stored.set_defect(graph.Name(defect));
  stored.set_cause(graph.Name(cause));
  *stored.mutable_values()->mutable_numbers() = given.values().numbers();
  return stored;
}

}  // namespace

absl::StatusOr<std::unique_ptr<UnitCauseService>> UnitCauseService::Open(store::Database& database,
                                                                         snapshot::Follower& graphs) {
  RETURN_IF_ERROR(MigrateConfirmations(database));
  return std::unique_ptr<UnitCauseService>(new UnitCauseService(database, graphs));
}

void UnitCauseService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &UnitCauseService::Rank);
  handlers.Add(this, &UnitCauseService::Confirm);
  handlers.Add(this, &UnitCauseService::Withdraw);
}

void UnitCauseService::Follow() {
  std::unique_lock lock(mutex_);
  const std::set<std::string> names = followed_;
  lock.unlock();
  // While `graph` is down, the last copies go on answering.
  for (const std::string& name : names) graphs_.Latest(name).IgnoreError();
}

absl::StatusOr<snapshot::SnapshotPtr> UnitCauseService::GraphOf(const std::string& name, int min_revision) {
  ASSIGN_OR_RETURN(snapshot::SnapshotPtr graph, graphs_.Get(name, min_revision));
  const std::lock_guard lock(mutex_);
  followed_.insert(name);
  return graph;
}

absl::StatusOr<std::shared_ptr<const CauseRanker>> UnitCauseService::RankerOf(
    const snapshot::SnapshotPtr& graph, snapshot::EntityId defect, Confirmations& confirmations) {
  ASSIGN_OR_RETURN(const int64_t stamp, confirmations.Stamp());
  const std::pair key(graph->graph(), defect);
  std::unique_lock lock(mutex_);
  if (const auto found = rankers_.find(key); found != rankers_.end() && found->second.stamp == stamp &&
                                             found->second.revision_uid == graph->revision_uid())
    return found->second.ranker;
  lock.unlock();
  ASSIGN_OR_RETURN(const std::vector<v1::DefectCase> cases, confirmations.Latest());
  auto ranker = std::make_shared<const CauseRanker>(graph, defect, cases);
  lock.lock();
  // A ranker keeps its revision of the graph in memory.
  std::erase_if(rankers_, [&](const auto& entry) {
    return entry.first.first == key.first && entry.second.revision_uid != graph->revision_uid();
  });
  if (rankers_.size() >= kMostCached) rankers_.clear();
  rankers_[key] = {std::string(graph->revision_uid()), stamp, ranker};
  return ranker;
}

absl::Status UnitCauseService::RankOne(const snapshot::SnapshotPtr& graph, const v1::DefectCase& asked,
                                       int most, v1::CauseRanking& ranking) {
  ASSIGN_OR_RETURN(const snapshot::EntityId defect, snapshot::Resolve(*graph, asked.defect()));
  ASSIGN_OR_RETURN(
      const auto ranker,
      database_.ReadValue(
          [&](store::Transaction& transaction) -> absl::StatusOr<std::shared_ptr<const CauseRanker>> {
            Confirmations confirmations(transaction, graph->graph(), graph->Name(defect));
            if (!asked.unit().empty()) RETURN_IF_ERROR(confirmations.Find(UnitId(asked.unit()), ranking));
            return RankerOf(graph, defect, confirmations);
          }));
  return ranker->Rank(asked.values(), most, ranking);
}

absl::Status UnitCauseService::Rank(const Call& call, const v1::RankUnitCausesRequest& request,
                                    v1::RankUnitCausesResponse& response) {
  RETURN_IF_ERROR(CheckCount(request.cases_size()));
  ASSIGN_OR_RETURN(const int most, BoundedCount("max_causes", request.max_causes(), 10, kMaxAnswers));
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, GraphOf(request.graph(), request.min_revision()));
  response.set_graph_revision(graph->revision());
  for (const v1::DefectCase& asked : request.cases()) {
    RETURN_IF_ERROR(call.CheckWanted());
    v1::CauseRanking& ranking = *response.add_rankings();
    const absl::Status status = RankOne(graph, asked, most, ranking);
    const bool is_the_cases =
        absl::IsNotFound(status) || absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status);
    if (!is_the_cases) RETURN_IF_ERROR(status);
    ranking.set_error(status.message());
  }
  return absl::OkStatus();
}

absl::Status UnitCauseService::Confirm(const Call& call, const v1::ConfirmUnitCausesRequest& request,
                                       v1::ConfirmUnitCausesResponse& response) {
  ASSIGN_OR_RETURN(const bool done, store::Replay(database_, call, response));
  if (done) return absl::OkStatus();
  RETURN_IF_ERROR(CheckCount(request.cases_size()));
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, GraphOf(request.graph(), request.min_revision()));
  std::vector<v1::DefectCase> cases;
  for (const v1::DefectCase& given : request.cases()) {
    absl::StatusOr<v1::DefectCase> stored = ToStore(*graph, given);
    if (!stored.ok()) return WithContext(stored.status(), "unit " + Quoted(given.unit()));
    cases.push_back(*std::move(stored));
  }
  return store::WriteOnce(database_, call, response, [&](store::Transaction& transaction) -> absl::Status {
    for (const v1::DefectCase& one : cases)
      RETURN_IF_ERROR(Confirmations(transaction, graph->graph(), one.defect()).Put(call, one));
    response.set_confirmed(cases.size());
    return absl::OkStatus();
  });
}

absl::Status UnitCauseService::Withdraw(const Call& call, const v1::WithdrawUnitCauseRequest& request,
                                        v1::WithdrawUnitCauseResponse& response) {
  ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, GraphOf(request.graph(), 0));
  const absl::StatusOr<snapshot::EntityId> defect = snapshot::Resolve(*graph, request.defect());
  return store::WriteOnce(database_, call, response, [&](store::Transaction& transaction) {
    // The defect may have left the graph since.
    return Confirmations(transaction, graph->graph(), defect.ok() ? graph->Name(*defect) : request.defect())
        .Withdraw(UnitId(request.unit()));
  });
}

}  // namespace tundish::diagnosis
