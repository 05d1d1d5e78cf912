// The models that answer: each is loaded once, and swapped when another version goes live.
#pragma once

#include <absl/container/node_hash_map.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "common/model_registry/registry.h"

namespace tundish::model_registry {

// What a service's model derives from. It must be immutable, since requests share it.
class Servable {
 public:
  virtual ~Servable() = default;
};

// Keeps one version alive for as long as a request holds it. Empty if the model has no live version.
struct LiveModel {
  std::shared_ptr<const Servable> servable;
  int version = 0;

  explicit operator bool() const { return servable != nullptr; }

  // `Model` is the type that the loader makes.
  template <typename Model>
  const Model& As() const {
    return static_cast<const Model&>(*servable);
  }
  // For a loader that makes several types: null if it is another.
  template <typename Model>
  const Model* If() const {
    return dynamic_cast<const Model*>(servable.get());
  }
};

// Safe to share between threads.
class LiveModels {
 public:
  using Loader = std::function<absl::StatusOr<std::shared_ptr<const Servable>>(std::string_view bytes)>;

  LiveModels(Registry registry, Loader loader) : registry_(std::move(registry)), loader_(std::move(loader)) {}

  // The live version. If it does not load or the store is down, the version that answered before does.
  absl::StatusOr<LiveModel> Get(std::string_view model);

  // The same, or NOT_FOUND with the models that there are.
  absl::StatusOr<LiveModel> Require(std::string_view model);

  // Any version, loaded afresh. Version 0 is the live one.
  absl::StatusOr<LiveModel> Load(std::string_view model, int version) const;

  const Registry& registry() const { return registry_; }

 private:
  struct Slot {
    // Held while a version loads; it guards the failure.
    std::mutex loading;
    int failed_version = 0;
    absl::Status failure;
    // Guarded by mutex_.
    LiveModel current;
  };

  absl::StatusOr<LiveModel> Swap(std::string_view model, LivePointer live, Slot& slot);

  const Registry registry_;
  const Loader loader_;
  std::mutex mutex_;
  absl::node_hash_map<std::string, Slot> slots_;
};

}  // namespace tundish::model_registry
