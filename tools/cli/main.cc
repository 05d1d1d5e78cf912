#include <absl/log/globals.h>
#include <absl/log/initialize.h>

#include "tools/cli/commands.h"
#include "tools/cli/operations/commands.h"

int main(int argc, char** argv) {
  namespace cli = tundish::cli;
  // gRPC's own log would repeat what a command's error says.
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);

  CLI::App app("Quality analytics for a steel plant.", "tundish");
  app.set_version_flag("--version", TUNDISH_VERSION);
  cli::Context context(app);
  cli::AddStackCommands(app, context);
  CLI::App& graph = cli::Context::AddGroup(app, "graph", "Import, explore and edit knowledge graphs");
  cli::AddGraphWriteCommands(graph, context);
  cli::AddGraphReadCommands(graph, context);
  cli::AddKnowledgeCommands(app, graph, context);
  cli::AddUnitCommands(app, context);
  cli::AddCauseCommands(app, context);
  cli::AddLinkCommands(app, context);
  cli::AddRuleCommands(app, context);
  CLI::App& property =
      cli::Context::AddGroup(app, "property", "Predict strength and other properties of coils");
  cli::AddPropertyTrainCommands(property, context);
  cli::AddPropertyAnswerCommands(property, context);
  CLI::App& diagnosis = cli::Context::AddGroup(app, "diagnosis", "Find what is wrong with a machine");
  cli::AddDiagnosisTrainCommands(diagnosis, context);
  cli::AddDiagnosisAnswerCommands(diagnosis, context);
  cli::AddVibrationCommand(diagnosis, context);
  cli::AddFailureCommands(app, context);
  CLI::App& route = cli::Context::AddGroup(app, "route", "Recommend which way a unit should go at a fork");
  cli::AddRouteTrainCommands(route, context);
  cli::AddRouteAnswerCommands(route, context);
  cli::AddJobCommands(app, context);
  cli::AddModelCommands(app, context);
  cli::AddDatasetCommands(app, context);
  cli::AddTokenCommands(app, context);
  cli::AddSecretCommands(app, context);
  cli::AddBackupCommands(app, context);
  cli::AddWatchCommands(app, context);
  CLI11_PARSE(app, argc, argv);

  const absl::Status status = context.RunChosenCommand();
  if (!status.ok()) cli::Tell(absl::StrCat("tundish: ", status.message()));
  return status.ok() ? 0 : 1;
}
