// The built programs, run as a user runs them. They must be on the PATH, as tools/env puts them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/base/files.h"
#include "common/base/subprocess.h"
#include "common/client/client.h"
#include "tests/support/free_port.h"

namespace tundish::test {

struct Ran {
  int status = 0;
  std::string output;
  std::string errors;
};

absl::StatusOr<Ran> RunProgram(std::vector<std::string> arguments, std::vector<std::string> environment = {});

// `tundish up` in a temporary folder, on free loopback ports, for as long as this exists.
class Stack {
 public:
  // `flags` go to `tundish up`.
  static absl::StatusOr<std::unique_ptr<Stack>> Start(std::vector<std::string> flags = {});
  ~Stack();

  const std::filesystem::path& folder() const { return folder_.path(); }
  std::filesystem::path data() const { return folder() / "data"; }
  int port() const { return ports_.first; }
  Subprocess& supervisor() { return *supervisor_; }

  // Stops it if it runs, and starts it on the same data.
  absl::Status Restart();

  // Runs `tundish ARGUMENTS…` against it.
  absl::StatusOr<Ran> Try(std::vector<std::string> arguments) const;
  // The same, for a command that must succeed; gives its standard output.
  absl::StatusOr<std::string> Run(std::vector<std::string> arguments) const;

  // The admin's, or for the miner the evaluator's.
  absl::StatusOr<std::string> TokenFor(std::string_view process) const;
  absl::StatusOr<client::Client> Connect(std::string_view process) const;
  // 0 while it is being started again.
  absl::StatusOr<int> PidOf(std::string_view process) const;

 private:
  Stack(TemporaryFolder folder, FreePorts ports, std::vector<std::string> flags)
      : folder_(std::move(folder)), ports_(std::move(ports)), flags_(std::move(flags)) {}

  TemporaryFolder folder_;
  FreePorts ports_;
  std::vector<std::string> flags_;
  std::optional<Subprocess> supervisor_;
};

}  // namespace tundish::test
