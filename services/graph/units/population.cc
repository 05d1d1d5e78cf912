#include "services/graph/units/population.h"

#include <absl/container/flat_hash_map.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/graph/units/genealogy.h"

namespace tundish::graph::units {
namespace {

constexpr size_t kLoadedAtOnce = 1000;
constexpr int64_t kMaxValues = 20'000'000;

class Gatherer {
 public:
  explicit Gatherer(std::string defect) : defect_(std::move(defect)) {}

  absl::Status Add(const Unit& unit, const UnitsById& units) {
    const int row = population_.defective.size();
    const Lineage lineage = LineageOf(unit, units);
    population_.defective.push_back(std::ranges::count(unit.defects(), defect_, Folded) > 0);
    population_.heat.push_back(heats_.try_emplace(lineage.back().front()->id(), heats_.size()).first->second);
    const common::v1::Record values = Inherit(lineage).values;
    for (const auto& [name, value] : values.numbers()) {
      Population::Reading& reading = population_.readings[name];
      reading.rows.push_back(row);
      reading.values.push_back(value);
    }
    for (const auto& [name, value] : values.texts()) population_.attributes[name][value].push_back(row);
    for (const auto& generation : lineage) {
      for (const Unit* const member : generation) {
        for (const v1::EquipmentVisit& visit : member->visits()) AddMachine(visit.equipment(), row);
      }
    }
    values_ += values.numbers_size() + values.texts_size();
    if (values_ <= kMaxValues) return absl::OkStatus();
    return InvalidArgument("these units are past the limit of 20 million readings; compare fewer");
  }

  Population Finish() && {
    population_.heats = heats_.size();
    return std::move(population_);
  }

 private:
  void AddMachine(const std::string& name, int row) {
    const auto [spelling, is_new] = first_spellings_.try_emplace(name);
    if (is_new) spelling->second = by_key_.try_emplace(Folded(name), name).first->second;
    std::vector<int>& rows = population_.machines[spelling->second];
    if (rows.empty() || rows.back() != row) rows.push_back(row);
  }

  const std::string defect_;
  Population population_;
  absl::flat_hash_map<std::string, int> heats_;
  absl::flat_hash_map<std::string, std::string> first_spellings_, by_key_;
  int64_t values_ = 0;
};

}  // namespace

absl::StatusOr<Population> LoadPopulation(UnitStore& store, const Call& call,
                                          const v1::FindAssociationsRequest& request,
                                          v1::FindAssociationsResponse& response) {
  ASSIGN_OR_RETURN(const int most, BoundedCount("max_units", request.max_units(), 10'000, 100'000));
  const Period period = Period::Of(request);
  if (period.end_ms <= period.start_ms) return InvalidArgument("the period must end after it starts");
  ASSIGN_OR_RETURN(const UnitStore::KnownWord defect, store.RequireWord(Word::kDefect, request.defect()));
  UnitStore::KnownWord kind;
  if (!request.kind().empty()) {
    ASSIGN_OR_RETURN(kind, store.RequireWord(Word::kKind, request.kind()));
  }
  ASSIGN_OR_RETURN(const UnitStore::Carriers carriers, store.CarriersOf(defect, kind.key));
  response.set_defect(defect.name);
  response.set_kind(carriers.kind);
  response.set_simulated(carriers.simulated);
  ASSIGN_OR_RETURN(const Ids ids, store.Latest(carriers, period, most));
  Gatherer gatherer(defect.key);
  for (size_t begin = 0; begin < ids.size(); begin += kLoadedAtOnce) {
    RETURN_IF_ERROR(call.CheckWanted());
    const auto part = std::span(ids).subspan(begin, std::min(kLoadedAtOnce, ids.size() - begin));
    UnitsById units;
    RETURN_IF_ERROR(store.Load(part, units));
    RETURN_IF_ERROR(LoadAncestors(store, units));
    for (const std::string& id : part) RETURN_IF_ERROR(gatherer.Add(units.at(id), units));
  }
  return std::move(gatherer).Finish();
}

}  // namespace tundish::graph::units
