#include "common/store/archive.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <libpq-fe.h>
#include <sqlite3.h>

#include <deque>

#include "common/base/files.h"
#include "common/base/status.h"
#include "common/base/subprocess.h"
#include "common/base/text.h"
#include "common/store/connection.h"

namespace tundish::store {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBytesAtOnce = 8 << 20;

template <typename Work>
absl::Status OnSqlite(const fs::path& file, Work work) {
  try {
    return work();
  } catch (const SQLite::Exception& error) {
    return FailedPrecondition(file.string(), ": ", error.what());
  }
}

// Fails at once while any other process has it open.
SQLite::Database OpenAlone(const fs::path& file) {
  SQLite::Database database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  database.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
  return database;
}

absl::Status CopySqlite(const fs::path& from, const fs::path& to) {
  RETURN_IF_ERROR(MakePrivateFolder(to.parent_path()));
  if (!fs::exists(to)) RETURN_IF_ERROR(WritePrivateFile(to, ""));
  return OnSqlite(from, [&] {
    SQLite::Database source(from.string(), SQLite::OPEN_READONLY, /*aBusyTimeoutMs=*/30'000),
        target = OpenAlone(to);
    // In one step, which reads one view and lets writers go on.
    if (SQLite::Backup(target, source).executeStep() != SQLITE_DONE)
      return absl::UnavailableError(absl::StrCat(from.string(), " is locked"));
    // A file with a write-ahead log cannot be read from read-only media. Its service turns the log on again.
    target.exec("PRAGMA journal_mode = DELETE");
    return absl::OkStatus();
  });
}

// The URL's parts go in the environment, where other users cannot see its password.
absl::Status RunPostgresTool(const std::string& url, std::vector<std::string> arguments) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parts(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (parts == nullptr) return InvalidArgument("the database URL does not parse");
  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Make());
  SubprocessOptions options{.arguments = std::move(arguments), .errors = folder.path() / "errors"};
  for (const PQconninfoOption* part = parts.get(); part->keyword != nullptr; ++part) {
    if (part->val != nullptr && part->envvar != nullptr)
      options.environment.push_back(absl::StrCat(part->envvar, "=", part->val));
  }
  options.arguments.insert(options.arguments.end(),
                           {"--dbname=postgresql://", "--no-password", "--no-owner", "--no-privileges"});
  // A package brings its own.
  if (const fs::path own = fs::read_symlink("/proc/self/exe").parent_path() / options.arguments[0];
      fs::exists(own))
    options.executable = own;
  ASSIGN_OR_RETURN(Subprocess tool, Subprocess::Start(options));
  if (tool.Wait(absl::InfiniteDuration()) == 0) return absl::OkStatus();
  return FailedPrecondition(options.arguments[0],
                            " failed: ", Trimmed(ReadFile(options.errors).value_or("")));
}

absl::Status CopyRows(SQLite::Database& source, const std::string& table, Connection& target) {
  SQLite::Statement rows(source, "SELECT * FROM " + table);
  std::vector<std::string> names;
  std::vector<bool> is_bytes;
  for (int i = 0; i < rows.getColumnCount(); ++i) {
    names.emplace_back(rows.getColumnName(i));
    is_bytes.push_back(std::string_view(rows.getColumnDeclaredType(i)) == "BYTEA");
  }
  const std::string columns = absl::StrJoin(names, ", ");
  for (bool more = true; more;) {
    std::deque<std::string> texts;
    std::vector<Value> values;
    for (size_t bytes = 0; bytes < kBytesAtOnce && (more = rows.executeStep());) {
      for (int i = 0; i < names.size(); ++i, bytes += sizeof(Value)) {
        const SQLite::Column cell = rows.getColumn(i);
        if (cell.isNull() || cell.isInteger() || cell.isFloat()) {
          values.push_back(cell.isNull()      ? Value()
                           : cell.isInteger() ? Value(cell.getInt64())
                                              : Value(cell.getDouble()));
          continue;
        }
        const std::string_view text = texts.emplace_back(cell.getString());
        values.push_back(is_bytes[i] ? Value(Bytes{text}) : Value(text));
        bytes += text.size();
      }
    }
    RETURN_IF_ERROR(target.InsertRows({table, columns}, values));
  }
  return absl::OkStatus();
}

// SQLite keeps the statements that made its tables, and they were written for both engines.
absl::Status CopyIntoPostgres(const fs::path& file, const std::string& url, const std::string& schema) {
  ASSIGN_OR_RETURN(const auto target, ConnectToPostgres(url, schema));
  RETURN_IF_ERROR(target->Begin(/*write=*/true));
  RETURN_IF_ERROR(
      target->RunScript(absl::StrCat("DROP SCHEMA ", schema, " CASCADE; CREATE SCHEMA ", schema)));
  return OnSqlite(file, [&]() -> absl::Status {
    SQLite::Database source(file.string(), SQLite::OPEN_READONLY);
    source.exec("BEGIN");
    SQLite::Statement parts(source,
                            "SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT "
                            "LIKE 'sqlite%' ORDER BY type = 'index', rowid");
    while (parts.executeStep()) {
      RETURN_IF_ERROR(target->RunScript(parts.getColumn(2).getString()));
      if (parts.getColumn(0).getString() == "table")
        RETURN_IF_ERROR(CopyRows(source, parts.getColumn(1).getString(), *target));
    }
    RETURN_IF_ERROR(target->Commit());
    return absl::OkStatus();
  });
}

absl::StatusOr<bool> FindsInPostgres(const std::string& url, const std::string& service,
                                     std::string_view sql) {
  // In the default schema, so that looking makes none.
  ASSIGN_OR_RETURN(const auto connection, ConnectToPostgres(url, "public"));
  ASSIGN_OR_RETURN(const auto count, connection->QueryInt(sql, {SchemaOf(service)}));
  return count > 0;
}

}  // namespace

