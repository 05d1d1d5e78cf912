#include "common/base/limits.h"
#include "common/base/text.h"
#include "tools/cli/knowledge/groups.h"

namespace tundish::cli {

absl::StatusOr<std::string> ReadMessageText(const Context& context, const std::string& file) {
  ASSIGN_OR_RETURN(std::string text, context.ReadText(file));
  if (Trimmed(text).empty()) return InvalidArgument(file, " is empty");
  if (text.size() > kMaxMessageBytes / 2 - 4096)
    return InvalidArgument(file, " is past the limit of 32 MiB of text");
  return text;
}

void AddKnowledgeCommands(CLI::App& app, CLI::App&, Context& context) { AddReviewCommands(app, context); }

}  // namespace tundish::cli
