#include "services/diagnosis/answer_table.h"

#include <absl/strings/str_join.h>

#include "common/base/enum_words.h"

namespace tundish::diagnosis {
namespace {

enum { kRow, kId, kRank, kCause, kProbability, kFinding, kFaultClass, kPart, kRepair, kNotes, kError };

}  // namespace

AnswerTable::AnswerTable(const v1::Catalogue& catalogue) : catalogue_(catalogue) {
  for (const char* name : {"row", "id", "rank", "cause", "probability", "finding", "fault_class", "part",
                           "repair", "notes", "error"})
    table_.add_columns()->set_name(name);
}

// Of the last row. Most columns stay empty, and then they cost nothing.
void AnswerTable::SetText(int column, std::string_view text) {
  if (text.empty()) return;
  auto& texts = *table_.mutable_columns(column)->mutable_texts();
  while (texts.size() < rows_) texts.Add();
  texts[rows_ - 1] = text;
  bytes_ += text.size();
}

void AnswerTable::AddRow(const v1::Diagnosis& answer, double rank, double probability) {
  ++rows_;
  bytes_ += 64;
  table_.mutable_columns(kRow)->add_numbers(answer.row());
  table_.mutable_columns(kRank)->add_numbers(rank);
  table_.mutable_columns(kProbability)->add_numbers(probability);
  SetText(kId, answer.id());
  if (rank > 1) return;
  if (answer.error().empty()) SetText(kFinding, EnumWord(answer.finding()));
  SetText(kNotes, absl::StrJoin(answer.notes(), " | "));
  SetText(kError, answer.error());
}

int64_t AnswerTable::Add(const v1::Diagnosis& answer, std::span<const Chance> ranked) {
  if (ranked.empty()) AddRow(answer, NAN, NAN);
  for (size_t i = 0; i < ranked.size(); ++i) {
    const v1::Cause& cause = catalogue_.causes(ranked[i].cause);
    AddRow(answer, i + 1, ranked[i].probability);
    SetText(kCause, cause.name());
    SetText(kFaultClass, cause.fault_class());
    if (!cause.part_path().empty()) SetText(kPart, absl::StrJoin(cause.part_path(), " > "));
    if (!cause.repairs().empty()) SetText(kRepair, cause.repairs(0));
  }
  return bytes_;
}

common::v1::Table AnswerTable::Take() && {
  for (common::v1::Column& column : *table_.mutable_columns()) {
    if (column.texts().empty()) column.mutable_numbers()->Resize(rows_, NAN);
    while (column.numbers().empty() && column.texts_size() < rows_) column.add_texts();
  }
  return std::move(table_);
}

}  // namespace tundish::diagnosis
