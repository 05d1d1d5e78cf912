// What the commands that read a model's card share.
#pragma once

#include "tools/cli/commands.h"

namespace tundish::cli {

using CardRequest = common::v1::GetModelVersionRequest;

inline void AddModelAndVersion(CLI::App& app, CardRequest& request) {
  AddModelArgument(app, request);
  AddNumber(app, "VERSION", request, &CardRequest::set_version, "[the live one]");
}

// `Details` is the service's own part of the card.
template <typename Details>
absl::StatusOr<Details> DetailsOf(const Context& context, std::string_view process,
                                  const CardRequest& request) {
  common::v1::GetModelVersionResponse response;
  RETURN_IF_ERROR(context.Call(process, request, response));
  Details details;
  response.version().card().details().UnpackTo(&details);
  return details;
}

// Two lines: the columns that are inputs, under `key`, and those that are left out, with the reasons.
template <typename Columns>
CardLines ColumnLines(const std::string& key, const Columns& columns, auto is_input, auto is_left_out) {
  std::vector<std::string> inputs, others;
  for (const auto& column : columns) {
    if (is_input(column)) inputs.push_back(column.name());
    if (is_left_out(column)) others.push_back(absl::StrCat(column.name(), " (", column.reason(), ")"));
  }
  return {{key, absl::StrJoin(inputs, ", ")}, {"left out", absl::StrJoin(others, ", ")}};
}

}  // namespace tundish::cli
