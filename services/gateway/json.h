// Messages to and from protobuf's JSON form.
#pragma once

#include <absl/status/statusor.h>
#include <google/protobuf/message.h>

#include <string>
#include <string_view>

namespace tundish::gateway {

// Empty text is an empty message. Unknown fields are refused, and so is null in an array, which protobuf
// would read as 0.
absl::Status FromJson(std::string_view json, google::protobuf::Message& message);

// Zeros and empty lists are printed, so an absent field is one that has no value.
absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message);

}  // namespace tundish::gateway
