#include <CLI/CLI.hpp>
#include <iostream>

#include "common/base/status.h"
#include "common/table/csv_writer.h"
#include "tools/simulator/finishing_plant.h"
#include "tools/simulator/motor_fleet.h"
#include "tools/simulator/production.h"
#include "tools/simulator/strip_mill.h"

int main(int argc, char** argv) {
  namespace simulator = tundish::simulator;
  using simulator::RouteEffects;
  CLI::App app("Prints the coils of a simulated hot-strip mill as CSV.", "tundish-simulator");
  app.fallthrough();
  int coils = 1000;
  uint32_t seed = 0;
  bool specifications = false;
  app.add_option("--coils", coils, "How many")->capture_default_str()->check(CLI::PositiveNumber);
  app.add_option("--seed", seed, "Another seed gives other heats")->capture_default_str();
  app.add_flag("--specifications", specifications, "Print the grades' limits instead");

  CLI::App& finishing =
      *app.add_subcommand("finishing", "Their routes through a simulated finishing plant instead");
  simulator::FinishingOptions plant;
  const std::map<std::string, RouteEffects> kinds = {{"none", RouteEffects::kNone},
                                                     {"linear", RouteEffects::kLinear},
                                                     {"non-linear", RouteEffects::kNonLinear}};
  std::string effects = "non-linear";
  bool truth = false;
  finishing.add_flag("--log", plant.as_log, "An event log with two forks, not a row for each coil at one");
  finishing.add_option("--plant", plant.plant, "Another number gives the routes other effects")
      ->capture_default_str();
  finishing.add_option("--effects", effects, "How those depend on the coil")
      ->capture_default_str()
      ->check(CLI::IsMember(kinds));
  finishing.add_flag("--truth", truth, "Print each coil's expected efficiency on every route instead");

  CLI::App& fleet = *app.add_subcommand("motors", "The daily readings of simulated mill motors instead");
  int motors = 60;
  double running_share = 0.25;
  fleet.add_option("--count", motors, "How many")->capture_default_str()->check(CLI::PositiveNumber);
  fleet.add_option("--running", running_share, "The share that have not failed")->capture_default_str();

  CLI::App& vibration =
      *app.add_subcommand("vibration", "A simulated motor's vibration at 1480 rpm, with bearing 12,18,105");
  std::string fault = "none";
  vibration.add_option("FAULT", fault, "none, outer, inner, ball, unbalance, misalignment or looseness");

  CLI::App& units =
      *app.add_subcommand("units", "The heats, slabs and coils of a simulated caster and mill instead");
  int heats = 500;
  simulator::ProductionOptions production;
  units.add_option("--heats", heats, "How many")->capture_default_str()->check(CLI::PositiveNumber);
  units.add_option("--missing", production.missing_share, "The share of the caster's readings that is lost")
      ->capture_default_str()
      ->check(CLI::Range(0.0, 1.0));
  units.add_flag("--truth", truth, "Print the planted cause of each defect instead");
  CLI11_PARSE(app, argc, argv);
  production.seed = seed;

  const auto table = [&]() -> absl::StatusOr<tundish::Table> {
    if (units) return truth ? PlantedCausesSheet(heats, production) : ProductionSheet(heats, production);
    if (fleet) return simulator::SimulateMotorFleet(motors, running_share, seed);
    if (vibration) return simulator::SimulateVibrationRecord(fault, seed);
    if (!finishing)
      return specifications ? simulator::StripSpecifications() : simulator::SimulateStrip(coils, seed);
    plant.coils = coils;
    plant.seed = seed;
    plant.effects = kinds.at(effects);
    ASSIGN_OR_RETURN(simulator::Finishing simulated, SimulateFinishing(plant));
    return truth ? TruthTable(simulated) : std::move(simulated.history);
  }();
  if (!table.ok()) std::cerr << table.status().message() << '\n';
  return table.ok() && std::cout << tundish::ToCsv(*table) << std::flush ? 0 : 1;
}
