#include "services/route/plant.h"

#include "common/base/status.h"

namespace tundish::route {

absl::StatusOr<Plant> Plant::Make(const v1::Plant& message) {
  Plant plant;
  plant.aggregates_.assign(message.aggregates().begin(), message.aggregates().end());
  for (const v1::Aggregate& aggregate : plant.aggregates_) plant.names_.Add(aggregate.name());
  const int count = plant.names_.size();
  if (count == 0 || count != plant.aggregates_.size()) return absl::DataLossError("its plant is damaged");
  plant.arcs_.resize(count);
  plant.onward_.resize(count);
  plant.is_chosen_.resize(count);
  for (const v1::PlantArc& arc : message.arcs()) {
    const int from = plant.names_.Find(arc.from()), to = plant.names_.Find(arc.to());
    if (from == Names::kNone || to == Names::kNone) return absl::DataLossError("its plant is damaged");
    plant.arcs_[from].push_back({to, arc.units(), arc.rework(), arc.hidden(), arc.choice(), arc.on_return()});
    if (arc.choice()) plant.is_chosen_[to] = true;
  }
  for (int from = 0; from < count; ++from) {
    std::vector<Arc>& onward = plant.onward_[from];
    const auto add = [&](absl::FunctionRef<bool(const Arc&)> fits) {
      std::ranges::copy_if(plant.arcs_[from], std::back_inserter(onward), [&](const Arc& arc) {
        return arc.units > 0 && !plant.aggregates_[arc.to].scrap() && fits(arc);
      });
    };
    add([](const Arc& arc) { return !arc.hidden && !arc.rework && !arc.on_return; });
    if (plant.aggregates_[from].terminal()) continue;
    // From a rework station the way on leads back, and from a little used aggregate it is rare.
    if (onward.empty()) add([](const Arc& arc) { return !arc.hidden; });
    if (onward.empty()) add([&](const Arc&) { return onward.empty(); });
  }
  return plant;
}

const Plant::Arc* Plant::Find(int from, int to) const {
  if (from == Names::kNone) return nullptr;
  const auto found = std::ranges::find(arcs_[from], to, &Arc::to);
  return found == arcs_[from].end() ? nullptr : &*found;
}

int Plant::OnReturn(int from) const {
  const auto found = std::ranges::find(arcs_[from], true, &Arc::on_return);
  return found == arcs_[from].end() ? Names::kNone : found->to;
}

std::vector<bool> Plant::CanFinish(const std::vector<bool>& closed) const {
  std::vector<bool> can(aggregates_.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (int a = can.size() - 1; a >= 0; --a) {
      if (can[a] || closed[a]) continue;
      can[a] = aggregates_[a].terminal() || onward_[a].empty() ||
               (OnReturn(a) != Names::kNone && can[OnReturn(a)]) ||
               std::ranges::any_of(onward_[a], [&](const Arc& arc) -> bool { return can[arc.to]; });
      changed = changed || can[a];
    }
  }
  return can;
}

std::vector<bool> Plant::Blocked(const std::vector<bool>& closed) const {
  std::vector<bool> blocked = closed;
  if (std::ranges::count(closed, true) == 0) return blocked;
  const std::vector<bool> could = CanFinish(std::vector<bool>(closed.size())), can = CanFinish(closed);
  for (size_t a = 0; a < blocked.size(); ++a) blocked[a] = closed[a] || (could[a] && !can[a]);
  return blocked;
}

std::vector<bool> Plant::FirstDepartures(const Unit& unit) const {
  std::vector<bool> is_first(unit.visits.size() - 1), left(aggregates_.size());
  for (size_t v = 0; v < is_first.size(); ++v) {
    const int here = unit.visits[v].aggregate;
    const Arc* arc = Find(here, unit.visits[v + 1].aggregate);
    if (here != Names::kNone && !left[here] && (arc == nullptr || !arc->rework))
      is_first[v] = left[here] = true;
  }
  return is_first;
}

std::string Plant::PathOf(std::span<const Visit> visits) const {
  std::string path;
  std::vector<bool> seen(aggregates_.size());
  for (const Visit& visit : visits) {
    if (visit.aggregate == Names::kNone || visit.aggregate == visits.back().aggregate ||
        !is_chosen_[visit.aggregate] || seen[visit.aggregate])
      continue;
    seen[visit.aggregate] = true;
    absl::StrAppend(&path, path.empty() ? "" : ">", names_[visit.aggregate]);
  }
  return path.empty() ? std::string(kDirect) : path;
}

std::string Plant::Objection(int from, int to) const {
  // A unit's events may begin anywhere.
  if (from == 0 || from == to || from == Names::kNone || to == Names::kNone || Find(from, to) != nullptr)
    return "";
  std::vector<std::string> next;
  next.reserve(arcs_[from].size());
  for (const Arc& arc : arcs_[from]) next.push_back(names_[arc.to]);
  return absl::StrCat("the path is broken: no arc leads from ", Quoted(names_[from]), " to ",
                      Quoted(names_[to]), next.empty() ? "; units end there" : "; arcs lead to ",
                      ListChoices(next));
}

}  // namespace tundish::route
