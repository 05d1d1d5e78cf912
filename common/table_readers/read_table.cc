#include "common/table_readers/read_table.h"

#include "common/base/files.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table_readers/formats.h"

namespace tundish::table_readers {
namespace {

constexpr std::string_view kGzipMark = "\x1F\x8B";

absl::StatusOr<Table> ReadByContent(std::string_view name, std::string_view bytes,
                                    const ReadOptions& options) {
  RETURN_IF_ERROR(CheckTableSize(0, 0, bytes.size()));
  std::string unzipped;
  if (bytes.starts_with(kGzipMark)) {
    ASSIGN_OR_RETURN(unzipped, Gunzip(bytes));
    bytes = unzipped;
  }
  if (bytes.starts_with("PK\x03\x04")) return ReadXlsx(name, bytes, options.sheet);
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) return ReadXls(name, bytes, options.sheet);
  if (bytes.starts_with("PAR1\x15")) return ReadParquet(name, bytes);
  ASSIGN_OR_RETURN(std::string text, DecodeText(bytes, options.encoding));
  return ReadDelimited(name, std::move(text), options.delimiter);
}

}  // namespace

absl::StatusOr<Table> ChooseSheet(const std::vector<SheetName>& sheets, std::string_view wanted,
                                  absl::FunctionRef<absl::StatusOr<Table>(int)> read) {
  std::vector<std::string> visible;
  for (int i = 0; i < sheets.size(); ++i) {
    if (!wanted.empty() && sheets[i].name == wanted) return read(i);
    if (!sheets[i].hidden) visible.push_back(sheets[i].name);
  }
  Table chosen;
  for (int i = 0; i < sheets.size(); ++i) {
    if (wanted.empty() ? sheets[i].hidden : Folded(sheets[i].name) != Folded(wanted)) continue;
    ASSIGN_OR_RETURN(Table table, read(i));
    if (table.rows() == 0) continue;
    if (chosen.rows() > 0)
      return InvalidArgument("it has several sheets; choose one with --sheet: ", ListChoices(visible));
    chosen = std::move(table);
  }
  if (chosen.rows() > 0 || wanted.empty()) return chosen;
  return InvalidArgument("it has no sheet ", Quoted(wanted), "; there are: ", ListChoices(visible));
}

absl::StatusOr<Table> ReadTable(std::string_view name, std::string_view bytes, const ReadOptions& options) {
  // A file's name need not be UTF-8, and a table's source must be.
  const std::string source = Printable(name);
  absl::StatusOr<Table> table = ReadByContent(source, bytes, options);
  if (!table.ok()) return WithContext(table.status(), source);
  if (table->rows() == 0) return InvalidArgument(source, " has no rows");
  return table;
}

absl::StatusOr<Table> ReadTableFile(const std::filesystem::path& path, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  return ReadTable(path.filename().string(), bytes, options);
}

absl::StatusOr<std::string> ReadTextFile(const std::filesystem::path& path, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  absl::StatusOr<std::string> text = bytes.starts_with(kGzipMark) ? Gunzip(bytes) : bytes;
  if (text.ok()) text = DecodeText(*text, options.encoding);
  return text.ok() ? text : WithContext(text.status(), Printable(path.filename().string()));
}

}  // namespace tundish::table_readers
