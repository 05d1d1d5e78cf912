#include "services/graph/mappings/cells.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "common/base/text.h"

namespace tundish::graph {
namespace {

using Marks = absl::Span<const std::string_view>;

bool IsAnyOf(std::string_view cell, Marks marks) {
  return std::ranges::any_of(marks,
                             [&](std::string_view mark) { return absl::EqualsIgnoreCase(cell, mark); });
}

// The length of the mark that `text` starts with, or 0.
size_t Starts(std::string_view text, Marks marks) {
  const auto found =
      std::ranges::find_if(marks, [&](std::string_view mark) { return text.starts_with(mark); });
  return found == marks.end() ? 0 : found->size();
}

// The length of "2.", "2)" or "(2)" at the start of `text`, for this very number.
size_t Numbering(std::string_view text, int number) {
  const std::string digits = absl::StrCat(number);
  const size_t length = Starts(text, {digits + ".", digits + ")", "(" + digits + ")", digits + "、"});
  return length > 0 && length < text.size() && !absl::ascii_isdigit(text[length]) ? length : 0;
}

size_t CharacterLength(std::string_view text) {
  size_t length = 1;
  while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  return length;
}

}  // namespace

bool IsPlaceholder(std::string_view cell) {
  return IsAnyOf(cell, {"", "-", "--", "–", "—", "?", "n/a", "#n/a"});
}

std::vector<std::string> SplitList(std::string_view cell, std::string_view separators) {
  if (separators.empty()) separators = ";|；、";
  std::vector<std::string> items;
  absl::flat_hash_set<std::string_view> seen;
  size_t start = 0;
  const auto end_item = [&](size_t end) {
    std::string_view item = Trimmed(cell.substr(start, end - start));
    item = Trimmed(item.substr(Starts(item, {"- ", "* ", "– "})));
    if (item.ends_with(',')) item = Trimmed(item.substr(0, item.size() - 1));
    if (!IsPlaceholder(item) && seen.insert(item).second) items.emplace_back(item);
  };
  // Numbers separate only in a cell that starts with the first: "pump 2. stage" is one name.
  int next_number = Numbering(cell, 1) > 0 ? 1 : 0;
  int depth = 0;
  for (size_t at = 0; at < cell.size();) {
    const std::string_view rest = cell.substr(at);
    const std::string_view character = rest.substr(0, CharacterLength(rest));
    const bool starts_word = at == start || absl::ascii_isspace(cell[at - 1]) || cell[at - 1] == ',';
    size_t separator = next_number > 0 && depth == 0 && starts_word ? Numbering(rest, next_number) : 0;
    if (separator > 0) {
      ++next_number;
    } else if (Starts(rest, {"\n", "\r", "•"}) > 0) {
      separator = character.size();
      depth = 0;
    } else if (depth == 0 && absl::StrContains(separators, character)) {
      const bool in_number = rest[0] == ',' && at > 0 && rest.size() > 1 &&
                             absl::ascii_isdigit(cell[at - 1]) && absl::ascii_isdigit(rest[1]);
      separator = in_number ? 0 : character.size();
    } else if (Starts(rest, {"(", "[", "（"}) > 0) {
      ++depth;
    } else if (Starts(rest, {")", "]", "）"}) > 0) {
      depth = std::max(0, depth - 1);
    }
    if (separator > 0) {
      end_item(at);
      start = at + separator;
    }
    at += std::max(separator, character.size());
  }
  end_item(cell.size());
  return items;
}

RowCells::RowCells(const Table& table, const std::vector<CellRule>& rules, bool skips_placeholders)
    : table_(table), rules_(rules), skips_placeholders_(skips_placeholders), ruled_(table.width()) {
  for (const CellRule& rule : rules) ruled_[rule.column] = Ruled();
}

void RowCells::MoveTo(int row) {
  row_ = row;
  bool new_group = false;
  for (const CellRule& rule : rules_) {
    std::string_view& above = ruled_[rule.column]->cell;
    const std::string_view cell = table_.Cell(row, rule.column);
    if (rule.ditto &&
        ((cell.empty() && !new_group) || IsAnyOf(cell, {"\"", "''", "”", "〃", "ditto", "do.", "同上"})))
      continue;
    new_group = new_group || (rule.ditto && cell != above);
    above = cell;
  }
  for (const CellRule& rule : rules_) {
    auto& [cell, names] = *ruled_[rule.column];
    names.clear();
    if (IsBlank(cell)) continue;
    names = rule.split ? SplitList(cell, rule.separators) : std::vector{std::string(cell)};
    const std::string_view whole = rule.within ? Cell(*rule.within) : "";
    for (std::string& name : names)
      name = absl::StrCat(rule.prefix, IsBlank(whole) ? "" : absl::StrCat(whole, " "), name);
  }
}

std::string_view RowCells::Cell(int column) const {
  return ruled_[column] ? ruled_[column]->cell : table_.Cell(row_, column);
}

RowCells::Names RowCells::NamesIn(int column) const {
  if (ruled_[column]) return Names(ruled_[column]->names.begin(), ruled_[column]->names.end());
  const std::string_view cell = table_.Cell(row_, column);
  return IsBlank(cell) ? Names() : Names{cell};
}

}  // namespace tundish::graph
