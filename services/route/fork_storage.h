#pragma once

#include "services/route/method/fork_model.h"
#include "services/route/stored_model.pb.h"

namespace tundish::route {

// What the card says of a fork's model.
struct ForkShape {
  int inputs = 0, routes = 0, classes = 0;
  bool on_classes = false;
};

stored::Fork SaveFork(ForkModel model, const ForkShape& shape);

// DATA_LOSS unless it has that shape.
absl::StatusOr<ForkModel> LoadFork(const stored::Fork& stored, const ForkShape& shape);

}  // namespace tundish::route
