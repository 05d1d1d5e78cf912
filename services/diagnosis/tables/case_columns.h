// What each column of a table of past cases is for.
#pragma once

#include <optional>
#include <vector>

#include "common/datasets/frame.h"
#include "services/diagnosis/tables/sign_reader.h"
#include "tundish/diagnosis/v1/card.pb.h"

namespace tundish::diagnosis {

// The column that confirmed causes come in, unless the settings name one.
inline constexpr std::string_view kCauseColumn = "cause";

// Columns go by their places in the frame.
struct CaseColumns {
  std::optional<int> With(v1::CaseColumnRole role) const;
  bool IsSign(int column) const { return reports[column].role() <= v1::CASE_COLUMN_ROLE_READING; }

  // One for each column.
  std::vector<v1::CaseColumn> reports;
  // The name of each fault, and the columns that hold labels for it.
  std::vector<std::pair<std::string, std::vector<int>>> faults;
  std::optional<int> group, case_id, identifier;
  // Signs that the user vouches for.
  std::vector<int> confirmed;
};

// With `graph`, the signs are those that it knows.
absl::StatusOr<CaseColumns> AssignColumns(const datasets::Frame& frame, const v1::DiagnosisSettings& settings,
                                          const SignReader* graph);

}  // namespace tundish::diagnosis
