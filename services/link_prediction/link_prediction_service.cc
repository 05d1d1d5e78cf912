#include "services/link_prediction/link_prediction_service.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/snapshot/name_search.h"
#include "services/link_prediction/root_causes.h"

namespace tundish::link_prediction {

void LinkPredictionService::Mount(server::Handlers& handlers) {
  handlers.Add(this, &LinkPredictionService::FindRootCauses);
}

absl::Status LinkPredictionService::FindRootCauses(const Call&, const v1::FindRootCausesRequest& request,
                                                   v1::FindRootCausesResponse& response) {
  snapshot::ChainLimits limits;
  ASSIGN_OR_RETURN(limits.causes, BoundedCount("max_causes", request.max_causes(), 10, kMaxAnswers));
  ASSIGN_OR_RETURN(limits.chains, BoundedCount("max_chains", request.max_chains(), 3, 20));
  ASSIGN_OR_RETURN(limits.hops, BoundedCount("max_hops", request.max_hops(), kMaxHops, kMaxHops));
  ASSIGN_OR_RETURN(const auto graph, graphs_.Get(request.graph(), request.min_revision()));
  ASSIGN_OR_RETURN(const snapshot::EntityId defect, snapshot::Resolve(*graph, request.defect()));
  AnswerFromRecords(*graph, defect, request.defect(), limits, response);
  if (HasCausalFacts(*graph)) response.add_notes("Nothing is inferred, because the graph has no trained model.");
  return absl::OkStatus();
}

}  // namespace tundish::link_prediction
