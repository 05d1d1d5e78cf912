// Workbooks of Excel 5 to 2003.
#include <algorithm>
#include <bit>

#include "common/table_readers/biff_records.h"
#include "common/table_readers/cell_formats.h"
#include "common/table_readers/formats.h"
#include "common/table_readers/grid.h"

namespace tundish::table_readers {
namespace {

enum RecordType : int {
  kFormula = 0x06,
  kEnd = 0x0A,
  kDateSystem = 0x22,
  kPassword = 0x2F,
  kCodePage = 0x42,
  kSheet = 0x85,
  kShortNumbers = 0xBD,
  kRichText = 0xD6,
  kStyle = 0xE0,
  kMerges = 0xE5,
  kSharedTexts = 0xFC,
  kSharedText = 0xFD,
  kNumber = 0x203,
  kText = 0x204,
  kTruthOrError = 0x205,
  kFormulaText = 0x207,
  kShortNumber = 0x27E,
  kFormat = 0x41E,
  kBegin = 0x809,
};

absl::Status NeedsPassword() { return InvalidArgument("it has a password; save it without one"); }

// What the sheets share.
struct Workbook {
  std::vector<SheetName> sheets;
  // Of each sheet: from its first record on.
  std::vector<std::string_view> streams;
  Column texts;
  CellFormats formats;
  std::string encoding;
};

absl::Status ReadShared(int type, BiffRecords& records, std::string_view stream, Workbook& book) {
  if (type == kPassword) return NeedsPassword();
  if (type == kDateSystem && records.Take<uint16_t>() == 1) book.formats.CountDatesFrom1904();
  if (type == kCodePage && !records.has_unicode())
    records.SetEncoding(book.encoding = absl::StrCat("windows-", records.Take<uint16_t>()));
  if (type == kStyle) book.formats.AddStyle(records.Take<uint32_t>() >> 16);
  if (type == kFormat) {
    const auto format = records.Take<uint16_t>();
    const size_t length = records.has_unicode() ? records.Take<uint16_t>() : records.Take<uint8_t>();
    ASSIGN_OR_RETURN(const std::string code, records.TakeText(length));
    book.formats.Define(format, code);
  } else if (type == kSheet) {
    const size_t start = records.Take<uint32_t>();
    const bool hidden = (records.Take<uint8_t>() & 3) != 0;
    // Not a chart or a macro.
    if (records.Take<uint8_t>() != 0) return absl::OkStatus();
    ASSIGN_OR_RETURN(std::string name, records.TakeText(records.Take<uint8_t>()));
    book.sheets.push_back({std::move(name), hidden});
    book.streams.push_back(stream.substr(std::min(start, stream.size())));
  } else if (type == kSharedTexts) {
    for (uint32_t left = records.Take<uint64_t>() >> 32; left > 0 && records.has_unicode(); --left) {
      ASSIGN_OR_RETURN(const std::string text, records.TakeText(records.Take<uint16_t>()));
      book.texts.AddText(text);
      RETURN_IF_ERROR(CheckTableSize(0, 0, book.texts.bytes()));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Workbook> ReadWorkbook(std::string_view stream) {
  constexpr int kExcel97 = 0x600;
  Workbook book{.encoding = NumberAt<uint16_t>(stream, 4) == kExcel97 ? "" : "windows-1252"};
  for (BiffRecords records(stream, book.encoding);;) {
    ASSIGN_OR_RETURN(const int type, records.Next());
    if (type == kEnd) return book;
    RETURN_IF_ERROR(ReadShared(type, records, stream, book));
  }
}

// An integer, or a double's top 30 bits; either may be in hundredths.
double ShortNumber(uint32_t bits) {
  const double number =
      (bits & 2) != 0 ? static_cast<int32_t>(bits) >> 2 : std::bit_cast<double>(uint64_t{bits & ~3U} << 32);
  return (bits & 1) != 0 ? number / 100 : number;
}

std::string_view TruthOrError(uint8_t value, bool is_error) {
  constexpr std::array kErrors = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"};
  if (is_error) return kErrors[std::min(value / 7, 6)];
  return value == 0 ? "FALSE" : "TRUE";
}

class SheetReader {
 public:
  SheetReader(const Workbook& book, BiffRecords& records) : book_(book), records_(records) {}

  absl::StatusOr<Table> Read(std::string_view name) && {
    // A chart on the sheet has a beginning, an end and numbers of its own.
    int depth = 0;
    do {
      ASSIGN_OR_RETURN(const int type, records_.Next());
      if (depth == 0 && type != kBegin) return Damaged("a sheet is not where it should be");
      depth += type == kBegin ? 1 : type == kEnd ? -1 : 0;
      if (depth == 1) RETURN_IF_ERROR(ReadRecord(type));
    } while (depth > 0);

    // Programs write cells in any order, and the last word on a cell holds.
    const auto place = [](const Cell& cell) { return std::pair(cell.row, cell.column); };
    std::ranges::stable_sort(cells_, {}, place);
    Grid grid;
    for (size_t i = 0; i < cells_.size(); ++i) {
      if (i + 1 == cells_.size() || place(cells_[i]) != place(cells_[i + 1]))
        RETURN_IF_ERROR(Add(cells_[i], grid));
    }
    for (const auto& [row, last_row, column] : merges_) grid.MergeDown(row + 1, column, last_row + 1);
    return std::move(grid).Finish(name);
  }

 private:
  struct Cell {
    uint16_t row = 0, column = 0, style = 0;
    // The place of its text in `texts`, if that is set.
    uint32_t text = 0;
    const Column* texts = nullptr;
    double number = 0;
  };

  absl::Status Add(const Cell& cell, Grid& grid) const {
    if (cell.texts != nullptr) {
      if (cell.text >= cell.texts->size())
        return Damaged(absl::StrCat("row ", cell.row + 1, " has an unreadable cell"));
      return grid.AddText(cell.row + 1, cell.column, cell.texts->Text(cell.text));
    }
    const std::optional<std::string> text = book_.formats.AsText(cell.number, cell.style);
    return text ? grid.AddText(cell.row + 1, cell.column, *text)
                : grid.AddNumber(cell.row + 1, cell.column, cell.number);
  }

  Cell& TakeCell() {
    return cells_.emplace_back(
        Cell{records_.Take<uint16_t>(), records_.Take<uint16_t>(), records_.Take<uint16_t>()});
  }

  void SetText(Cell& cell, std::string_view text) {
    cell.texts = &own_texts_;
    cell.text = own_texts_.size();
    own_texts_.AddText(text);
  }

  absl::Status TakeText(Cell& cell) {
    ASSIGN_OR_RETURN(const std::string text, records_.TakeText(records_.Take<uint16_t>()));
    SetText(cell, text);
    return CheckTableSize(0, 0, own_texts_.bytes());
  }

  // A number, unless its top bytes are all set. Text comes in a later record.
  void TakeSavedValue(Cell& cell) {
    constexpr int kTruth = 1, kError = 2;
    const auto value = records_.Take<uint64_t>();
    cell.number = std::bit_cast<double>(value);
    const uint8_t kind = value;
    if (value >> 48 == 0xFFFF)
      SetText(cell, kind == kTruth || kind == kError ? TruthOrError(value >> 16, kind == kError) : "");
  }

  absl::Status ReadRecord(int type) {
    if (type == kText || type == kRichText) return TakeText(TakeCell());
    if (type == kFormulaText && !cells_.empty()) return TakeText(cells_.back());
    if (type == kFormula) {
      TakeSavedValue(TakeCell());
    } else if (type == kSharedText) {
      Cell& cell = TakeCell();
      cell.texts = &book_.texts;
      cell.text = records_.Take<uint32_t>();
    } else if (type == kNumber) {
      Cell& cell = TakeCell();
      cell.number = records_.Take<double>();
    } else if (type == kTruthOrError) {
      Cell& cell = TakeCell();
      const auto value = records_.Take<uint16_t>();
      SetText(cell, TruthOrError(value, value > 0xFF));
    } else if (type == kShortNumber || type == kShortNumbers) {
      const auto row = records_.Take<uint16_t>();
      for (auto column = records_.Take<uint16_t>(); records_.left_in_record() >= 6; ++column)
        cells_.push_back(
            {row, column, records_.Take<uint16_t>(), 0, nullptr, ShortNumber(records_.Take<uint32_t>())});
    } else if (type == kMerges) {
      for (records_.Take<uint16_t>(); records_.left_in_record() >= 8; records_.Take<uint16_t>())
        merges_.push_back({records_.Take<uint16_t>(), records_.Take<uint16_t>(), records_.Take<uint16_t>()});
    }
    // The format has room for 65,536 rows of 256.
    return cells_.size() <= 1 << 24 ? absl::OkStatus()
                                    : Damaged("it has more cells than a sheet has room for");
  }

  const Workbook& book_;
  BiffRecords& records_;
  std::vector<Cell> cells_;
  Column own_texts_;
  // First row, last row and first column.
  std::vector<std::array<uint16_t, 3>> merges_;
};

}  // namespace

absl::StatusOr<Table> ReadXls(std::string_view name, std::string_view bytes, std::string_view sheet) {
  ASSIGN_OR_RETURN(std::optional<std::string> stream, ReadStream(bytes, "Workbook"));
  if (!stream) {
    ASSIGN_OR_RETURN(stream, ReadStream(bytes, "Book"));
  }
  if (!stream) {
    // An .xlsx workbook with a password comes in this container too.
    return ReadStream(bytes, "EncryptionInfo").value_or(std::nullopt)
               ? NeedsPassword()
               : InvalidArgument("it is an Office file but not a workbook; save its table as .xlsx or CSV");
  }
  ASSIGN_OR_RETURN(const Workbook book, ReadWorkbook(*stream));
  size_t bytes_read = 0;
  return ChooseSheet(book.sheets, sheet, [&](int index) -> absl::StatusOr<Table> {
    if (bytes_read > stream->size()) return Damaged("its sheets overlap");
    BiffRecords records(book.streams[index], book.encoding);
    absl::StatusOr<Table> table = SheetReader(book, records).Read(name);
    bytes_read += book.streams[index].size() - records.bytes_left();
    return table;
  });
}

}  // namespace tundish::table_readers
