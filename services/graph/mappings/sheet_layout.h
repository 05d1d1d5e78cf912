#pragma once

#include "services/graph/layout.h"

namespace tundish::graph {

// Fails if links and rules cannot be right for any file.
absl::Status ValidateSheet(const google::protobuf::RepeatedPtrField<v1::Link>& links,
                           const google::protobuf::RepeatedPtrField<v1::ColumnRule>& rules);

// Finds the columns of the request's links and rules, in `header` if the file has none of its own.
absl::StatusOr<Layout> SheetLayout(const Table& table, const v1::ImportTableRequest& request,
                                   std::optional<Header> header);

}  // namespace tundish::graph
