#include "tools/simulator/motor_fleet.h"

#include <cmath>
#include <numbers>
#include <random>
#include <ranges>

#include "common/base/status.h"

namespace tundish::simulator {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// Strikes in one revolution, and how often in one their strength rises and falls.
std::pair<double, double> RhythmOf(Impacts impacts) {
  constexpr double kBalls = 12, kRatio = 18.0 / 105;
  if (impacts == Impacts::kOuterRace) return {kBalls / 2 * (1 - kRatio), 0};
  if (impacts == Impacts::kInnerRace) return {kBalls / 2 * (1 + kRatio), 1};
  if (impacts == Impacts::kBall) return {(1 - kRatio * kRatio) / kRatio, (1 - kRatio) / 2};
  return {1, 0};
}

}  // namespace

absl::StatusOr<Table> SimulateMotorFleet(int motors, double running_share, uint32_t seed) {
  std::vector<Column> columns;
  for (const char* name : {"motor", "day", "load_pct", "bearing_temp_c", "winding_temp_c", "vibration_mm_s",
                           "envelope_g", "current_a", "failed"})
    columns.emplace_back(name);
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> uniform;
  for (int motor = 1; motor <= motors; ++motor) {
    const double worn_out = 60 + std::weibull_distribution(3.0, 150.0)(random);
    const double life = uniform(random) < 0.04 ? worn_out * (0.3 + 0.7 * uniform(random)) : worn_out;
    const bool fails = uniform(random) >= running_share, in_bearing = uniform(random) < 0.7;
    const int days = life * (fails ? 1 : 0.3 + 0.68 * uniform(random));
    const double own = normal(random), severity = 1 + 0.08 * normal(random);
    for (int day = 1; day <= days; ++day) {
      const double wear = severity * std::exp(5 * (day / worn_out - 1));
      const double bearing = in_bearing ? wear : 0.1 * wear, winding = wear - bearing;
      const double load = 72 + 6 * normal(random);
      const std::array<double, 8> cells = {1.0 * day,
                                           load,
                                           48 + 0.12 * load + own + 24 * bearing + 1.5 * normal(random),
                                           50 + 0.45 * load + own + 32 * winding + 2 * normal(random),
                                           1.8 + 0.1 * own + 4.5 * bearing + winding + 0.2 * normal(random),
                                           (0.3 + 2.4 * bearing) * std::exp(0.15 * normal(random)),
                                           4.1 * load + 26 * winding + 4 * normal(random),
                                           fails && day == days ? 1.0 : 0.0};
      columns[0].AddText(absl::StrFormat("SIM-M%03d", motor));
      for (size_t c = 0; c < cells.size(); ++c) columns[c + 1].AddNumber(std::round(cells[c] * 100) / 100);
    }
  }
  return Table::Make("simulated-motors.csv", std::move(columns));
}

std::vector<float> SimulateVibration(const MotorVibration& motor) {
  std::mt19937 random(motor.seed);
  std::normal_distribution<double> normal;
  const double shaft_hz = motor.rpm / 60;
  std::vector<float> samples(motor.rate_hz * motor.seconds);
  for (size_t i = 0; i < samples.size(); ++i) {
    const double angle = kTurn * shaft_hz * i / motor.rate_hz;
    samples[i] = 0.05 * normal(random) + 0.1 * std::sin(23 * angle);
    for (size_t k = 1; k <= motor.harmonics_mm_s.size(); ++k) {
      const double peak_g =
          motor.harmonics_mm_s[k - 1] * std::numbers::sqrt2 * kTurn * k * shaft_hz / 9806.65;
      samples[i] += peak_g * std::sin(k * angle + k);
    }
  }
  const auto [order, swell] = RhythmOf(motor.impacts);
  for (int strike = 0; motor.impacts != Impacts::kNone && strike < order * shaft_hz * motor.seconds;
       ++strike) {
    const double turns = std::max(0.0, strike + 0.005 * normal(random)) / order, start = turns / shaft_hz;
    const double strength = 0.4 * (1 + 0.7 * std::cos(kTurn * swell * turns));
    for (size_t i = std::ceil(start * motor.rate_hz); i < samples.size(); ++i) {
      const double cycles = (i / motor.rate_hz - start) * motor.resonance_hz;
      if (cycles > 16) break;
      samples[i] += strength * std::exp(-cycles / 3) * std::sin(kTurn * cycles);
    }
  }
  return samples;
}

absl::StatusOr<Table> SimulateVibrationRecord(std::string_view fault, uint32_t seed) {
  const std::map<std::string, MotorVibration, std::less<>> motors = {
      {"none", {}},
      {"outer", {.impacts = Impacts::kOuterRace}},
      {"inner", {.impacts = Impacts::kInnerRace}},
      {"ball", {.impacts = Impacts::kBall}},
      {"unbalance", {.harmonics_mm_s = {7, 0.6}}},
      {"misalignment", {.harmonics_mm_s = {2, 4.5}}},
      {"looseness",
       {.impacts = Impacts::kOnceARevolution, .harmonics_mm_s = {3, 1.4, 1.6, 1.2, 1, 0.8, 0.6}}}};
  const auto found = motors.find(fault);
  if (found == motors.end()) {
    const auto names = std::views::keys(motors);
    return NoSuch("fault", fault, {names.begin(), names.end()});
  }
  MotorVibration motor = found->second;
  motor.seed = seed;
  Column times("time_s"), samples("acceleration_g");
  for (const float sample : SimulateVibration(motor)) {
    times.AddNumber(times.size() / motor.rate_hz);
    samples.AddNumber(std::round(sample * 1e4) / 1e4);
  }
  return Table::Make("simulated-vibration.csv", {std::move(times), std::move(samples)});
}

}  // namespace tundish::simulator
