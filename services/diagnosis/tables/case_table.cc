#include "services/diagnosis/tables/case_table.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::diagnosis {
namespace {

using datasets::Frame;

constexpr int kMaxSkipped = 100;

// Rows share a number if they have the same key, unless that is empty.
template <typename KeyOfRow>
std::vector<int> Numbered(int rows, KeyOfRow key_of) {
  absl::flat_hash_map<std::string, int> numbers;
  std::vector<int> of_row(rows);
  for (int row = 0, next = 0; row < rows; ++row) {
    std::string key = key_of(row);
    of_row[row] = key.empty() ? next : numbers.try_emplace(std::move(key), next).first->second;
    next += of_row[row] == next ? 1 : 0;
  }
  return of_row;
}

std::string CellOf(const Frame& frame, std::optional<int> column, int row) {
  return column ? frame.columns()[*column].Text(row) : "";
}

// The label with the most votes, or -1. `tied` gets the labels that share the most.
int Settle(const std::map<int, int>& votes, std::vector<int>& tied) {
  int most = 0;
  for (const auto& [label, count] : votes) {
    if (count > most) tied.clear();
    if (count >= most) tied.push_back(label);
    most = std::max(most, count);
  }
  return tied.size() == 1 ? tied[0] : -1;
}

void SettleLabels(const Frame& frame, const CaseColumns& columns,
                  const std::vector<std::vector<int>>& rows_of, CaseTable& table,
                  std::vector<bool>& has_tie) {
  for (const auto& [fault, voters] : columns.faults) {
    WordList& words = table.words.emplace_back();
    std::vector<int>& labels = table.labels.emplace_back();
    for (const std::vector<int>& rows : rows_of) {
      std::map<int, int> votes;
      for (const int row : rows) {
        for (const int voter : voters) {
          if (const std::string word = frame.columns()[voter].Word(row); !word.empty())
            ++votes[words.Add(Abbreviated(word, kMaxNameBytes))];
        }
      }
      std::vector<int> tied;
      labels.push_back(Settle(votes, tied));
      if (tied.size() < 2) continue;
      has_tie[labels.size() - 1] = true;
      table.Skip(frame, rows[0],
                 absl::StrCat("the labels for ", Quoted(fault),
                              " tie: ", ListChoices(learning::Take(words.words(), tied))));
    }
  }
  table.card.set_ties(std::ranges::count(has_tie, true));
}

absl::Status ReadSigns(const Frame& frame, const CaseColumns& columns, const v1::Catalogue& catalogue,
                       const std::vector<int>& case_of, int blank_rows, CaseTable& table) {
  RETURN_IF_ERROR(CheckTableSize(table.size(), 0, int64_t{4} * table.size() * catalogue.signs_size()));
  const SignReader reader(catalogue);
  table.x.setConstant(table.size(), catalogue.signs_size(), NAN);
  std::vector<std::string> notes;
  for (int c = 0; c < columns.reports.size(); ++c) {
    const datasets::Series& series = frame.columns()[c];
    v1::CaseColumn& report = *table.card.add_columns() = columns.reports[c];
    for (int row = 0; row < frame.rows(); ++row)
      report.set_missing(report.missing() +
                         (std::isnan(series.numbers[row]) && series.Word(row).empty() ? 1 : 0));
    const std::optional<SignReader::Target> target = reader.Find(series.name);
    if (!columns.IsSign(c) || !target) continue;
    ASSIGN_OR_RETURN(const SignReader::Bound bound, reader.Bind(series, *target));
    for (int row = 0; row < frame.rows(); ++row) {
      const std::span<float> signs(&table.x(case_of[row], 0), table.x.cols());
      if (const absl::Status read = reader.Read(bound, row, signs, notes); !read.ok()) {
        report.set_missing(report.missing() + 1);
        table.Skip(frame, row, absl::StrCat(read.message(), "; only that cell is left out"));
      }
    }
    for (int i = 0; i < table.size() && report.role() == v1::CASE_COLUMN_ROLE_TICK; ++i) {
      if (table.rows[i] < blank_rows && std::isnan(table.x(i, target->place))) table.x(i, target->place) = 0;
    }
  }
  return absl::OkStatus();
}

}  // namespace

void CaseTable::Skip(const Frame& frame, int row, std::string_view reason) {
  if (card.skipped_size() < kMaxSkipped) card.add_skipped(absl::StrCat(frame.Where(row), ": ", reason));
}

void CaseTable::Keep(const learning::Rows& cases) {
  rows = learning::Take(rows, cases);
  ids = learning::Take(ids, cases);
  x = x(cases, Eigen::placeholders::all).eval();
  for (std::vector<int>& of_fault : labels) of_fault = learning::Take(of_fault, cases);
  groups = Numbered(cases.size(), [&](int i) { return absl::StrCat(groups[cases[i]]); });
  card.set_cases_used(cases.size());
}

absl::StatusOr<CaseTable> ReadCases(const Frame& frame, const CaseColumns& columns,
                                    const v1::Catalogue& catalogue, int blank_rows) {
  CaseTable table;
  table.card.set_rows_read(frame.rows());
  // Files that were appended may count their cases from 1 again.
  const std::vector<int> case_of = Numbered(frame.rows(), [&](int row) {
    const std::string id = CellOf(frame, columns.case_id, row);
    return id.empty() ? id : absl::StrCat(frame.SourceOf(row), "/", id);
  });
  std::vector<std::vector<int>> rows_of;
  for (int row = 0; row < frame.rows(); ++row) {
    if (case_of[row] == rows_of.size()) {
      rows_of.emplace_back();
      table.rows.push_back(row);
      const std::string id = CellOf(frame, columns.identifier, row);
      table.ids.push_back(Abbreviated(id.empty() ? frame.Where(row) : id, 200));
    }
    rows_of[case_of[row]].push_back(row);
  }
  std::vector<bool> has_tie(table.size());
  SettleLabels(frame, columns, rows_of, table, has_tie);
  RETURN_IF_ERROR(ReadSigns(frame, columns, catalogue, case_of, blank_rows, table));
  table.groups = Numbered(table.size(), [&](int i) {
    if (columns.group) return CellOf(frame, columns.group, table.rows[i]);
    return std::string(reinterpret_cast<const char*>(table.x.row(i).data()), table.x.cols() * sizeof(float));
  });

  learning::Rows kept;
  for (int i = 0; i < table.size(); ++i) {
    const bool labelled =
        std::ranges::any_of(table.labels, [&](const auto& labels) { return labels[i] >= 0; });
    if (table.x.row(i).array().isNaN().all()) {
      table.Skip(frame, table.rows[i], "no sign was observed");
    } else if (labelled || columns.faults.empty()) {
      kept.push_back(i);
    } else if (!has_tie[i]) {
      table.Skip(frame, table.rows[i], "it has no cause");
    }
  }
  table.Keep(kept);
  return table;
}

}  // namespace tundish::diagnosis
