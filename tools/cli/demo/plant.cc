// The simulated plant in a running stack.
#include "tools/cli/demo/demo.h"
#include "tools/simulator/mes.h"

namespace tundish::cli {
namespace {

using simulator::kCasterGraph;
using simulator::Mes;

// So that a demo which is left running does not fill the disk.
constexpr int kLastDemoHeat = Mes::kHistoryHeats + 2000;

absl::StatusOr<Mes> MesOf(const Context& context) {
  ASSIGN_OR_RETURN(const client::Client graph, context.Connect("graph"));
  ASSIGN_OR_RETURN(const client::Client diagnosis, context.Connect("diagnosis"));
  const auto if_started = [&](std::string_view process) {
    const absl::StatusOr<client::Client> service = context.Connect(process);
    return service.ok() ? std::optional(*service) : std::nullopt;
  };
  return Mes{graph, diagnosis, if_started("property"), if_started("route")};
}

struct Play {
  int heats = 100;
  double seconds = 20;
};

absl::Status RunPlay(Context& context, Play& play) {
  RETURN_IF_ERROR(LoadDemoUnits(context));
  ASSIGN_OR_RETURN(const Mes mes, MesOf(context));
  ASSIGN_OR_RETURN(const int first, mes.NextHeat());
  for (int heat = first; heat < first + play.heats; ++heat) {
    if (heat > first) absl::SleepFor(absl::Seconds(play.seconds));
    RETURN_IF_ERROR(mes.Play(heat));
    Tell(absl::StrCat("Played ", simulator::HeatId(heat), "."));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status LoadDemoUnits(const Context& context) {
  ASSIGN_OR_RETURN(const Mes mes, MesOf(context));
  RETURN_IF_ERROR(LoadCasterGraph(context));
  RETURN_IF_ERROR(mes.SendHistory());
  Tell(absl::StrCat("The simulated plant has made ", Mes::kHistoryHeats,
                    " heats, whose defects the model-written graph ", Quoted(kCasterGraph),
                    " explains. Open the unit SIM-C01998-4."));
  return absl::OkStatus();
}

absl::Status PlayDemoHeat(const Context& context) {
  ASSIGN_OR_RETURN(const Mes mes, MesOf(context));
  ASSIGN_OR_RETURN(const int heat, mes.NextHeat());
  return heat > Mes::kHistoryHeats && heat <= kLastDemoHeat ? mes.Play(heat) : absl::OkStatus();
}

void AddPlayCommand(CLI::App& units, Context& context) {
  const auto [app, play] =
      context.AddCommand(units, "play", "Play a simulated plant into the stack, as an MES would", RunPlay);
  app.add_option("--heats", play.heats, "How many, after its history")
      ->capture_default_str()
      ->check(CLI::Range(0, 50'000));
  app.add_option("--every", play.seconds, "Seconds between heats")
      ->capture_default_str()
      ->check(CLI::Range(0.0, 86400.0));
}

}  // namespace tundish::cli
