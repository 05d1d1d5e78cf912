#include <absl/functional/overload.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <pqxx/pqxx>

#include "common/base/status.h"
#include "common/store/connection.h"

namespace tundish::store {
namespace {

template <typename Work>
absl::Status Caught(Work work) {
  const auto text = [](const std::exception& error) {
    return absl::StrCat("PostgreSQL: ", absl::StripAsciiWhitespace(error.what()));
  };
  try {
    return work();
  } catch (const pqxx::broken_connection& error) {
    return absl::UnavailableError(text(error));
  } catch (const pqxx::insufficient_resources& error) {
    return absl::ResourceExhaustedError(text(error));
  } catch (const std::exception& error) {
    return absl::InternalError(text(error));
  }
}

class PostgresRow : public Row {
 public:
  explicit PostgresRow(pqxx::row_ref row) : row_(row) {}

  bool IsNull(int column) const override { return row_[column].is_null(); }
  int64_t Int(int column) const override { return row_[column].as<int64_t>(0); }
  double Real(int column) const override { return row_[column].as<double>(0); }
  std::string_view Text(int column) const override { return row_[column].view(); }
  std::string Blob(int column) const override {
    if (IsNull(column)) return "";
    const auto bytes = row_[column].as<pqxx::bytes>();
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }

 private:
  pqxx::row_ref row_;
};

// A value as PostgreSQL reads it from text; nothing for NULL.
std::optional<std::string> AsText(const Value& value) {
  using Text = std::optional<std::string>;
  return std::visit(
      absl::Overload{[](std::monostate) -> Text { return std::nullopt; },
                     [](std::string_view text) -> Text { return std::string(text); },
                     [](Bytes bytes) -> Text { return pqxx::to_string(pqxx::binary_cast(bytes.data)); },
                     [](int64_t number) -> Text { return absl::StrCat(number); },
                     // libpqxx's own conversion does not link: GCC and Clang mangle its name differently.
                     [](double number) -> Text { return absl::StrFormat("%.17g", number); }},
      value);
}

class PostgresConnection : public Connection {
 public:
  PostgresConnection(const std::string& url, const std::string& schema)
      : connection_(url), session_(connection_) {
    const std::string name = connection_.quote_name(schema);
    // Writes take turns as they do on SQLite, so that code which is right on one engine is right on the
    // other.
    begin_write_ =
        absl::StrCat("BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext(",
                     connection_.quote(schema), "))");
    session_.exec(
        absl::StrCat("SET client_encoding = UTF8; SET client_min_messages = WARNING; "
                     "SET idle_in_transaction_session_timeout = '60s'; SET search_path = ",
                     name, "; SET application_name = ", name));
    if (session_.exec("SELECT current_schema()").one_field_ref().is_null()) {
      session_.exec(absl::StrCat(begin_write_, "; CREATE SCHEMA IF NOT EXISTS ", name, "; COMMIT"));
    }
  }

  absl::Status Begin(bool write) override {
    return Run(write ? begin_write_ : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  }
  absl::Status Commit() override { return Run("COMMIT"); }
  absl::Status Rollback() override { return Run("ROLLBACK"); }

  absl::Status RunScript(const std::string& sql) override {
    return Run(absl::StrReplaceAll(sql, {{"WITHOUT ROWID", ""}}));
  }

  absl::Status Query(std::string_view sql, Values parameters, RowReader read) override {
    return Guarded([&]() -> absl::Status {
      pqxx::params bound;
      for (const Value& value : parameters) {
        if (const auto* bytes = std::get_if<Bytes>(&value); bytes != nullptr && !bytes->data.empty()) {
          bound.append(pqxx::binary_cast(bytes->data));
        } else if (std::optional<std::string> text = AsText(value)) {
          // PostgreSQL would silently end the text there.
          if (absl::StrContains(*text, '\0')) return InvalidArgument("text cannot hold a NUL character");
          bound.append(*std::move(text));
        } else {
          bound.append();
        }
      }
      const pqxx::result result = session_.exec(pqxx::prepped{Prepared(sql)}, bound);
      for (const pqxx::row_ref row : result) RETURN_IF_ERROR(read(PostgresRow(row)));
      return absl::OkStatus();
    });
  }

  absl::Status InsertRows(const TableColumns& into, Values values) override {
    return Guarded([&] {
      auto stream = pqxx::stream_to::raw_table(session_, into.table, into.columns);
      std::vector<std::optional<std::string>> row(into.width());
      for (; !values.empty(); values.remove_prefix(row.size())) {
        std::ranges::transform(values.first(row.size()), row.begin(), AsText);
        stream.write_row(row);
      }
      stream.complete();
      return absl::OkStatus();
    });
  }

 private:
  template <typename Work>
  absl::Status Guarded(Work work) {
    const absl::Status status = Caught(work);
    // A server that is shutting down reports it as an SQL error.
    return status.ok() || connection_.is_open() ? status : absl::UnavailableError(status.message());
  }

  absl::Status Run(const std::string& sql) {
    return Guarded([&] {
      session_.exec(sql);
      return absl::OkStatus();
    });
  }

  const std::string& Prepared(std::string_view sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
    const std::string name = absl::StrCat("s", statements_.size());
    connection_.prepare(name, std::string(sql));
    return statements_[sql] = name;
  }

  pqxx::connection connection_;
  // Transactions are begun by hand, to take the write lock in the same round trip.
  pqxx::nontransaction session_;
  std::string begin_write_;
  absl::flat_hash_map<std::string, std::string> statements_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> ConnectToPostgres(const std::string& url,
                                                              const std::string& schema) {
  std::unique_ptr<Connection> connection;
  const absl::Status status = Caught([&] {
    connection = std::make_unique<PostgresConnection>(url, schema);
    return absl::OkStatus();
  });
  // What libpq says of a URL that does not parse quotes it, password and all.
  if (absl::StrContains(status.message(), "connection string")) {
    return InvalidArgument(
        "the database URL does not parse; write postgresql://USER:PASSWORD@HOST:PORT/NAME, with any special "
        "character in the password percent-encoded");
  }
  RETURN_IF_ERROR(status);
  return connection;
}

}  // namespace tundish::store
