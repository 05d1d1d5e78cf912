// Tables as the service would hand them to the method, for tests and benchmarks.
#pragma once

#include "common/table/table.h"
#include "services/property/preparation.h"

namespace tundish::test {

struct HeldOutSet {
  property::TrainingSet train;
  property::Matrix x;
  Eigen::VectorXf measured;
};

// Yield strength in one of the real data sets, such as "plate", with default settings. The rows of its
// supplied `fold` take no part in recognising and cleaning. Those without a yield above 0 are left out.
absl::StatusOr<HeldOutSet> HoldOutFold(std::string_view name, int fold);

absl::StatusOr<property::Prepared> PrepareYield(const Table& table);

}  // namespace tundish::test
