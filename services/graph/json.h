#pragma once

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <string>
#include <string_view>
#include <vector>

namespace tundish::graph {

// With spaces for a byte-order mark, comments and the lines of a Markdown fence, so that all else keeps its
// place.
std::string WithoutComments(std::string_view json);

// The objects of JSON Lines, however they are indented, or of one array. Anything else comes as the last.
std::vector<std::string_view> SplitObjects(std::string_view json);

// Protobuf's complaint, without its padding and its names of types.
std::string JsonProblem(const absl::Status& status);

// Reads a message as people write it: protobuf's JSON, with comments, where an enum value may also be its
// short word.
absl::Status ParseWrittenJson(std::string_view json, google::protobuf::Message& message);

}  // namespace tundish::graph
