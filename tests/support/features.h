// A question for each feature of a stack that a Works has set up, and the three ways to ask it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tests/support/raw_http.h"
#include "tests/support/works.h"

namespace tundish::test {

// Sends a request of any method, and drops what a download brings. Only an upload reads `table`.
absl::Status Send(const client::Client& client, const google::protobuf::Message& request, const Table& table,
                  google::protobuf::Message& response, const client::CallOptions& options = {});

// Copies share their request and table.
struct Feature {
  std::string name;
  std::string_view process;
  std::shared_ptr<const google::protobuf::Message> request;
  // Empty but for an upload.
  std::shared_ptr<const Table> table;
  std::string http_path, http_body;
  // Without `tundish`. Empty for the miner, which only the evaluator calls.
  std::vector<std::string> command;

  absl::Status Call(const client::Client& client, const client::CallOptions& options = {}) const;
  // 429 is RESOURCE_EXHAUSTED, no answer is UNAVAILABLE, and any other failure is UNKNOWN.
  absl::Status Post(HttpCaller& gateway) const;
};

absl::StatusOr<std::vector<Feature>> FeaturesOf(const Works& works);

// Aborts if there is none.
const Feature& Named(const std::vector<Feature>& features, std::string_view name);

}  // namespace tundish::test
