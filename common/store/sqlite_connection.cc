#include <SQLiteCpp/SQLiteCpp.h>
#include <absl/cleanup/cleanup.h>
#include <absl/container/node_hash_map.h>
#include <absl/functional/overload.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <sqlite3.h>

#include "common/base/status.h"
#include "common/store/connection.h"

namespace tundish::store {
namespace {

constexpr int kBusyTimeoutMs = 30'000;
// Running a statement costs more than one of its rows does.
constexpr int kRowsPerInsert = 64;

absl::Status Failure(int code, std::string_view message) {
  const std::string text = absl::StrCat("SQLite: ", message);
  switch (code & 0xFF) {
    case SQLITE_BUSY:
      return absl::UnavailableError(text);
    case SQLITE_FULL:
      return absl::ResourceExhaustedError(text);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return absl::DataLossError(text);
    default:
      return absl::InternalError(text);
  }
}

// SQLiteCpp's Statement copies text in and out, and counts references for each cell; this one does neither.
class Statement : public Row {
 public:
  explicit Statement(sqlite3_stmt* handle) : handle_(handle, sqlite3_finalize) {}

  bool IsNull(int column) const override { return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL; }
  int64_t Int(int column) const override { return sqlite3_column_int64(handle_.get(), column); }
  double Real(int column) const override { return sqlite3_column_double(handle_.get(), column); }
  std::string Blob(int column) const override { return std::string(Text(column)); }
  std::string_view Text(int column) const override {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
    return {data, static_cast<size_t>(sqlite3_column_bytes(handle_.get(), column))};
  }

  absl::Status Run(Values parameters, Transaction::RowReader read) {
    const absl::Cleanup reset = [this] { sqlite3_reset(handle_.get()); };
    for (int i = 0; i < parameters.size(); ++i) {
      if (const int code = Bind(i + 1, parameters[i]); code != SQLITE_OK)
        return Failure(code, sqlite3_errstr(code));
    }
    int code = 0;
    while ((code = sqlite3_step(handle_.get())) == SQLITE_ROW) RETURN_IF_ERROR(read(*this));
    return code == SQLITE_DONE ? absl::OkStatus()
                               : Failure(code, sqlite3_errmsg(sqlite3_db_handle(handle_.get())));
  }

 private:
  int Bind(int index, const Value& value) {
    sqlite3_stmt* const handle = handle_.get();
    // A null pointer would bind NULL.
    const auto start = [](std::string_view text) { return text.empty() ? "" : text.data(); };
    return std::visit(
        absl::Overload{[&](std::monostate) { return sqlite3_bind_null(handle, index); },
                       [&](int64_t number) { return sqlite3_bind_int64(handle, index, number); },
                       [&](double number) { return sqlite3_bind_double(handle, index, number); },
                       [&](std::string_view text) {
                         return sqlite3_bind_text(handle, index, start(text), text.size(), SQLITE_STATIC);
                       },
                       [&](Bytes bytes) {
                         return sqlite3_bind_blob(handle, index, start(bytes.data), bytes.data.size(),
                                                  SQLITE_STATIC);
                       }},
        value);
  }

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

class SqliteConnection : public Connection {
 public:
  explicit SqliteConnection(const std::string& path)
      : database_(path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE | SQLite::OPEN_NOMUTEX, kBusyTimeoutMs) {
    // A log of up to 64 MiB spares a large write from being copied into the database between its chunks.
    database_.exec(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 16384; "
        "PRAGMA journal_size_limit = 67108864");
  }

  absl::Status Begin(bool write) override { return Execute(write ? "BEGIN IMMEDIATE" : "BEGIN"); }
  absl::Status Commit() override { return Execute("COMMIT"); }
  absl::Status Rollback() override { return Execute("ROLLBACK"); }

  absl::Status RunScript(const std::string& sql) override {
    const int code = database_.tryExec(sql);
    return code == SQLITE_OK ? absl::OkStatus() : Failure(code, database_.getErrorMsg());
  }

  absl::Status Query(std::string_view sql, Values parameters, RowReader read) override {
    auto found = statements_.find(sql);
    if (found == statements_.end()) {
      // SQLite numbers $2 by where it first appears, but ?2 by its digits.
      const std::string numbered = absl::StrReplaceAll(sql, {{"$", "?"}});
      sqlite3_stmt* handle = nullptr;
      const int code = sqlite3_prepare_v2(database_.getHandle(), numbered.c_str(), -1, &handle, nullptr);
      if (code != SQLITE_OK) return Failure(code, database_.getErrorMsg());
      found = statements_.try_emplace(sql, handle).first;
    }
    return found->second.Run(parameters, read);
  }

  absl::Status InsertRows(const TableColumns& into, Values values) override {
    const std::string row =
        absl::StrCat("(", absl::StrJoin(std::vector<std::string>(into.width(), "?"), ","), ")");
    for (const int rows : {kRowsPerInsert, 1}) {
      // OR ROLLBACK spares SQLite a journal for each statement; any failure ends the transaction anyway.
      const std::string sql =
          absl::StrCat("INSERT OR ROLLBACK INTO ", into.table, " (", into.columns, ") VALUES ",
                       absl::StrJoin(std::vector<std::string>(rows, row), ","));
      for (const size_t step = rows * into.width(); values.size() >= step; values.remove_prefix(step)) {
        RETURN_IF_ERROR(Execute(sql, values.first(step)));
      }
    }
    return absl::OkStatus();
  }

 private:
  SQLite::Database database_;
  absl::node_hash_map<std::string, Statement> statements_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> ConnectToSqlite(const std::string& path) {
  try {
    return std::make_unique<SqliteConnection>(path);
  } catch (const SQLite::Exception& error) {
    return WithContext(Failure(error.getErrorCode(), error.what()), path);
  }
}

}  // namespace tundish::store
