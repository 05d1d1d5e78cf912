#include "services/property/method/report.h"

#include "common/learning/metrics.h"

namespace tundish::property {
namespace {

constexpr double kTolerance = 0.09;
constexpr int kMostParityPoints = 1000;

void Write(const learning::Estimate& estimate, v1::Estimate* message) {
  message->set_value(estimate.value);
  message->set_lower(estimate.lower);
  message->set_upper(estimate.upper);
}

void AddImportances(const Coils& coils, const Ranking& ranking, const Selection& selection,
                    v1::TargetReport& report) {
  for (int column = 0; column < coils.features.size(); ++column) {
    v1::Importance& importance = *report.add_importances();
    importance.set_input(coils.features[column].name);
    if (coils.features[column].kind != InputKind::kCategory)
      importance.set_pearson(ranking.features[column].pearson);
    importance.set_permutation(ranking.features[column].permutation);
    importance.set_dropped(!std::ranges::binary_search(selection.columns, column));
  }
  std::stable_sort(
      report.mutable_importances()->pointer_begin(), report.mutable_importances()->pointer_end(),
      [](const v1::Importance* a, const v1::Importance* b) { return a->permutation() > b->permutation(); });
}

}  // namespace

v1::TargetReport ReportTarget(const TargetData& data, const Ranking& ranking, const Selection& selection,
                              const HeldOut& held_out, const Calibration& calibration, uint32_t seed) {
  const TrainingSet& set = data.coils.set;
  const Vector measured = data.Measured(held_out.rows),
               predicted = FromLearned(data.scale, calibration.blend);
  const std::vector<int> groups = learning::Take(set.groups, held_out.rows);
  const std::vector<int> clusters = learning::Take(data.coils.clusters, held_out.rows);
  v1::TargetReport report;
  report.set_target(set.targets[data.target]);
  report.set_baseline_mae(learning::MeanAbsoluteError(measured, held_out.baseline));

  // `subsets` has each row's subset, or -1.
  const auto add_scores = [&](std::string_view kind, const std::vector<int>& subsets, const auto& name_of) {
    std::map<int, Rows> by_subset;
    for (int row = 0; row < subsets.size(); ++row) by_subset[subsets[row]].push_back(row);
    by_subset.erase(-1);
    for (const auto& [subset, rows] : by_subset) {
      const learning::RegressionScores found = learning::ScoreRegression(
          measured(rows), predicted(rows), learning::Take(groups, rows), kTolerance, seed);
      v1::SubsetScores& scores = *report.add_scores();
      scores.set_kind(kind);
      scores.set_name(name_of(subset));
      scores.set_rows(rows.size());
      Write(found.mae, scores.mutable_mae());
      if (found.r2) Write(*found.r2, scores.mutable_r2());
      Write(found.within, scores.mutable_within_9_percent());
      scores.set_coverage(
          1.0 * std::ranges::count_if(rows, [&](int row) { return calibration.covered[row]; }) / rows.size());
    }
  };
  add_scores("overall", std::vector<int>(groups.size()), [](int) { return ""; });
  add_scores("cluster", clusters, [](int cluster) { return absl::StrCat(cluster + 1); });
  add_scores("grade", learning::Take(set.grades, held_out.rows),
             [&](int grade) { return set.grade_names[grade]; });

  for (int i = 0; i < calibration.weights.size(); ++i) {
    v1::Member& member = *report.add_members();
    member.set_name(kMemberNames[i]);
    member.set_weight(calibration.weights[i]);
    member.set_mae(learning::MeanAbsoluteError(measured, FromLearned(data.scale, held_out.predicted.col(i))));
  }
  AddImportances(data.coils, ranking, selection, report);
  report.mutable_graphs()->Assign(selection.reports.begin(), selection.reports.end());
  for (const int row : learning::SampleRows(measured.size(), kMostParityPoints, seed)) {
    v1::ParityPoint& point = *report.add_parity();
    point.set_measured(measured[row]);
    point.set_predicted(predicted[row]);
    point.set_cluster(clusters[row] + 1);
  }
  return report;
}

}  // namespace tundish::property
