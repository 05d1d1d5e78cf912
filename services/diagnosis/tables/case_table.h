// The cases of a table: their signs, and their labels settled by majority.
#pragma once

#include <string>
#include <vector>

#include "services/diagnosis/cases/case_set.h"
#include "services/diagnosis/tables/case_columns.h"

namespace tundish::diagnosis {

struct CaseTable {
  // Leaves a case or a cell out of training, and says so on the card.
  void Skip(const datasets::Frame& frame, int row, std::string_view reason);
  // Keeps these cases, and numbers their groups afresh.
  void Keep(const learning::Rows& cases);
  int size() const { return rows.size(); }

  // With the columns, the counts and what was skipped.
  v1::DiagnosisCard card;
  // Each case's first row in the frame.
  std::vector<int> rows;
  std::vector<std::string> ids;
  // [cases, signs], as in an Observation.
  Matrix x;
  // For each fault, its words, and each case's among them; -1 where it has none.
  std::vector<WordList> words;
  std::vector<std::vector<int>> labels;
  // Numbered from 0 in the order of their first cases. Without a group column, identical cases share one.
  std::vector<int> groups;
};

// Cases without any label, or without any sign, are left out. In the first `blank_rows` rows, an empty cell
// in a column of ticks means absent.
absl::StatusOr<CaseTable> ReadCases(const datasets::Frame& frame, const CaseColumns& columns,
                                    const v1::Catalogue& catalogue, int blank_rows);

}  // namespace tundish::diagnosis
