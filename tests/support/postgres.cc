#include "tests/support/postgres.h"

#include <absl/strings/match.h>
#include <unistd.h>

#include "common/base/crypto.h"
#include "common/base/status.h"
#include "tests/support/paths.h"

namespace tundish::test {

namespace {

namespace fs = std::filesystem;

// A folder with `data` and `password`. initdb takes longer than most tests do, so they copy what the first
// made.
absl::StatusOr<fs::path> EmptyCluster(absl::FunctionRef<absl::Status(std::vector<std::string>)> run) {
  const char* const toolchain = std::getenv("TUNDISH_TOOLCHAIN");
  fs::path kept =
      SourcePath("build/postgres") / fs::path(toolchain == nullptr ? "own" : toolchain).filename();
  RETURN_IF_ERROR(MakePrivateFolder(kept));
  ASSIGN_OR_RETURN(const FileLock lock, FileLock::Take(kept / "lock", absl::Minutes(2)));
  if (fs::exists(kept / "data")) return kept;
  fs::remove_all(kept / "new");
  RETURN_IF_ERROR(WritePrivateFile(kept / "password", RandomHex(16)));
  RETURN_IF_ERROR(run({"initdb", "-D", kept / "new", "--no-sync", "-U", "tundish", "-A", "scram-sha-256",
                       "--pwfile", kept / "password", "-E", "UTF8", "--locale=C"}));
  fs::rename(kept / "new", kept / "data");
  return kept;
}

}  // namespace

absl::StatusOr<Subprocess> Postgres::Run(std::vector<std::string> arguments) const {
  // PostgreSQL does not run as root. In a user namespace it is another user, with no rights outside it.
  if (geteuid() == 0)
    arguments.insert(arguments.begin(), {"unshare", "--map-user=65534", "--map-group=65534"});
  const std::filesystem::path log = folder_.path() / "log";
  return Subprocess::Start(
      {.arguments = std::move(arguments), .output = log, .errors = log, .orphan_signal = SIGQUIT});
}

absl::Status Postgres::Failure() const {
  return absl::InternalError("PostgreSQL failed:\n" + ReadFile(folder_.path() / "log").value_or(""));
}

absl::StatusOr<std::unique_ptr<Postgres>> Postgres::Start() {
  ASSIGN_OR_RETURN(TemporaryFolder folder, TemporaryFolder::Make());
  ASSIGN_OR_RETURN(FreePorts ports, FreePorts::Reserve());
  std::unique_ptr<Postgres> postgres(new Postgres(std::move(folder), std::move(ports)));
  const auto run = [&](std::vector<std::string> arguments) -> absl::Status {
    ASSIGN_OR_RETURN(Subprocess program, postgres->Run(std::move(arguments)));
    return program.Wait(absl::Minutes(2)) == 0 ? absl::OkStatus() : postgres->Failure();
  };
  ASSIGN_OR_RETURN(const fs::path empty, EmptyCluster(run));
  fs::copy(empty / "data", postgres->folder_.path() / "data", fs::copy_options::recursive);
  ASSIGN_OR_RETURN(postgres->password_, ReadFile(empty / "password"));
  RETURN_IF_ERROR(postgres->Restart());
  return postgres;
}

std::string Postgres::url() const {
  return absl::StrCat("postgresql://tundish:", password_, "@127.0.0.1:", ports_.first, "/postgres");
}

absl::Status Postgres::Execute(const std::string& sql) const {
  ASSIGN_OR_RETURN(Subprocess psql, Run({"psql", "--no-psqlrc", "--command", sql, url()}));
  return psql.Wait(absl::Minutes(1)) == 0 ? absl::OkStatus() : Failure();
}

void Postgres::Stop() {
  if (server_) server_->Stop(SIGINT, absl::Seconds(20));
  server_.reset();
}

absl::Status Postgres::Restart() {
  Stop();
  const std::filesystem::path data = folder_.path() / "data";
  ASSIGN_OR_RETURN(Subprocess server, Run({"postgres", "-D", data, "-h", "127.0.0.1", "-p",
                                           absl::StrCat(ports_.first), "-k", ""}));
  server_.emplace(std::move(server));
  while (!absl::StrContains(ReadFile(data / "postmaster.pid").value_or(""), "\nready")) {
    if (server_->Wait(absl::Milliseconds(10))) return Failure();
  }
  return absl::OkStatus();
}

}  // namespace tundish::test
