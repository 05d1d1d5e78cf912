#include "tools/simulator/caster.h"

namespace tundish::simulator {
namespace {

// 0 most of the time; otherwise around `size`, from half of it to twice.
double Upset(double probability, double size, Chance& chance) {
  return chance.Between(0, 1) < probability ? size * std::exp(chance.Near(0, 0.35)) : 0;
}

// True values, which no one sees.
struct Melt {
  double superheat_c, hydrogen_ppm, nitrogen_ppm, air_ingress, ladle_slag_kg, powder_viscosity, taper_pct_m,
      mould_wear, gap_error_mm;
};

struct Strand {
  double speed_m_min, clogging, argon_l_min, tundish_t, bulge_mm, level_mm, heat_flux_mw_m2, powder_kg_m2,
      shell_unevenness, spray_l_kg, corner_c, mark_depth_mm, reduction_mm, stirring, burr;
};

Melt Tap(Chance& chance) {
  Melt m{};
  m.superheat_c = chance.Near(25, 4) + Upset(0.06, 16, chance);
  m.hydrogen_ppm = chance.Near(3.5, 0.7) + Upset(0.025, 3.5, chance);
  m.air_ingress = std::abs(chance.Near(0, 0.25)) + Upset(0.05, 1, chance);
  m.nitrogen_ppm = chance.Near(40, 6) + 9 * m.air_ingress + Upset(0.04, 28, chance);
  m.ladle_slag_kg = 60 * std::exp(chance.Near(0, 0.3)) + Upset(0.035, 130, chance);
  m.powder_viscosity = chance.Near(1, 0.07) + Upset(0.04, 0.45, chance);
  m.taper_pct_m = chance.Near(1.1, 0.04) + Upset(0.02, 0.2, chance);
  m.mould_wear = Upset(0.015, 1, chance);
  m.gap_error_mm = std::abs(chance.Near(0, 0.2)) + Upset(0.035, 0.8, chance);
  return m;
}

Strand Withdraw(const Melt& m, bool worn_segments, Chance& chance) {
  Strand s{};
  // Operators slow a hot heat down.
  s.speed_m_min = chance.Near(1.2, 0.05) - 0.004 * (m.superheat_c - 25) + Upset(0.035, 0.25, chance);
  const double pace = s.speed_m_min / 1.2;
  s.clogging = std::abs(chance.Near(0, 0.15)) + 0.3 * m.air_ingress + Upset(0.05, 0.9, chance);
  // They answer clogging with more argon.
  s.argon_l_min = chance.Near(6, 0.7) + 1.2 * s.clogging + Upset(0.03, 4, chance);
  s.tundish_t = chance.Near(45, 1.8) - Upset(0.035, 11, chance);
  s.spray_l_kg = chance.Near(0.75, 0.04) + Upset(0.035, 0.22, chance);
  s.bulge_mm = chance.Near(0.4, 0.08) * pace + Upset(worn_segments ? 0.08 : 0.02, 0.55, chance);
  s.level_mm = 2 * std::exp(chance.Near(0, 0.2)) + 1.2 * s.clogging + 1.5 * (s.bulge_mm - 0.4) +
               0.15 * (s.argon_l_min - 6) + Upset(0.05, 3.5, chance);
  // Consumption falls with viscosity and speed; hydrogen foams the film and so lowers the heat flux.
  s.powder_kg_m2 = 0.42 / (m.powder_viscosity * std::sqrt(pace)) * chance.Near(1, 0.05);
  s.heat_flux_mw_m2 = 1.45 * std::sqrt(pace) * std::pow(0.42 / s.powder_kg_m2, 0.15) * chance.Near(1, 0.035) *
                          (1 - 0.015 * (m.hydrogen_ppm - 3.5)) +
                      Upset(0.04, 0.3, chance);
  s.shell_unevenness = std::abs(chance.Near(0, 0.2)) + 0.05 * s.level_mm + Upset(0.035, 0.9, chance);
  s.corner_c =
      chance.Near(930, 14) + 120 * (pace - 1) - 130 * (s.spray_l_kg - 0.75) - Upset(0.05, 80, chance);
  s.mark_depth_mm = chance.Near(0.35, 0.04) / pace + Upset(0.045, 0.22, chance);
  s.reduction_mm = chance.Near(5, 0.35) - Upset(0.045, 2, chance);
  s.stirring = Upset(0.012, 1, chance);
  s.burr = Upset(0.012, 1, chance);
  return s;
}

// The chance that a mechanism makes its defect: a third at `half`, and two thirds far beyond it. A negative
// width is for a variable that harms by being low.
double Hazard(double value, double half, double width) {
  return 0.65 / (1 + std::exp((half - value) / width));
}

struct Mechanism {
  std::string_view cause;
  double hazard;
};

// Where several mechanisms strike, one of them is the cause.
void Compete(PlantedDefect defect, std::initializer_list<Mechanism> mechanisms, Chance& chance,
             CastSlab& slab) {
  int struck = 0;
  for (const Mechanism& mechanism : mechanisms) {
    if (chance.Between(0, 1) < mechanism.hazard && chance.Between(0, ++struck) < 1)
      defect.cause = mechanism.cause;
  }
  if (struck > 0) slab.defects.push_back(defect);
}

void Solidify(const Melt& m, const Strand& s, Chance& chance, CastSlab& slab) {
  const Mechanism level = {"mould level fluctuation", Hazard(s.level_mm, 6.5, 0.6)};
  const Mechanism lubrication = {"poor mould lubrication", Hazard(s.powder_kg_m2, 0.27, -0.022)};
  const Mechanism rolls = {"segment misalignment", Hazard(m.gap_error_mm, 1.1, 0.14)};
  const Mechanism wear = {"mould wear", Hazard(m.mould_wear, 1, 0.15)};
  Compete({"centre segregation"},
          {{"high superheat", Hazard(m.superheat_c, 43, 2.8)},
           {"bulging between rolls", Hazard(s.bulge_mm, 1, 0.09)},
           {"insufficient soft reduction", Hazard(s.reduction_mm, 2.8, -0.3)},
           {"high casting speed", Hazard(s.speed_m_min, 1.47, 0.04)},
           rolls,
           {"weak strand stirring", Hazard(s.stirring, 1, 0.15)}},
          chance, slab);
  Compete({"longitudinal crack"},
          {level,
           {"high mould heat flux", Hazard(s.heat_flux_mw_m2, 1.8, 0.05)},
           lubrication,
           {"uneven shell growth", Hazard(s.shell_unevenness, 1.25, 0.15)},
           {"hard cooling below the mould", Hazard(s.spray_l_kg, 1.01, 0.035)},
           {"high hydrogen content", Hazard(m.hydrogen_ppm, 7.5, 0.55)},
           {"excessive mould taper", Hazard(m.taper_pct_m, 1.33, 0.03)},
           wear},
          chance, slab);
  Compete({"transverse corner crack"},
          {{"straightening in the ductility trough", Hazard(s.corner_c, 845, -12)},
           {"deep oscillation marks", Hazard(s.mark_depth_mm, 0.6, 0.035)},
           {"nitride precipitation", Hazard(m.nitrogen_ppm, 73, 4.5)},
           lubrication,
           rolls,
           wear},
          chance, slab);
  Compete({.defect = "slivers", .on_coil = true},
          {{"nozzle clogging", Hazard(s.clogging, 1.2, 0.15)},
           level,
           {"low tundish level", Hazard(s.tundish_t, 33, -1.7)},
           {"excess argon flow", Hazard(s.argon_l_min, 11, 0.65)},
           {"ladle slag carry-over", Hazard(m.ladle_slag_kg, 205, 21)},
           {"reoxidation by air", Hazard(m.air_ingress, 1.35, 0.17)},
           {"cutting burr", Hazard(s.burr, 1, 0.15)}},
          chance, slab);
}

struct Sensor {
  std::string_view name;
  double truth, noise;
  int decimals;
};

SensorReadings Measure(std::initializer_list<Sensor> sensors, Chance& chance) {
  SensorReadings readings;
  for (const Sensor& sensor : sensors) {
    const double scale = std::pow(10, sensor.decimals);
    readings.emplace_back(sensor.name,
                          std::round(std::max(0.0, chance.Near(sensor.truth, sensor.noise)) * scale) / scale);
  }
  return readings;
}

}  // namespace

Cast CastHeat(int slabs, bool worn_segments, Chance& chance) {
  const Melt m = Tap(chance);
  Cast cast;
  cast.heat_readings =
      Measure({{"superheat_c", m.superheat_c, 3, 0},
               {"ladle_temp_c", 1555 + m.superheat_c, 7, 0},
               {"hydrogen_ppm", m.hydrogen_ppm, 0.7, 1},
               {"nitrogen_ppm", m.nitrogen_ppm, 5, 0},
               {"nitrogen_pickup_ppm", 1 + 9 * m.air_ingress, 2.2, 1},
               {"aluminium_loss_ppm", 20 + 30 * m.air_ingress + 0.12 * m.ladle_slag_kg, 10, 0},
               {"ladle_slag_kg", m.ladle_slag_kg, 28, 0},
               {"mould_taper_pct_m", m.taper_pct_m, 0.035, 2},
               {"roll_gap_error_mm", m.gap_error_mm, 0.16, 2}},
              chance);
  for (int i = 0; i < slabs; ++i) {
    const Strand s = Withdraw(m, worn_segments, chance);
    CastSlab& slab = cast.slabs.emplace_back();
    const double friction = 10 * 0.42 / s.powder_kg_m2 + 8 * (m.taper_pct_m - 1.1);
    slab.readings = Measure({{"casting_speed_m_min", s.speed_m_min, 0.02, 2},
                             {"mould_level_swing_mm", s.level_mm, 0.7, 1},
                             {"mould_heat_flux_mw_m2", s.heat_flux_mw_m2, 0.06, 2},
                             {"mould_water_rise_c", 5 * s.heat_flux_mw_m2, 0.45, 1},
                             {"powder_consumption_kg_m2", s.powder_kg_m2, 0.04, 2},
                             {"mould_friction_kn", friction, 1.2, 1},
                             {"thermocouple_spread_c", 6 + 9 * s.shell_unevenness, 2, 1},
                             {"stopper_rise_mm", 1 + 8 * s.clogging, 1.6, 1},
                             {"argon_flow_l_min", s.argon_l_min, 0.5, 1},
                             {"tundish_weight_t", s.tundish_t, 1.2, 1},
                             {"spray_water_l_kg", s.spray_l_kg, 0.03, 2},
                             {"corner_temp_c", s.corner_c, 18, 0},
                             {"oscillation_mark_depth_mm", s.mark_depth_mm, 0.05, 2},
                             {"soft_reduction_mm", s.reduction_mm, 0.4, 1},
                             {"roll_force_swing_kn", 60 * s.bulge_mm + 8 * m.gap_error_mm, 7, 0},
                             {"withdrawal_force_kn", 300 + 70 * m.gap_error_mm + 40 * s.bulge_mm, 22, 0}},
                            chance);
    Solidify(m, s, chance, slab);
  }
  return cast;
}

}  // namespace tundish::simulator
