// What the commands under `tundish units` share.
#pragma once

#include "tools/cli/commands.h"
#include "tundish/graph/v1/units.pb.h"

namespace tundish::cli {

void AddGenealogyCommands(CLI::App& units, Context& context);
void AddUnitCauseCommands(CLI::App& units, Context& context);
void AddPlayCommand(CLI::App& units, Context& context);

// Imports the graph `slab-caster` and the simulated plant's history, as far as the stack lacks them.
absl::Status LoadDemoUnits(const Context& context);

// Plays one more heat into a stack that has that history, until the demo's limit of heats is reached.
absl::Status PlayDemoHeat(const Context& context);

absl::StatusOr<graph::v1::GetUnitResponse> GetUnit(const client::Client& graph, std::string_view id);

// The flags --from and --until.
struct PeriodFlags {
  void AddTo(CLI::App& app);

  template <typename Request>
  absl::Status Fill(Request& request) const {
    if (!from.empty()) RETURN_IF_ERROR(Parse("--from", from, *request.mutable_start_time()));
    return until.empty() ? absl::OkStatus() : Parse("--until", until, *request.mutable_end_time());
  }
  static absl::Status Parse(const std::string& flag, const std::string& text,
                            google::protobuf::Timestamp& time);

  std::string from, until;
};

}  // namespace tundish::cli
