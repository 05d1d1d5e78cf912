#include "services/diagnosis/cases/train_classifier.h"

#include "common/base/status.h"
#include "common/learning/parallel.h"
#include "services/diagnosis/hidden_sign_scores.h"

namespace tundish::diagnosis {
namespace {

constexpr int kFolds = 5;
// A fold's cases that are judged, with each share hidden. Few cases are hidden several times over.
constexpr int kMostJudged = 1'000, kLeastJudged = 200, kMostDraws = 4;
// Of known cases, the share that is not called strange by each measure.
constexpr double kKnownShare = 0.997;

struct Judged {
  Classifier::Judgement judgement;
  int label;
  int share;
  // False if all cases of its class are in its own fold, which tells nothing about the members.
  bool learnt;
};
using Fold = std::vector<Judged>;

absl::Status JudgeFold(const CaseSet& cases, const learning::Split& split, uint32_t seed, Fold& fold) {
  if (split.held_out.empty()) return absl::OkStatus();
  std::vector<bool> learnt(cases.classes);
  for (const int row : split.train) learnt[cases.labels[row]] = true;
  ASSIGN_OR_RETURN(const stored::Classifier members, FitMembers(cases.Select(split.train), seed));
  ASSIGN_OR_RETURN(const Classifier classifier, Classifier::Load(members, cases.signs));
  const CaseSet held = cases.Select(learning::SampleOf(split.held_out, kMostJudged, seed));
  std::mt19937 random(seed + 1);
  const int draws = std::clamp(kLeastJudged * kFolds / cases.size(), 1, kMostDraws);
  for (int share = 0; share < kHiddenShares.size(); ++share) {
    for (int draw = 0; draw < (share == 0 ? 1 : draws); ++draw) {
      const Matrix x = Disturbed(held, kHiddenShares[share], kHiddenShares[share], random);
      for (int row = 0; row < held.size(); ++row)
        fold.push_back({classifier.Judge({&x(row, 0), cases.signs.size()}), held.labels[row], share,
                        learnt[held.labels[row]]});
    }
  }
  return absl::OkStatus();
}

// Without the fold `except`.
Pool PoolOf(const std::vector<Fold>& folds, const Fold* except) {
  std::vector<const Opinions*> opinions;
  std::vector<int> labels;
  for (const Fold& fold : folds) {
    if (&fold == except) continue;
    for (const Judged& judged : fold) {
      if (!judged.learnt) continue;
      opinions.push_back(&judged.judgement.opinions);
      labels.push_back(judged.label);
    }
  }
  return Pool::Fit(opinions, labels);
}

// Where too few cases tell, nothing is strange.
void SetStrangest(const std::vector<Fold>& folds, stored::Classifier& stored) {
  const size_t measures = Classifier::Strangeness().size();
  std::vector<std::vector<float>> values(stored.strangest_size());
  for (const Fold& fold : folds) {
    for (const auto& [judgement, label, share, learnt] : fold) {
      for (size_t i = 0; i < measures; ++i) {
        if (learnt && std::isfinite(judgement.strangeness[i]))
          values[Classifier::LevelOf(judgement.opinions) * measures + i].push_back(judgement.strangeness[i]);
      }
    }
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i].size() < 20) continue;
    std::ranges::sort(values[i]);
    // The fewer the cases, the further a new one may be beyond them all.
    const float margin = (values[i].back() - learning::Quantile(values[i], 0.5)) * 10 / values[i].size();
    stored.set_strangest(i, learning::Quantile(values[i], kKnownShare) + margin);
  }
}

}  // namespace

absl::StatusOr<TrainedClassifier> TrainClassifier(const CaseSet& cases, uint32_t seed,
                                                  absl::FunctionRef<void(double)> progress) {
  const std::vector<int> fold_of = learning::GroupFolds(cases.groups, kFolds, seed);
  TrainedClassifier trained;
  std::vector<Fold> folds(kFolds);
  // The members on all cases take longest, and so start first.
  const auto fit = [&](int task) -> absl::Status {
    if (const int f = task - 1; f >= 0)
      return JudgeFold(cases, learning::HoldOut(fold_of, f), seed + 2 * f + 1, folds[f]);
    ASSIGN_OR_RETURN(trained.stored, FitMembers(cases, seed));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(learning::ForEach(1 + kFolds, fit, progress));

  std::array<HiddenSignTally, kHiddenShares.size()> tallies;
  for (const Fold& fold : folds) {
    const Pool others = PoolOf(folds, &fold);
    for (const auto& [judgement, label, share, learnt] : fold) {
      const Eigen::ArrayXd probabilities = others.Probabilities(judgement.opinions);
      tallies[share].Add({probabilities.data(), static_cast<size_t>(probabilities.size())}, label);
    }
  }
  for (size_t share = 0; share < tallies.size(); ++share) {
    v1::HiddenSignScores& scores = trained.held_out.emplace_back(tallies[share].Scores(kHiddenShares[share]));
    scores.set_cases(tallies[0].cases());
  }
  const Pool pool = PoolOf(folds, nullptr);
  trained.stored.mutable_weights()->Assign(pool.weights().begin(), pool.weights().end());
  SetStrangest(folds, trained.stored);
  return trained;
}

}  // namespace tundish::diagnosis
