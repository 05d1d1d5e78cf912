#include "tools/simulator/production.h"

#include <absl/container/btree_map.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "common/base/status.h"
#include "tools/simulator/caster.h"
#include "tools/simulator/strip_mill.h"

namespace tundish::simulator {
namespace {

using graph::v1::Unit;

// Of SimulateStrip's columns.
constexpr int kHeatColumn = 1, kGradeColumn = 2, kFirstElement = 3, kFirstProcess = 15, kLabColumns = 3;
constexpr int kMostCoils = 6;

Unit MakeUnit(std::string id, std::string_view kind, const Unit* parent) {
  Unit unit;
  unit.set_id(std::move(id));
  unit.set_kind(kind);
  unit.set_simulated(true);
  if (parent != nullptr) unit.add_parents(parent->id());
  return unit;
}

void Visit(Unit& unit, std::string_view equipment, absl::Time time, int minutes) {
  graph::v1::EquipmentVisit& visit = *unit.add_visits();
  visit.set_equipment(equipment);
  visit.mutable_time()->set_seconds(absl::ToUnixSeconds(time));
  visit.mutable_end_time()->set_seconds(absl::ToUnixSeconds(time + absl::Minutes(minutes)));
}

void Copy(const Table& strip, int row, int begin, int end, google::protobuf::Map<std::string, double>& into) {
  for (int c = begin; c < end; ++c)
    into[strip.column(c).name()] = strip.column(c).TypedNumber(row).value_or(0);
}

void Keep(const SensorReadings& readings, double missing_share, Chance& chance, Unit& unit) {
  for (const auto& [name, value] : readings) {
    if (chance.Between(0, 1) >= missing_share) (*unit.mutable_readings())[name] = value;
  }
}

void AddFinishingInputs(const Unit& heat, Chance& chance, Unit& coil) {
  auto& readings = *coil.mutable_readings();
  const double coiling_c = readings.at("coiling_temp_c");
  readings["carbon_pct"] = heat.readings().at("C");
  readings["manganese_pct"] = heat.readings().at("Mn");
  readings["coiling_c"] = coiling_c;
  readings["crown_um"] = std::round(chance.Near(45, 8));
  readings["scale_g_m2"] = std::round(chance.Near(60, 9));
}

absl::Time EndOf(int number) { return absl::FromUnixSeconds(1'704'067'200) + number * kTapToTap; }

std::string Iso(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromUnixSeconds(time.seconds()), absl::UTCTimeZone());
}

}  // namespace

common::v1::Record Production::ValuesOf(const std::string& id) const {
  const Unit& unit = *std::ranges::find(units, id, &Unit::id);
  common::v1::Record values = unit.parents().empty() ? common::v1::Record() : ValuesOf(unit.parents(0));
  values.mutable_numbers()->insert(unit.readings().begin(), unit.readings().end());
  values.mutable_texts()->insert(unit.attributes().begin(), unit.attributes().end());
  return values;
}

diagnosis::v1::DefectCase Production::CaseOf(const Truth& truth) const {
  diagnosis::v1::DefectCase one;
  one.set_unit(truth.unit);
  one.set_defect(truth.defect);
  one.set_cause(truth.cause);
  *one.mutable_values() = ValuesOf(truth.unit);
  return one;
}

std::string HeatId(int number) { return absl::StrFormat("SIM-H%05d", number); }

absl::StatusOr<Production> Produce(int number, absl::Time end, const ProductionOptions& options) {
  // Far from the seeds of the coils that the demo model learns from.
  const uint32_t seed = (options.seed + 1) * 10'000'019U + 2 * number;
  const bool is_thin = number % 3 == 0;
  ASSIGN_OR_RETURN(const Table strip,
                   SimulateStrip(kMostCoils, seed, is_thin ? StripOrder::kForColdRolling : StripOrder::kAny));
  int coils = 1;
  while (coils < strip.rows() && strip.Cell(coils, kHeatColumn) == strip.Cell(0, kHeatColumn)) ++coils;
  Chance chance(seed + 1);
  const auto one_of = [&](int count) { return 1 + static_cast<int>(chance.Between(0, count)); };
  const int caster = one_of(2);
  const Cast cast = CastHeat(coils, caster == 2, chance);

  Production made;
  Unit heat = MakeUnit(HeatId(number), "heat", nullptr);
  (*heat.mutable_attributes())["grade"] = strip.Cell(0, kGradeColumn);
  Copy(strip, 0, kFirstElement, kFirstProcess, *heat.mutable_readings());
  Keep(cast.heat_readings, options.missing_share, chance, heat);
  Visit(heat, absl::StrCat("Converter ", one_of(2)), end - absl::Minutes(400), 40);
  Visit(heat, absl::StrCat("Ladle ", one_of(6)), end - absl::Minutes(360), 100);
  made.units.push_back(heat);
  for (int i = 0; i < coils; ++i) {
    const absl::Time rolled = end - absl::Minutes(7 * (coils - i));
    Unit slab = MakeUnit(absl::StrFormat("SIM-S%05d-%d", number, i + 1), "slab", &heat);
    Keep(cast.slabs[i].readings, options.missing_share, chance, slab);
    Visit(slab, absl::StrCat("Caster ", caster), rolled - absl::Minutes(260), 25);
    Visit(slab, absl::StrCat("Reheating furnace ", one_of(3)), rolled - absl::Minutes(195), 190);
    Unit coil = MakeUnit(absl::StrFormat("SIM-C%05d-%d", number, i + 1), "coil", &slab);
    Copy(strip, i, kFirstProcess, strip.width() - kLabColumns, *coil.mutable_readings());
    if (is_thin) AddFinishingInputs(heat, chance, coil);
    Visit(coil, "Hot mill", rolled, 5);
    // The mill's drive and one of the coilers', named as in the simulated fleet.
    Visit(coil, "SIM-M001", rolled + absl::Minutes(1), 2);
    Visit(coil, absl::StrFormat("SIM-M%03d", 1 + one_of(3)), rolled + absl::Minutes(3), 2);
    common::v1::Record& lab = made.lab_results.emplace_back();
    lab.set_id(coil.id());
    Copy(strip, i, strip.width() - kLabColumns, strip.width(), *lab.mutable_numbers());
    for (const PlantedDefect& planted : cast.slabs[i].defects) {
      Unit& unit = planted.on_coil ? coil : slab;
      unit.add_defects(planted.defect);
      made.causes.push_back({unit.id(), std::string(planted.defect), std::string(planted.cause)});
    }
    made.units.push_back(std::move(slab));
    made.units.push_back(std::move(coil));
  }
  return made;
}

absl::StatusOr<Table> ProductionSheet(int heats, const ProductionOptions& options) {
  RETURN_IF_ERROR(CheckTableSize(int64_t{22} * heats, 75, int64_t{4000} * heats));
  std::vector<Column> columns;
  for (const char* name :
       {"id", "kind", "parent", "equipment", "time", "end", "defects", "grade", "simulated"})
    columns.emplace_back(name);
  absl::btree_map<std::string, Column> readings;
  for (int number = 1; number <= heats; ++number) {
    ASSIGN_OR_RETURN(const Production made, Produce(number, EndOf(number), options));
    for (const Unit& unit : made.units) {
      for (const auto& [name, value] : unit.readings()) readings.try_emplace(name, name, columns[0].size());
      for (const graph::v1::EquipmentVisit& visit : unit.visits()) {
        const bool is_first = &visit == &unit.visits(0);
        const auto grade = unit.attributes().find("grade");
        auto column = columns.begin();
        for (const std::string& cell :
             {unit.id(), unit.kind(), absl::StrJoin(unit.parents(), ";"), visit.equipment(),
              Iso(visit.time()), Iso(visit.end_time()), is_first ? absl::StrJoin(unit.defects(), ";") : "",
              grade == unit.attributes().end() ? "" : grade->second, std::string("yes")})
          column++->AddText(cell);
        for (auto& [name, cells] : readings)
          cells.AddNumber(is_first && unit.readings().contains(name) ? unit.readings().at(name) : NAN);
      }
    }
  }
  for (auto& [name, cells] : readings) columns.push_back(std::move(cells));
  return Table::Make("simulated-units.csv", std::move(columns));
}

absl::StatusOr<Table> PlantedCausesSheet(int heats, const ProductionOptions& options) {
  std::vector<Column> columns = {Column("id"), Column("defect"), Column("cause")};
  for (int number = 1; number <= heats; ++number) {
    ASSIGN_OR_RETURN(const Production made, Produce(number, EndOf(number), options));
    for (const Production::Truth& truth : made.causes) {
      columns[0].AddText(truth.unit);
      columns[1].AddText(truth.defect);
      columns[2].AddText(truth.cause);
    }
  }
  return Table::Make("simulated-causes.csv", std::move(columns));
}

}  // namespace tundish::simulator
