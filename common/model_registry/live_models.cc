#include "common/model_registry/live_models.h"

#include "common/base/log.h"
#include "common/base/status.h"

namespace tundish::model_registry {

absl::StatusOr<LiveModel> LiveModels::Load(std::string_view model, int version) const {
  ASSIGN_OR_RETURN(const common::v1::ModelVersion stored, registry_.Get(model, version));
  ASSIGN_OR_RETURN(const std::string bytes, registry_.ReadBytes(stored));
  auto servable = loader_(bytes);
  if (!servable.ok()) return WithContext(servable.status(), absl::StrCat(stored.name(), " does not load"));
  return LiveModel{*std::move(servable), stored.version()};
}

absl::StatusOr<LiveModel> LiveModels::Get(std::string_view model) {
  const absl::StatusOr<LivePointer> live = registry_.Live(model);
  // Names without a model get no slot, so that callers cannot fill the map.
  if (live.ok() && live->version == 0) return LiveModel();
  std::unique_lock lock(mutex_);
  if (!live.ok() && !slots_.contains(model)) return live.status();
  Slot& slot = slots_[model];
  LiveModel current = slot.current;
  lock.unlock();
  if (current && (!live.ok() || current.version == live->version)) return current;
  RETURN_IF_ERROR(live.status());
  return Swap(model, *live, slot);
}

absl::StatusOr<LiveModel> LiveModels::Require(std::string_view model) {
  ASSIGN_OR_RETURN(LiveModel live, Get(model));
  if (live) return live;
  // Either the registry says why, or a version has just gone live.
  RETURN_IF_ERROR(registry_.Get(model, 0).status());
  return Require(model);
}

absl::StatusOr<LiveModel> LiveModels::Swap(std::string_view model, LivePointer live, Slot& slot) {
  // Requests wait for the load, so that whoever has seen a version go live gets answers from it.
  const std::lock_guard loading(slot.loading);
  std::unique_lock lock(mutex_);
  LiveModel current = slot.current;
  lock.unlock();
  if (current.version == live.version) return current;

  if (slot.failed_version != live.version) {
    absl::StatusOr<LiveModel> loaded = Load(model, live.version);
    slot.failure = loaded.status();
    if (!loaded.ok()) {
      Log(LogLevel::kError, loaded.status().message());
      if (!absl::IsUnavailable(loaded.status())) slot.failed_version = live.version;
      if (!current && live.previous != 0) loaded = Load(model, live.previous);
    }
    if (loaded.ok()) {
      lock.lock();
      slot.current = current = *std::move(loaded);
    }
  }
  if (current) return current;
  return slot.failure;
}

}  // namespace tundish::model_registry
