#pragma once

#include <memory>

#include "common/jobs/worker.h"
#include "common/server/server.h"

namespace tundish::graph {

// Everything that the process serves about graphs, on one store.
class Services {
 public:
  // Creates the tables that the store lacks.
  static absl::StatusOr<std::unique_ptr<Services>> Open(store::Database& database);
  ~Services();

  void Mount(server::Handlers& handlers);

  const jobs::JobStore& jobs() const;
  jobs::Runners Runners() const;

 private:
  struct Parts;
  explicit Services(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace tundish::graph
