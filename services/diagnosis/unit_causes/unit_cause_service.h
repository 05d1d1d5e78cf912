#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "common/server/server.h"
#include "common/snapshot/follower.h"
#include "common/store/database.h"
#include "tundish/diagnosis/v1/unit_causes.pb.h"

namespace tundish::diagnosis {

class CauseRanker;
class Confirmations;

class UnitCauseService {
 public:
  static absl::StatusOr<std::unique_ptr<UnitCauseService>> Open(store::Database& database,
                                                                snapshot::Follower& graphs);

  void Mount(server::Handlers& handlers);

  // Brings the graphs that have been asked about up to date. For one thread, about once a second.
  void Follow();

 private:
  struct Cached {
    std::string revision_uid;
    int64_t stamp = 0;
    std::shared_ptr<const CauseRanker> ranker;
  };

  UnitCauseService(store::Database& database, snapshot::Follower& graphs)
      : database_(database), graphs_(graphs) {}

  absl::Status Rank(const Call& call, const v1::RankUnitCausesRequest& request,
                    v1::RankUnitCausesResponse& response);
  absl::Status Confirm(const Call& call, const v1::ConfirmUnitCausesRequest& request,
                       v1::ConfirmUnitCausesResponse& response);
  absl::Status Withdraw(const Call& call, const v1::WithdrawUnitCauseRequest& request,
                        v1::WithdrawUnitCauseResponse& response);

  absl::StatusOr<snapshot::SnapshotPtr> GraphOf(const std::string& name, int min_revision);
  absl::StatusOr<std::shared_ptr<const CauseRanker>> RankerOf(const snapshot::SnapshotPtr& graph,
                                                              snapshot::EntityId defect,
                                                              Confirmations& confirmations);
  absl::Status RankOne(const snapshot::SnapshotPtr& graph, const v1::DefectCase& asked, int most,
                       v1::CauseRanking& ranking);

  store::Database& database_;
  snapshot::Follower& graphs_;
  std::mutex mutex_;
  std::set<std::string> followed_;
  // By graph and defect.
  std::map<std::pair<std::string, snapshot::EntityId>, Cached> rankers_;
};

}  // namespace tundish::diagnosis
