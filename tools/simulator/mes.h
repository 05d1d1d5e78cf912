// Plays the simulated plant into a running stack, through the calls that an MES makes.
#pragma once

#include <string>

#include "common/client/client.h"
#include "tools/simulator/production.h"

namespace tundish::simulator {

// The demo's names. Simulated rows go only to models that have learnt from simulated files.
inline constexpr std::string_view kCasterGraph = "slab-caster", kStripModel = "strip",
                                  kFinishingModel = "finishing";

// The file that the model's first dataset came from; "" if there is no such model.
absl::StatusOr<std::string> FirstFileOf(const client::Client& service, std::string_view model);

// It keeps no state: it goes on after the last heat that the stack has.
struct Mes {
  static constexpr int kHistoryHeats = 2000;

  absl::StatusOr<int> NextHeat() const;

  // Sends what is missing of two months' production up to now, and the causes of a quarter of its defects.
  absl::Status SendHistory() const;

  // Sends a heat's units, and has its coils' properties predicted and their routes advised. For earlier heats
  // it sends a lab result and some confirmed causes. A model that is not there yet is passed over.
  absl::Status Play(int heat) const;

  client::Client graph, diagnosis;
  // Nothing for a stack without that service.
  std::optional<client::Client> property, route;
};

}  // namespace tundish::simulator
