// What their labels say of a query's candidates.
#pragma once

#include "common/rules/fact_index.h"
#include "services/link_prediction/blend/label_index.h"

namespace tundish::link_prediction::blend {

inline constexpr int kLabelFeatures = 19;

// For one query. Its arguments must outlive it.
class LabelEvidence {
 public:
  // `borrowed` are the answers of entities that are called like the given one.
  LabelEvidence(const rules::FactIndex& facts, const LabelIndex& labels, const links::Query& query,
                std::vector<Weighted> borrowed);

  void Describe(int32_t candidate, float* features) const;

 private:
  const rules::FactIndex& facts_;
  const LabelIndex& labels_;
  const int32_t given_;
  const rules::Step step_;
  // The first of the given entity's recorded answers.
  std::span<const int32_t> answers_;
  // By entity.
  std::vector<float> like_given_, like_borrowed_;
};

}  // namespace tundish::link_prediction::blend
