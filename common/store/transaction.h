// SQL that runs on both SQLite and PostgreSQL. Parameters are $1, $2…; column types are BIGINT, TEXT,
// DOUBLE PRECISION and BYTEA.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>
#include <absl/types/span.h>
#include <google/protobuf/message_lite.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tundish::store {

struct Bytes {
  std::string_view data;
};

// A parameter. It does not own its text or bytes. std::monostate is NULL.
using Value = std::variant<std::monostate, int64_t, double, std::string_view, Bytes>;
using Values = absl::Span<const Value>;

// One row of a result, valid during the callback that receives it.
class Row {
 public:
  virtual ~Row() = default;
  virtual bool IsNull(int column) const = 0;
  virtual int64_t Int(int column) const = 0;
  virtual double Real(int column) const = 0;
  virtual std::string_view Text(int column) const = 0;
  virtual std::string Blob(int column) const = 0;

  // Reads a serialised message; DATA_LOSS if it is damaged.
  absl::Status Parse(int column, google::protobuf::MessageLite& message) const;
};

// Where rows go in bulk.
struct TableColumns {
  std::string_view table;
  // Separated by commas.
  std::string_view columns;

  int width() const { return 1 + std::ranges::count(columns, ','); }
};

// Belongs to the thread in the Database::Read or Write that gave it.
class Transaction {
 public:
  using RowReader = absl::FunctionRef<absl::Status(const Row&)>;

  virtual ~Transaction() = default;

  // Stops at the first row for which `read` fails. `read` must not run the same SQL.
  virtual absl::Status Query(std::string_view sql, Values parameters, RowReader read) = 0;

  // `values` holds whole rows, one after another.
  virtual absl::Status InsertRows(const TableColumns& into, Values values) = 0;

  absl::Status Execute(std::string_view sql, Values parameters = {});

  // The first column of the first row; nothing if there is no row or it is NULL.
  absl::StatusOr<std::optional<int64_t>> QueryInt(std::string_view sql, Values parameters = {});

  // The first column of every row.
  absl::StatusOr<std::vector<std::string>> QueryTexts(std::string_view sql, Values parameters = {});

  // The next number of a counter, from 1. No number is given twice. For writes only.
  absl::StatusOr<int64_t> NextId(std::string_view counter);
};

}  // namespace tundish::store
