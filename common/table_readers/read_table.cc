#include "common/table_readers/read_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include "common/base/encodings.h"
#include "common/base/files.h"
#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table_readers/formats.h"

namespace tundish::table_readers {
namespace {

constexpr std::string_view kGzipMark = "\x1F\x8B", kZipMark = "PK\x03\x04",
                           kCompoundMark = "\xD0\xCF\x11\xE0";

constexpr std::string_view kWebPage =
                               "a web page; open it in a spreadsheet and save it as .xlsx, CSV or text",
                           kPacked = "packed with something other than gzip; unpack it";

// What reaches users under the name of a table or a text, by its first bytes. Web programs call HTML ".xls".
constexpr std::pair<std::string_view, std::string_view> kOtherKinds[] = {
    {"%PDF-", "a PDF file; save its content as text or CSV"},
    {"{\\rtf", "a Rich Text file; save it as plain text"},
    {kZipMark, "an Office file or a zip archive; save it as plain text"},
    {kCompoundMark, "an Office file; save it as plain text"},
    {"<?xml ", "XML; if a spreadsheet opens it, save it as .xlsx or CSV"},
    {"<!doctype html", kWebPage},
    {"<html", kWebPage},
    {"<table", kWebPage},
    {"<meta ", kWebPage},
    {"BZh91AY", kPacked},
    {"\xFD"
     "7zXZ",
     kPacked},
    {"\x28\xB5\x2F\xFD", kPacked},
    {"7z\xBC\xAF", kPacked},
    {"Rar!\x1A", kPacked}};

absl::Status CheckNoOtherKind(std::string_view content) {
  for (const auto& [mark, kind] : kOtherKinds) {
    if (absl::StartsWithIgnoreCase(absl::StripLeadingAsciiWhitespace(content), mark))
      return InvalidArgument("it is ", kind);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> TextOf(std::string_view bytes, const std::string& encoding) {
  RETURN_IF_ERROR(CheckNoOtherKind(bytes));
  ASSIGN_OR_RETURN(std::string text, DecodeText(bytes, encoding));
  RETURN_IF_ERROR(CheckNoOtherKind(text));
  // DOS ended its text files with this.
  if (text.ends_with('\x1A')) text.pop_back();
  return text;
}

absl::StatusOr<Table> ReadByContent(std::string_view name, std::string_view bytes,
                                    const ReadOptions& options) {
  RETURN_IF_ERROR(CheckTableSize(0, 0, bytes.size()));
  std::string unzipped;
  if (bytes.starts_with(kGzipMark)) {
    CellCounter counter(options.delimiter);
    ASSIGN_OR_RETURN(unzipped, Gunzip(bytes, [&](std::string_view piece) { return counter.Add(piece); }));
    bytes = unzipped;
  }
  if (bytes.starts_with(kZipMark)) return ReadXlsx(name, bytes, options.sheet);
  if (bytes.starts_with(kCompoundMark)) return ReadXls(name, bytes, options.sheet);
  if (bytes.starts_with("PAR1\x15")) return ReadParquet(name, bytes);
  ASSIGN_OR_RETURN(std::string text, TextOf(bytes, options.encoding));
  std::string().swap(unzipped);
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

absl::StatusOr<std::string> ReadText(std::string_view name, std::string_view bytes,
                                     const ReadOptions& options) {
  absl::StatusOr<std::string> text = bytes.starts_with(kGzipMark) ? Gunzip(bytes) : std::string(bytes);
  if (text.ok() && text->size() > 2 * kMaxMessageBytes)
    text = InvalidArgument("its text is past the limit of 64 MiB a message");
  if (text.ok()) text = TextOf(*text, options.encoding);
  if (!text.ok()) return WithContext(text.status(), Printable(name));
  absl::StrReplaceAll({{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}}, &*text);
  return text;
}

absl::StatusOr<std::string> ReadTextFile(const std::filesystem::path& path, const ReadOptions& options) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  return ReadText(path.filename().string(), bytes, options);
}

}  // namespace tundish::table_readers
