#include <absl/strings/str_split.h>

#include "common/base/text.h"
#include "common/table/csv_writer.h"
#include "common/table_readers/formats.h"
#include "services/diagnosis/vibration/record.h"
#include "tests/fuzz/targets.h"
#include "tests/support/saved_files.h"

namespace tundish::fuzz {
namespace {

absl::Status AnyTable(std::string_view input) {
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTable("f", input));
  common::v1::Table sent;
  table.ToProto(sent);
  for (int c = 0; c < table.width(); ++c) {
    PROMISE(IsText(sent.columns(c).name()) && std::ranges::all_of(sent.columns(c).texts(), IsText));
  }
  const absl::StatusOr<Table> received = Table::FromProto(sent);
  PROMISE(received.ok() && received->Sha256Hex() == table.Sha256Hex());
  return absl::OkStatus();
}

// What is exported reads back as it was.
absl::Status Delimited(std::string_view input) {
  RETURN_IF_ERROR(AnyTable(input));
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTable("f", input));
  if (table.named()) return absl::OkStatus();
  const absl::StatusOr<Table> again = table_readers::ReadDelimited("f", ToCsv(table), ",");
  PROMISE(again.ok() && again->rows() == table.rows() && again->width() == table.width());
  for (int c = 0; c < table.width(); ++c) {
    for (int row = 0; row < table.rows(); ++row) PROMISE(again->Cell(row, c) == table.Cell(row, c));
  }
  return absl::OkStatus();
}

// Checksums would keep changes to a whole file from reaching the XML, so the input is its parts, between form
// feeds.
absl::Status XlsxParts(std::string_view input) {
  constexpr std::array kNames = {"xl/1.xml", "xl/styles.xml", "xl/strings.xml", "xl/workbook.xml",
                                 "xl/_rels/workbook.xml.rels"};
  std::map<std::string, test::Content> parts;
  for (const std::string_view part : absl::StrSplit(input, absl::MaxSplits('\f', kNames.size() - 1)))
    parts.emplace(kNames[parts.size()], test::Content{std::string(part)});
  return AnyTable(test::Xlsx({{}}, std::move(parts)));
}

absl::Status Text(std::string_view input) {
  constexpr std::array kEncodings = {"", "windows-1252", "gb18030", "shift_jis", "utf-16le"};
  ASSIGN_OR_RETURN(
      const std::string text,
      table_readers::ReadText("f", input, {.encoding = kEncodings[input.size() % kEncodings.size()]}));
  PROMISE(IsText(text) && text.find('\r') == std::string::npos);
  return absl::OkStatus();
}

absl::Status Wav(std::string_view input) {
  diagnosis::v1::AnalyseVibrationRequest request;
  request.set_wav(input);
  request.set_channel("1");
  ASSIGN_OR_RETURN(const auto record, diagnosis::vibration::ReadRecord(request));
  PROMISE(record.rate_hz > 0 &&
          std::ranges::all_of(record.samples, [](float x) { return std::isfinite(x); }));
  return absl::OkStatus();
}

}  // namespace

Targets FileTargets() {
  return {{"delimited", Delimited}, {"parquet", AnyTable}, {"text", Text},     {"wav", Wav},
          {"xls", AnyTable},        {"zip", AnyTable},     {"xlsx", XlsxParts}};
}

}  // namespace tundish::fuzz
