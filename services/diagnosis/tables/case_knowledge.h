// From a table to what training takes: by itself, or as cases for a graph.
#pragma once

#include "services/diagnosis/tables/case_table.h"

namespace tundish::diagnosis {

struct Prepared {
  v1::Catalogue catalogue;
  CaseTable table;
  // For each case, the catalogue's causes that were confirmed.
  std::vector<std::vector<int>> causes;
  // Why training is refused, though the table could be read.
  absl::Status objection;

  // Keeps these cases.
  void Keep(const learning::Rows& cases);
};

// The first `table_rows` rows are from files, and the rest are outcomes. The catalogue has each fault's
// values one after another, and with several faults that all have a healthy value, "healthy" at the end.
absl::StatusOr<Prepared> PrepareCases(const datasets::Frame& frame, int table_rows,
                                      const v1::DiagnosisSettings& settings);

// A cell may name several causes, separated by ";" or "|". A case that names one which the graph lacks is
// left out.
absl::StatusOr<Prepared> PrepareForGraph(const datasets::Frame& frame, int table_rows,
                                         const v1::DiagnosisSettings& settings, v1::Catalogue graph);

// The causes that a graph's cell names, by name or alias; none if it means healthy.
absl::StatusOr<std::vector<int>> CausesNamed(std::string_view cell, const v1::Catalogue& graph,
                                             const SignReader& reader);

}  // namespace tundish::diagnosis
