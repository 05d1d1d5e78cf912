#include "common/store/database.h"

#include "common/base/files.h"
#include "common/base/status.h"
#include "common/store/connection.h"

namespace tundish::store {
namespace {

constexpr size_t kMaxIdleConnections = 8;

constexpr std::string_view kMigrations[] = {R"sql(
  CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
  CREATE TABLE requests (
    caller TEXT NOT NULL, request_id TEXT NOT NULL, method TEXT NOT NULL, time_ms BIGINT NOT NULL,
    request_sha256 TEXT NOT NULL, response BYTEA NOT NULL, PRIMARY KEY (caller, request_id));
  CREATE INDEX requests_by_time ON requests (time_ms, caller, request_id);
  CREATE TABLE drafts (
    batch BIGINT PRIMARY KEY, table_names TEXT NOT NULL, touched_ms BIGINT NOT NULL);
  CREATE TABLE blob_chunks (
    batch BIGINT NOT NULL, position BIGINT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (batch, position));
)sql"};

}  // namespace

absl::Status Row::Parse(int column, google::protobuf::MessageLite& message) const {
  if (message.ParseFromString(Blob(column))) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("a stored ", message.GetTypeName(), " is damaged"));
}

absl::Status Transaction::Execute(std::string_view sql, Values parameters) {
  return Query(sql, parameters, [](const Row&) { return absl::OkStatus(); });
}

absl::StatusOr<std::optional<int64_t>> Transaction::QueryInt(std::string_view sql, Values parameters) {
  std::optional<int64_t> value;
  RETURN_IF_ERROR(Query(sql, parameters, [&](const Row& row) {
    if (!value && !row.IsNull(0)) value = row.Int(0);
    return absl::OkStatus();
  }));
  return value;
}

absl::StatusOr<std::vector<std::string>> Transaction::QueryTexts(std::string_view sql, Values parameters) {
  std::vector<std::string> texts;
  RETURN_IF_ERROR(Query(sql, parameters, [&](const Row& row) {
    texts.emplace_back(row.Text(0));
    return absl::OkStatus();
  }));
  return texts;
}

absl::StatusOr<int64_t> Transaction::NextId(std::string_view counter) {
  ASSIGN_OR_RETURN(const auto id, QueryInt("INSERT INTO counters VALUES ($1, 1) ON CONFLICT (name) "
                                           "DO UPDATE SET value = counters.value + 1 RETURNING value",
                                           {counter}));
  return *id;
}

Database::Database(Connector connect) : connect_(std::move(connect)) {}
Database::~Database() = default;

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::string& location,
                                                         const std::string& service) {
  Connector connect;
  if (IsPostgres(location)) {
    connect = [=] { return ConnectToPostgres(location, SchemaOf(service)); };
  } else if (location.empty() || location.find("://") != std::string::npos) {
    return InvalidArgument("the database must be a folder or a postgresql:// URL");
  } else {
    RETURN_IF_ERROR(MakePrivateFolder(location));
    connect = [=] { return ConnectToSqlite(FileOf(location, service)); };
  }
  std::unique_ptr<Database> database(new Database(std::move(connect)));
  RETURN_IF_ERROR(database->Migrate("store", kMigrations));
  return database;
}

absl::StatusOr<std::unique_ptr<Connection>> Database::Begin(bool write) {
  // An idle connection may have outlived its server, so one that fails is dropped and the next is tried.
  while (true) {
    std::unique_ptr<Connection> connection;
    if (const std::lock_guard lock(idle_mutex_); !idle_.empty()) {
      connection = std::move(idle_.back());
      idle_.pop_back();
    }
    const bool fresh = connection == nullptr;
    if (fresh) {
      ASSIGN_OR_RETURN(connection, connect_());
    }
    absl::Status begun = connection->Begin(write);
    if (begun.ok()) return connection;
    if (fresh || !absl::IsUnavailable(begun)) return begun;
  }
}

absl::Status Database::Run(bool write, absl::FunctionRef<absl::Status(Connection&)> work) {
  std::unique_lock writing(write_mutex_, std::defer_lock);
  if (write) writing.lock();
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> connection, Begin(write));
  absl::Status status = work(*connection);
  if (status.ok()) status = connection->Commit();
  if (status.ok() || connection->Rollback().ok()) {
    const std::lock_guard lock(idle_mutex_);
    if (idle_.size() < kMaxIdleConnections) idle_.push_back(std::move(connection));
  }
  return status;
}

absl::Status Database::Read(Work work) {
  return Run(false, [&](Connection& connection) { return work(connection); });
}

absl::Status Database::Write(Work work) {
  return Run(true, [&](Connection& connection) { return work(connection); });
}

absl::Status Database::Migrate(std::string_view module, absl::Span<const std::string_view> scripts) {
  return Run(true, [&](Connection& connection) -> absl::Status {
    RETURN_IF_ERROR(connection.RunScript(
        "CREATE TABLE IF NOT EXISTS schema_versions (module TEXT PRIMARY KEY, version BIGINT NOT NULL)"));
    ASSIGN_OR_RETURN(const auto stored,
                     connection.QueryInt("SELECT version FROM schema_versions WHERE module = $1", {module}));
    const int64_t version = stored.value_or(0);
    const int64_t latest = scripts.size();
    if (version == latest) return absl::OkStatus();
    if (version > latest) {
      return FailedPrecondition("the store's ", module, " tables have version ", version,
                                ", and this Tundish knows versions up to ", latest,
                                "; run the newer Tundish that wrote them");
    }
    for (const std::string_view script : scripts.subspan(version)) {
      RETURN_IF_ERROR(connection.RunScript(std::string(script)));
    }
    return connection.Execute(
        "INSERT INTO schema_versions VALUES ($1, $2) ON CONFLICT (module) DO UPDATE SET version = $2",
        {module, latest});
  });
}

}  // namespace tundish::store
