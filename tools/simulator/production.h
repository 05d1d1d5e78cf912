// The simulated caster and strip mill as one plant, whose heats, slabs and coils are units.
#pragma once

#include <absl/status/statusor.h>
#include <absl/time/time.h>

#include <string>
#include <vector>

#include "common/table/table.h"
#include "tundish/diagnosis/v1/unit_causes.pb.h"
#include "tundish/graph/v1/units.pb.h"

namespace tundish::simulator {

inline constexpr absl::Duration kTapToTap = absl::Minutes(45);

struct ProductionOptions {
  // Another seed gives other heats under the same ids.
  uint32_t seed = 0;
  // Of the caster's readings, each of which goes missing by itself.
  double missing_share = 0.1;
};

struct Production {
  struct Truth {
    std::string unit, defect, cause;
  };

  // A unit's own and its ancestors'.
  common::v1::Record ValuesOf(const std::string& id) const;
  diagnosis::v1::DefectCase CaseOf(const Truth& truth) const;

  // The heat, then each slab and its coil.
  std::vector<graph::v1::Unit> units;
  // For each coil, under its id: what a laboratory would find.
  std::vector<common::v1::Record> lab_results;
  std::vector<Truth> causes;
};

std::string HeatId(int number);

// Heat `number`, from 1, whose last coil is rolled at `end`. "Caster 2" has worn segments. The coils of every
// third heat are for cold rolling, and have the readings that the finishing plant goes by.
absl::StatusOr<Production> Produce(int number, absl::Time end, const ProductionOptions& options = {});

// The first heats as a sheet for ImportUnits, with a row for each unit and visit; or their planted causes.
absl::StatusOr<Table> ProductionSheet(int heats, const ProductionOptions& options);
absl::StatusOr<Table> PlantedCausesSheet(int heats, const ProductionOptions& options);

}  // namespace tundish::simulator
