#pragma once

#include "common/server/server.h"
#include "services/graph/graphs.h"
#include "tundish/graph/v1/ontology.pb.h"

namespace tundish::graph {

// tundish.graph.v1.OntologyService.
class OntologyService {
 public:
  explicit OntologyService(Graphs& graphs) : graphs_(graphs) {}

  void Mount(server::Handlers& handlers);

 private:
  absl::Status GetOntology(const Call&, const v1::GetOntologyRequest& request,
                           v1::GetOntologyResponse& response);
  absl::Status SetOntology(const Call& call, const v1::SetOntologyRequest& request,
                           v1::SetOntologyResponse& response);
  absl::Status ProposeOntology(const Call&, const v1::ProposeOntologyRequest& request,
                               v1::ProposeOntologyResponse& response);
  absl::Status ListStockOntologies(const Call&, const v1::ListStockOntologiesRequest&,
                                   v1::ListStockOntologiesResponse& response);
  absl::Status CheckGraph(const Call&, const v1::CheckGraphRequest& request,
                          v1::CheckGraphResponse& response);

  Graphs& graphs_;
};

}  // namespace tundish::graph
