// backup, restore and copy.
#include <absl/crc/crc32c.h>

#include <fstream>
#include <sstream>

#include "common/base/files.h"
#include "common/base/services.h"
#include "common/store/archive.h"
#include "tools/cli/operations/commands.h"

namespace tundish::cli {
namespace {

namespace fs = std::filesystem;

// It is written last. Then comes a line for each store: its service, its file and the file's checksum.
constexpr std::string_view kManifest = "backup.txt";
constexpr std::string_view kFirstLine = "Tundish backup, format 1";

struct Arguments {
  std::string folder;
  std::string database;
  std::string target;
  bool replace = false;
};

struct Archived {
  std::string service;
  fs::path file;
};

absl::StatusOr<std::string> Checksum(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string block(1 << 20, '\0');
  absl::crc32c_t sum{};
  while (in.read(block.data(), block.size()) || in.gcount() > 0)
    sum = absl::ExtendCrc32c(sum, {block.data(), static_cast<size_t>(in.gcount())});
  if (!in.eof()) return absl::DataLossError(absl::StrCat("cannot read ", file.string()));
  return absl::StrCat(sum);
}

absl::StatusOr<std::string> LocationOf(const Context& context, const Arguments& given) {
  if (context.is_remote() && given.database.empty())
    return InvalidArgument("run this where the stores are, and name them with --database");
  return context.local_stack().Database(given.database);
}

// `graph` goes last, so that it has every revision that another store names.
absl::StatusOr<std::vector<Archived>> BackUpAll(const std::string& location, const fs::path& folder) {
  std::vector<Archived> all;
  for (const std::string_view process : kProcesses | std::views::drop(1) | std::views::reverse) {
    const std::string service(process);
    ASSIGN_OR_RETURN(const bool there, store::HasStore(location, service));
    if (!there) continue;
    ASSIGN_OR_RETURN(const fs::path file, store::BackUp(location, service, folder));
    all.push_back({service, file});
  }
  if (all.empty()) return absl::NotFoundError("there is no store; name the stack with --data or --database");
  return all;
}

// Changes nothing unless every store can be restored.
absl::Status RestoreAll(std::span<const Archived> all, const std::string& location, bool replace) {
  for (const auto& [service, file] : all) {
    RETURN_IF_ERROR(store::CheckRestorable(file, location, service));
    ASSIGN_OR_RETURN(const bool there, store::HasStore(location, service));
    if (there && !replace)
      return absl::AlreadyExistsError(
          absl::StrCat(service, " has a store there already; --replace erases it"));
  }
  for (const auto& [service, file] : all)
    RETURN_IF_ERROR(
        WithContext(store::Restore(file, location, service), absl::StrCat("restoring ", service)));
  return absl::OkStatus();
}

absl::Status PrintStores(const Context& context, std::span<const Archived> all) {
  Sheet sheet({"service", "megabytes"});
  for (const auto& [service, file] : all) sheet.Add({service, fs::file_size(file) / 1e6});
  return context.Print(sheet);
}

absl::Status RunBackup(Context& context, Arguments& given) {
  ASSIGN_OR_RETURN(const std::string location, LocationOf(context, given));
  const fs::path folder = given.folder;
  if (fs::exists(folder) && !fs::is_empty(folder))
    return absl::AlreadyExistsError(absl::StrCat(given.folder, " is not empty; name a new folder"));
  RETURN_IF_ERROR(MakePrivateFolder(folder));
  ASSIGN_OR_RETURN(const std::vector<Archived> all, BackUpAll(location, folder));
  std::string manifest = absl::StrCat(kFirstLine, "\n");
  for (const auto& [service, file] : all) {
    ASSIGN_OR_RETURN(const std::string checksum, Checksum(file));
    absl::StrAppend(&manifest, service, " ", file.filename().string(), " ", checksum, "\n");
  }
  RETURN_IF_ERROR(WritePrivateFile(folder / kManifest, manifest));
  return PrintStores(context, all);
}

absl::Status RunRestore(Context& context, Arguments& given) {
  ASSIGN_OR_RETURN(const std::string location, LocationOf(context, given));
  const fs::path folder = given.folder;
  std::istringstream manifest(ReadFile(folder / kManifest).value_or(""));
  if (std::string first; !std::getline(manifest, first) || first != kFirstLine)
    return InvalidArgument(given.folder, first.empty() ? " is no whole backup: it lacks backup.txt"
                                                       : " is a backup of a newer Tundish");
  std::vector<Archived> all;
  for (std::string service, name, checksum; manifest >> service >> name >> checksum;) {
    const fs::path file = folder / fs::path(name).filename();
    if (std::ranges::count(kProcesses, service) == 0 || Checksum(file).value_or("") != checksum)
      return absl::DataLossError(
          absl::StrCat(file.string(), " is missing or damaged, so nothing was restored"));
    all.push_back({service, file});
  }
  RETURN_IF_ERROR(RestoreAll(all, location, given.replace));
  if (!context.is_remote() && !given.database.empty()) Tell("Start the stack with the same --database.");
  return PrintStores(context, all);
}

absl::Status RunCopy(Context& context, Arguments& given) {
  ASSIGN_OR_RETURN(const std::string location, LocationOf(context, given));
  if (location.find("://") != std::string::npos)
    return InvalidArgument("the stack is on PostgreSQL already; name its SQLite folder with --database");
  std::vector<Archived> all;
  for (const std::string_view process : kProcesses) {
    const Archived own = {std::string(process), fs::path(location) / absl::StrCat(process, ".sqlite")};
    if (!fs::exists(own.file)) continue;
    // What a running service wrote after its copy would be lost.
    RETURN_IF_ERROR(store::CheckRestorable(own.file, location, own.service));
    all.push_back(own);
  }
  if (all.empty()) return absl::NotFoundError(absl::StrCat(location, " has no store"));
  RETURN_IF_ERROR(RestoreAll(all, given.target, given.replace));
  Tell("Start the stack with that URL as its --database. The SQLite files are unchanged.");
  return PrintStores(context, all);
}

}  // namespace

void AddBackupCommands(CLI::App& app, Context& context) {
  const auto backup =
      context.AddCommand(app, "backup", "Copy every store into a folder, while the stack runs", RunBackup);
  const auto restore = context.AddCommand(app, "restore", "Put a backup into a stopped stack", RunRestore);
  const auto copy = context.AddCommand(app, "copy", "Copy a stopped SQLite stack into PostgreSQL", RunCopy);
  for (const auto& command : {backup, restore})
    command.app.add_option("FOLDER", command.values.folder, "The backup")->required();
  copy.app.add_option("--to", copy.values.target, "A postgresql:// URL")
      ->envname("TUNDISH_COPY_TO")
      ->required();
  for (const auto& command : {backup, restore, copy})
    command.app
        .add_option("--database", command.values.database,
                    "The stores: a folder or a postgresql:// URL [the local stack's]")
        ->envname("TUNDISH_DATABASE");
  for (const auto& command : {restore, copy})
    command.app.add_flag("--replace", command.values.replace, "Erase the stores that are there");
}

}  // namespace tundish::cli
