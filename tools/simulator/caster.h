// A simulated slab caster, where the cause of every defect is known. It is fitted to no plant, and knows
// nothing of any graph, sign or limit.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "tools/simulator/chance.h"

namespace tundish::simulator {

struct PlantedDefect {
  std::string_view defect;
  std::string_view cause;
  // It shows only once the slab has been rolled.
  bool on_coil = false;
};

using SensorReadings = std::vector<std::pair<std::string_view, double>>;

struct CastSlab {
  SensorReadings readings;
  std::vector<PlantedDefect> defects;
};

struct Cast {
  SensorReadings heat_readings;
  std::vector<CastSlab> slabs;
};

// The process scatters, and now and then is upset, for a heat or for a slab. One upset moves other variables
// too, each mechanism's hazard grows smoothly with its true variable, and sensors see those through noise.
// Some causes have no sensor. `worn_segments` makes bulging four times as frequent.
Cast CastHeat(int slabs, bool worn_segments, Chance& chance);

}  // namespace tundish::simulator