absl::StatusOr<bool> HasStore(const std::string& location, const std::string& service) {
  if (!IsPostgres(location)) return fs::exists(FileOf(location, service));
  return FindsInPostgres(location, service, "SELECT COUNT(*) FROM pg_tables WHERE schemaname = $1");
}

absl::StatusOr<fs::path> BackUp(const std::string& location, const std::string& service,
                                const fs::path& folder) {
  if (!IsPostgres(location)) {
    RETURN_IF_ERROR(CopySqlite(FileOf(location, service), FileOf(folder, service)));
    return FileOf(folder, service);
  }
  fs::path file = folder / (service + ".dump");
  RETURN_IF_ERROR(WritePrivateFile(file, ""));
  RETURN_IF_ERROR(RunPostgresTool(location, {"pg_dump", "--format=custom", "--compress=1",
                                             "--schema=" + SchemaOf(service), "--file=" + file.string()}));
  return file;
}

absl::Status CheckRestorable(const fs::path& file, const std::string& location, const std::string& service) {
  absl::Status in_use = FailedPrecondition("the store of ", service, " is in use; stop the stack first");
  if (IsPostgres(location)) {
    ASSIGN_OR_RETURN(const bool used, FindsInPostgres(location, service,
                                                      "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = "
                                                      "current_database() AND application_name = $1"));
    return used ? in_use : absl::OkStatus();
  }
  if (file.extension() != ".sqlite")
    return InvalidArgument(file.string(), " is from PostgreSQL; name a postgresql:// URL with --database");
  const fs::path own = FileOf(location, service);
  if (!fs::exists(own)) return absl::OkStatus();
  const absl::Status opened = OnSqlite(own, [&] { return OpenAlone(own), absl::OkStatus(); });
  if (opened.ok() || opened.message().ends_with("locked")) return opened.ok() ? opened : in_use;
  return FailedPrecondition(opened.message(), "; move it away first");
}

absl::Status Restore(const fs::path& file, const std::string& location, const std::string& service) {
  if (!IsPostgres(location)) return CopySqlite(file, FileOf(location, service));
  if (file.extension() == ".sqlite") return CopyIntoPostgres(file, location, SchemaOf(service));
  return RunPostgresTool(location,
                         {"pg_restore", "--clean", "--if-exists", "--single-transaction", file.string()});
}

}  // namespace tundish::store
