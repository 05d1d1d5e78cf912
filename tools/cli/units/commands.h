// What the commands under `tundish units` share.
#pragma once

#include "tools/cli/commands.h"
#include "tundish/graph/v1/units.pb.h"

namespace tundish::cli {

void AddGenealogyCommands(CLI::App& units, Context& context);
void AddUnitCauseCommands(CLI::App& units, Context& context);
void AddAssociationCommand(CLI::App& units, Context& context);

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
