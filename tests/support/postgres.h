#pragma once

#include <memory>
#include <optional>
#include <string>

#include "common/base/files.h"
#include "common/base/subprocess.h"
#include "tests/support/free_port.h"

namespace tundish::test {

// The PostgreSQL on the PATH, with an empty database, on a loopback port, for as long as this exists.
class Postgres {
 public:
  static absl::StatusOr<std::unique_ptr<Postgres>> Start();
  ~Postgres() { Stop(); }

  std::string url() const;

  // One statement, outside any transaction.
  absl::Status Execute(const std::string& sql) const;

  void Stop();
  absl::Status Restart();

 private:
  Postgres(TemporaryFolder folder, FreePorts ports) : folder_(std::move(folder)), ports_(std::move(ports)) {}
  absl::StatusOr<Subprocess> Run(std::vector<std::string> arguments) const;
  absl::Status Failure() const;

  TemporaryFolder folder_;
  FreePorts ports_;
  // Other users of the machine can reach the port.
  std::string password_;
  std::optional<Subprocess> server_;
};

}  // namespace tundish::test
