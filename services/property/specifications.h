// The limits that coils must meet.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/base/call.h"
#include "common/store/database.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::property {

// One version, ready for look-up. Immutable.
class Specifications {
 public:
  explicit Specifications(v1::SpecificationSet set);

  int version() const { return set_.version(); }

  // The limits for a coil, and their name. If none fit, or the coil's thickness is in no band of one of its
  // grade's targets, there are no limits and the name says why. A grade's own limit replaces the one for any
  // grade.
  v1::Conformance Find(std::string_view grade, double thickness) const;

 private:
  v1::SpecificationSet set_;
  // By the grade's key, then by target.
  absl::flat_hash_map<std::string, std::map<std::string, std::vector<int>>> bands_;
};

// Safe to share between threads.
class SpecificationStore {
 public:
  static absl::StatusOr<std::unique_ptr<SpecificationStore>> Open(store::Database& database);

  absl::Status Add(const Call& call, const std::string& model, v1::SpecificationSet set,
                   v1::ImportSpecificationsResponse& response);
  // Version 0 is the latest.
  absl::StatusOr<v1::SpecificationSet> Get(const std::string& model, int version) const;
  // Null if the model has none. While the store is down, what was in force stays so.
  absl::StatusOr<std::shared_ptr<const Specifications>> InForce(const std::string& model);

 private:
  explicit SpecificationStore(store::Database& database) : database_(database) {}

  store::Database& database_;
  std::mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<const Specifications>> in_force_;
};

}  // namespace tundish::property
