// One HTTP body to one gRPC call and back, for any method, from its descriptors.
#pragma once

#include <absl/status/statusor.h>
#include <google/protobuf/descriptor.h>

#include <string>
#include <string_view>

#include "common/client/client.h"
#include "common/table/table.h"

namespace tundish::gateway {

// What an answer is written as. CSV is for a method whose response has a table, and holds only that table.
enum class Format { kJson, kCsv };

struct Transcoder {
  const client::Client& client;
  const google::protobuf::MethodDescriptor& method;
  const client::CallOptions& options;
  Format format = Format::kJson;

  // In JSON, a streamed answer becomes an array of its messages.
  absl::StatusOr<std::string> Call(std::string_view request_json) const;

  // The same, with `table` as the request's table.
  absl::StatusOr<std::string> Upload(std::string_view request_json, const Table& table) const;
};

}  // namespace tundish::gateway
