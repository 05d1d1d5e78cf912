// Tells the values of one cause column apart, from any part of the signs.
#pragma once

#include "common/learning/boosting.h"
#include "services/diagnosis/cases/mixtures.h"
#include "services/diagnosis/cases/pool.h"
#include "services/diagnosis/cases/tan.h"

namespace tundish::diagnosis {

// The members, with the pool's first weights and no limit to strangeness.
absl::StatusOr<stored::Classifier> FitMembers(const CaseSet& cases, uint32_t seed);

// Immutable, so safe to share between threads.
class Classifier {
 public:
  // By the Bayes tree, and by the mixtures.
  using Strangeness = std::array<float, 2>;

  struct Judgement {
    Opinions opinions;
    Strangeness strangeness;
  };

  struct Verdict {
    Eigen::ArrayXd probabilities;
    // Hardly any past case was as unlike the others.
    bool strange = false;
  };

  static absl::StatusOr<Classifier> Load(const stored::Classifier& stored,
                                         const std::vector<SignShape>& signs);

  // The knot of the pool that is nearest.
  static int LevelOf(const Opinions& opinions) { return std::lround(opinions.missing * (Pool::kKnots - 1)); }

  Judgement Judge(std::span<const float> signs) const;
  Verdict Classify(std::span<const float> signs) const;

  int classes() const { return classes_; }
  const Tan& tan() const { return tan_; }

 private:
  int classes_ = 0;
  std::vector<SignShape> signs_;
  Tan tan_;
  Mixtures mixtures_;
  learning::BoostedClassifier trees_;
  Pool pool_;
  std::vector<float> strangest_;
};

}  // namespace tundish::diagnosis
