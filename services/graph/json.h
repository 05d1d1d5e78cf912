#pragma once

#include <absl/status/status.h>
#include <google/protobuf/message.h>

#include <string_view>

namespace tundish::graph {

// Reads a message as people write it: protobuf's JSON, where an enum value may also be its short word.
absl::Status ParseWrittenJson(std::string_view json, google::protobuf::Message& message);

}  // namespace tundish::graph
