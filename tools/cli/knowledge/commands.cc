#include <google/protobuf/util/json_util.h>

#include <iostream>

#include "common/base/limits.h"
#include "common/base/text.h"
#include "tools/cli/knowledge/groups.h"

namespace tundish::cli {

absl::Status PrintEditable(const google::protobuf::Message& message) {
  std::string json;
  RETURN_IF_ERROR(google::protobuf::util::MessageToJsonString(
      message, &json, {.add_whitespace = true, .preserve_proto_field_names = true}));
  return std::cout << json << std::flush ? absl::OkStatus()
                                         : absl::DataLossError("the output could not be written");
}

absl::StatusOr<std::string> ReadMessageText(const Context& context, const std::string& file) {
  ASSIGN_OR_RETURN(std::string text, context.ReadText(file));
  if (Trimmed(text).empty()) return InvalidArgument(file, " is empty");
  if (text.size() > kMaxMessageBytes / 2 - 4096)
    return InvalidArgument(file, " is past the limit of 32 MiB of text");
  return text;
}

void AddKnowledgeCommands(CLI::App& app, CLI::App& graph, Context& context) {
  AddFusionCommands(graph, context);
  AddMappingCommands(app, context);
  AddOntologyCommands(app, graph, context);
  AddTextCommands(app, context);
  AddReviewCommands(app, context);
  AddAskCommand(app, context);
}

}  // namespace tundish::cli
