#include "services/graph/services.h"

#include "common/base/status.h"
#include "common/jobs/job_service.h"
#include "common/model_registry/model_service.h"
#include "services/graph/fusion/fusion_service.h"
#include "services/graph/graph_service.h"
#include "services/graph/mappings/mapping_service.h"
#include "services/graph/ontology/ontology_service.h"
#include "services/graph/questions/question_service.h"
#include "services/graph/review/queue.h"
#include "services/graph/review/review_service.h"
#include "services/graph/text/document_service.h"
#include "services/graph/text/document_store.h"
#include "services/graph/text/training_job.h"

namespace tundish::graph {

struct Services::Parts {
  Parts(GraphStore store, jobs::JobStore job_store, model_registry::Registry registry)
      : jobs(std::move(job_store)),
        models(std::move(registry), LoadTextModel),
        graph(store),
        mappings(store.database()) {}

  jobs::JobStore jobs;
  model_registry::LiveModels models;
  GraphService graph;
  MappingService mappings;
  OntologyService ontology{graph.graphs()};
  DocumentService documents{graph.graphs(), jobs, models};
  FusionService fusion{graph.graphs()};
  ReviewService review{graph.graphs()};
  QuestionService questions{graph.graphs()};
  jobs::JobService job_service{jobs};
  model_registry::ModelService model_service{models};
};

Services::Services(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Services::~Services() = default;

absl::StatusOr<std::unique_ptr<Services>> Services::Open(store::Database& database) {
  ASSIGN_OR_RETURN(const GraphStore store, GraphStore::Open(database));
  for (const auto migrate : {MigrateMappings, MigrateDocuments, MigrateQueues})
    RETURN_IF_ERROR(migrate(database));
  ASSIGN_OR_RETURN(jobs::JobStore jobs, jobs::JobStore::Open(database, "graph"));
  ASSIGN_OR_RETURN(model_registry::Registry registry, model_registry::Registry::Open(database, "graph"));
  return absl::WrapUnique(new Services(std::make_unique<Parts>(store, std::move(jobs), std::move(registry))));
}

void Services::Mount(server::Handlers& handlers) {
  parts_->graph.Mount(handlers);
  parts_->mappings.Mount(handlers);
  parts_->ontology.Mount(handlers);
  parts_->documents.Mount(handlers);
  parts_->fusion.Mount(handlers);
  parts_->review.Mount(handlers);
  parts_->questions.Mount(handlers);
  parts_->job_service.Mount(handlers);
  parts_->model_service.Mount(handlers);
}

const jobs::JobStore& Services::jobs() const { return parts_->jobs; }

jobs::Runners Services::Runners() const {
  return {{std::string(kTextTrainJob), std::bind_front(RunTextTraining, parts_->models.registry())}};
}

}  // namespace tundish::graph
