#pragma once

#include "common/base/status.h"
#include "common/server/server.h"
#include "services/graph/graphs.h"
#include "services/graph/questions/ask.h"

namespace tundish::graph {

// tundish.graph.v1.QuestionService.
class QuestionService {
 public:
  explicit QuestionService(Graphs& graphs) : graphs_(graphs) {}

  void Mount(server::Handlers& handlers) { handlers.Add(this, &QuestionService::Ask); }

 private:
  absl::Status Ask(const Call&, const v1::AskRequest& request, v1::AskResponse& response) {
    ASSIGN_OR_RETURN(const snapshot::SnapshotPtr graph, graphs_.Current(request.graph()));
    return graph::Ask(*graph, request, response);
  }

  Graphs& graphs_;
};

}  // namespace tundish::graph
