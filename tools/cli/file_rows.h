// Sending a file's rows to a predict call, in parts.
#pragma once

#include "common/table/header.h"
#include "tools/cli/context.h"

namespace tundish::cli {

// A file with its header taken off, so that each part of it can be sent alone.
struct FileRows {
  static absl::StatusOr<FileRows> Read(const Context& context, const std::string& file);

  int count() const { return table.rows() - header.first_data_row; }
  // Data rows from `begin`, at most `most` of them. Returns the one after the last.
  int Fill(common::v1::Table& part, int begin, int most) const;
  // `row` is the value of --row.
  absl::Status FillOne(common::v1::Table& part, int row) const;

  Table table;
  Header header;
};

// Of a table of answers, whose first column is the input's row: the inputs that have something in `column`.
int RowsWith(const Table& answers, std::string_view column);

// In the chosen format. A terminal does not get empty columns.
absl::Status PrintAnswers(const Context& context, const Table& answers);

// Calls for `most` rows at a time. The request has `table` and `rows_before`, and the response
// `model_version` and `table`. The responses are joined in `all`, and their tables in the result.
template <typename Request, typename Response>
absl::StatusOr<Table> CallInParts(const Context& context, std::string_view process, const FileRows& rows,
                                  int most, Request& request, Response& all) {
  ASSIGN_OR_RETURN(const client::Client client, context.Connect(process));
  Table table;
  for (int row = 0; row < rows.count();) {
    request.set_rows_before(row);
    row = rows.Fill(*request.mutable_table(), row, most);
    Response part;
    RETURN_IF_ERROR(client.Call(request, part));
    if (all.model_version() != 0 && all.model_version() != part.model_version()) {
      return absl::AbortedError(
          "another version of the model went live in the middle of the file; run the command again");
    }
    RETURN_IF_ERROR(table.Append(part.table()));
    part.clear_table();
    all.MergeFrom(part);
  }
  return table;
}

}  // namespace tundish::cli
