// A model's advice for units whose values are in a table.
#pragma once

#include "services/route/route_model.h"

namespace tundish::route {

struct Decision {
  int next() const { return fork->routes[advice.route]; }

  const RouteModel::Fork* fork = nullptr;
  // The unit's features.
  Matrix x;
  RouteSet open = 0;
  Advice advice;
  // Inputs that were not known, by their places in the fork.
  std::vector<int> assumed;
  // How the unit is unlike the history, or "".
  std::string strangeness;
};

struct Plan {
  std::vector<int> route;
  std::vector<Decision> decisions;
};

// The model and the frame must outlive it. Units' rows are the frame's, and their aggregates the model's.
class Adviser {
 public:
  // `closed` has an entry for each aggregate.
  static absl::StatusOr<Adviser> Make(const RouteModel& model, const datasets::Frame& frame,
                                      const std::vector<bool>& closed);

  // The frame's cells for a column of the card, or null.
  const datasets::Series* SeriesOf(int column) const { return series_[column]; }

  // For a unit that leaves its last visit. Empty if that is no fork, or none of its routes is open.
  // Aggregates that are `barred` count as closed. With `is_there` the unit has really come so far, and must
  // have the inputs.
  absl::StatusOr<std::optional<Decision>> Decide(const Unit& unit, const std::vector<bool>& barred,
                                                 bool is_there) const;

  // From the unit's last visit to the end.
  absl::StatusOr<Plan> PlanFor(Unit unit) const;

 private:
  Adviser(const RouteModel& model, const datasets::Frame& frame) : model_(model), frame_(frame) {}

  bool IsBackAtALaterStage(const Unit& unit) const;
  // The row and cells of a fork's input. The row is -1 if it is not known.
  std::pair<int, const datasets::Series*> CellOf(const RouteModel::Fork& fork, int input,
                                                 const Unit& unit) const;
  absl::Status Encode(const Unit& unit, const std::string& path, bool is_there, Decision& decision) const;

  const RouteModel& model_;
  const datasets::Frame& frame_;
  std::vector<const datasets::Series*> series_;
  // The frame's columns that the card does not have, by their squeezed names.
  absl::flat_hash_map<std::string, const datasets::Series*> others_;
  std::vector<bool> blocked_;
};

}  // namespace tundish::route
