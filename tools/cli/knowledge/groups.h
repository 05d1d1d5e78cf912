// The commands that build a graph from a plant's files, and ask it.
#pragma once

#include "tools/cli/commands.h"

namespace tundish::cli {

void AddImportCommand(CLI::App& graph, Context& context);
void AddReviewCommands(CLI::App& app, Context& context);
void AddFusionCommands(CLI::App& graph, Context& context);
void AddOntologyCommands(CLI::App& app, CLI::App& graph, Context& context);
void AddMappingCommands(CLI::App& app, Context& context);
void AddTextCommands(CLI::App& app, Context& context);
void AddAskCommand(CLI::App& app, Context& context);

// Sends a write to `graph`, and prints the revision that it made.
template <typename Response, typename Request>
absl::Status WriteGraph(const Context& context, const Request& request) {
  Response response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"graph", "revision"});
  sheet.Add({request.graph(), response.revision()});
  return context.Print(sheet, &response,
                       absl::StrCat(request.graph(), " is at revision ", response.revision(), ".\n"));
}

template <typename Request>
void AddDryRunFlag(CLI::App& app, Request& request) {
  AddSwitch(app, "--dry-run", request, &Request::set_validate_only, "Report, and change nothing");
}

// "report.txt sentence 4: …", or what proposed it and why.
std::string BasisText(const graph::v1::Basis& basis);

// Prints a message as the JSON that people edit, without the fields that are not set.
absl::Status PrintEditable(const google::protobuf::Message& message);

// A text file that has to fit in one message.
absl::StatusOr<std::string> ReadMessageText(const Context& context, const std::string& file);

}  // namespace tundish::cli
