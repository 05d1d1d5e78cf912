#include <CLI/CLI.hpp>
#include <iostream>

#include "common/table/csv_writer.h"
#include "tools/simulator/strip_mill.h"

int main(int argc, char** argv) {
  CLI::App app("Prints the coils of a simulated hot-strip mill as CSV.", "tundish-simulator");
  int coils = 1000;
  uint32_t seed = 0;
  bool specifications = false;
  app.add_option("--coils", coils, "How many")->capture_default_str()->check(CLI::PositiveNumber);
  app.add_option("--seed", seed, "Another seed gives other heats")->capture_default_str();
  app.add_flag("--specifications", specifications, "Print the grades' limits instead");
  CLI11_PARSE(app, argc, argv);

  const auto table = specifications ? tundish::simulator::StripSpecifications()
                                    : tundish::simulator::SimulateStrip(coils, seed);
  if (!table.ok()) std::cerr << table.status().message() << '\n';
  return table.ok() && std::cout << tundish::ToCsv(*table) << std::flush ? 0 : 1;
}
