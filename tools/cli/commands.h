// Each group of commands adds itself to the program.
#pragma once

#include "tools/cli/options.h"
#include "tundish/common/v1/jobs.pb.h"
#include "tundish/common/v1/models.pb.h"
#include "tundish/graph/v1/resources.pb.h"

namespace tundish::cli {

void AddStackCommands(CLI::App& app, Context& context);
void AddTokenCommands(CLI::App& app, Context& context);
void AddGraphWriteCommands(CLI::App& graph, Context& context);
void AddGraphReadCommands(CLI::App& graph, Context& context);
void AddKnowledgeCommands(CLI::App& app, CLI::App& graph, Context& context);
void AddUnitCommands(CLI::App& app, Context& context);
void AddCauseCommands(CLI::App& app, Context& context);
void AddLinkCommands(CLI::App& app, Context& context);
void AddRuleCommands(CLI::App& app, Context& context);
void AddPropertyTrainCommands(CLI::App& property, Context& context);
void AddPropertyAnswerCommands(CLI::App& property, Context& context);
void AddRouteTrainCommands(CLI::App& route, Context& context);
void AddRouteAnswerCommands(CLI::App& route, Context& context);
void AddDiagnosisTrainCommands(CLI::App& diagnosis, Context& context);
void AddDiagnosisAnswerCommands(CLI::App& diagnosis, Context& context);
void AddVibrationCommand(CLI::App& diagnosis, Context& context);
void AddFailureCommands(CLI::App& app, Context& context);
void AddDatasetCommands(CLI::App& app, Context& context);
void AddJobCommands(CLI::App& app, Context& context);
void AddModelCommands(CLI::App& app, Context& context);

// Waits for the job's end, through restarts of its service, with a progress bar on standard error. A job that
// did not succeed is a failure.
absl::StatusOr<common::v1::Job> WaitForJob(const Context& context, common::v1::Job job);

// The label if there is one, else the name.
std::string_view DisplayName(const graph::v1::EntityRef& entity);
// "defects.csv row 7", or who and when.
std::string SourceText(const graph::v1::Source& source);

// Which of `processes` has the model. A name that several have is given in full, such as
// property/models/strip, and is shortened here.
absl::StatusOr<std::string_view> FindModelOwner(const Context& context,
                                                std::span<const std::string_view> processes,
                                                std::string& model);

// What only one kind of model's card has, as keys and values.
using CardLines = std::vector<std::pair<std::string, std::string>>;
CardLines LinkCardLines(const common::v1::ModelCard& model_card);
CardLines PropertyCardLines(const common::v1::ModelCard& model_card);
CardLines RouteCardLines(const common::v1::ModelCard& model_card);
CardLines DiagnosisCardLines(const common::v1::ModelCard& model_card);
CardLines FailureCardLines(const common::v1::ModelCard& model_card);

absl::Status PrintJob(const Context& context, const common::v1::Job& job);
absl::Status PrintModelCard(const Context& context, const common::v1::ModelVersion& version);

}  // namespace tundish::cli
