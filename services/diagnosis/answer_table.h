#pragma once

#include <span>

#include "services/diagnosis/reasoner.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::diagnosis {

// A row for each case and cause, or one for a case without any. The catalogue must outlive it.
class AnswerTable {
 public:
  explicit AnswerTable(const v1::Catalogue& catalogue);

  // Returns about how many bytes it has now.
  int64_t Add(const v1::Diagnosis& answer, std::span<const Chance> ranked);
  common::v1::Table Take() &&;

 private:
  void SetText(int column, std::string_view text);
  void AddRow(const v1::Diagnosis& answer, double rank, double probability);

  const v1::Catalogue& catalogue_;
  common::v1::Table table_;
  int rows_ = 0;
  int64_t bytes_ = 0;
};

}  // namespace tundish::diagnosis
