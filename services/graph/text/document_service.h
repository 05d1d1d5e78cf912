#pragma once

#include "common/model_registry/live_models.h"
#include "common/server/server.h"
#include "services/graph/graphs.h"
#include "tundish/graph/v1/documents.pb.h"

namespace tundish::graph {

// tundish.graph.v1.DocumentService. The store must have had MigrateDocuments and MigrateQueues.
class DocumentService {
 public:
  DocumentService(Graphs& graphs, const jobs::JobStore& jobs, model_registry::LiveModels& models);

  void Mount(server::Handlers& handlers);

 private:
  // A whole text, or a table's cell.
  struct Passage {
    std::string_view text;
    std::string_view subject;
    int row = 0;
  };

  absl::Status AddDocument(const Call& call, const v1::AddDocumentRequest& request,
                           v1::AddDocumentResponse& response);
  absl::Status AddTableDocument(const Call& call, const v1::AddTableDocumentRequest& request,
                                const Table& table, v1::AddTableDocumentResponse& response);
  absl::Status ListDocuments(const Call&, const v1::ListDocumentsRequest& request,
                             v1::ListDocumentsResponse& response);
  absl::Status ListSentences(const Call&, const v1::ListSentencesRequest& request,
                             v1::ListSentencesResponse& response);
  absl::Status TrainTextModel(const Call& call, const v1::TrainTextModelRequest& request,
                              v1::TrainTextModelResponse& response);
  absl::Status EvaluateTextModel(const Call& call, const v1::EvaluateTextModelRequest& request,
                                 v1::EvaluateTextModelResponse& response);

  template <typename Request, typename Response>
  absl::Status Add(const Call& call, const Request& request, std::string_view name,
                   std::span<const Passage> passages, Response& response);

  Graphs& graphs_;
  const jobs::JobStore& jobs_;
  model_registry::LiveModels& models_;
};

}  // namespace tundish::graph
