#include "services/property/method/regressor.h"

#include "services/property/metallurgy.h"
#include "services/property/method/features.h"
#include "tests/support/matchers.h"

namespace tundish::property {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;
using testing::HasSubstr;

enum Column { kCarbon, kManganese, kCoiling, kLine, kUnrelated };

// Three grades, two coils to a heat. Yield scatters four times as much in the last grade as in the first.
TrainingSet SimulatedSet(int rows, uint32_t seed) {
  TrainingSet set{.inputs = {{"C", InputKind::kElement, "C"},
                             {"Mn ppm", InputKind::kElement, "Mn", 1e-4},
                             {"CT", InputKind::kProcess, "coiling temperature"},
                             {"line", InputKind::kCategory, "", 1, 3},
                             {"unrelated", InputKind::kProcess}},
                  .x = Matrix(rows, 5),
                  .targets = {"yield", "bend"},
                  .y = Matrix(rows, 2),
                  .grade_names = {"A", "B", "C"}};
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  for (int row = 0; row < rows; ++row) {
    const int grade = row / 2 % 3, line = random() % 3;
    set.groups.push_back(row / 2);
    set.grades.push_back(grade);
    set.x.row(row) << 0.05 + 0.06 * grade + 0.004 * normal(random),
        (grade == 1 ? 14000 : 5000) + 400 * normal(random), 600 + 30 * normal(random), line, normal(random);
    const float cooling = 600 - set.x(row, kCoiling);
    set.y(row, 0) =
        350 + 600 * set.x(row, kCarbon) + cooling + 40 * (line == 1) + (4 << grade) * normal(random);
    set.y(row, 1) = row % 4 == 0 ? NAN : cooling / 10 + normal(random);
    if (row % 50 == 0) set.x(row, kUnrelated) = NAN;
  }
  return set;
}

std::unique_ptr<const Regressor> Fit(const TrainingSet& set, Method method = Method::kBlend) {
  return Must(Regressor::Load(Must(Train(set, {.method = method})).bytes));
}

TrainingSet YieldOnly(TrainingSet set) {
  set.targets.resize(1);
  set.y = set.y.col(0).eval();
  return set;
}

TEST(Regressor, PredictsNewCoilsWithHonestIntervalsAndProbabilities) {
  const TrainingSet fresh = SimulatedSet(1500, 1);
  const auto regressor = Fit(SimulatedSet(600, 0));
  const Predictions predicted = regressor->Predict(fresh.x);
  // The noise alone gives 7.4 and 0.8.
  const double most_errors[] = {10, 1};
  for (int t = 0; t < 2; ++t) {
    const auto y = fresh.y.col(t).array();
    const double known = y.isFinite().count();
    EXPECT_LT(y.isFinite().select((y - predicted.value.col(t).array()).abs(), 0).sum() / known,
              most_errors[t]);
    EXPECT_NEAR((y >= predicted.lower.col(t).array() && y <= predicted.upper.col(t).array()).count() / known,
                0.9, 0.04);
  }

  std::vector<double> widths(3);
  double expected = 0, met = 0;
  for (int row = 0; row < 1500; ++row) {
    widths[fresh.grades[row]] += predicted.upper(row, 0) - predicted.lower(row, 0);
    if (std::isnan(fresh.y(row, 1))) continue;
    expected +=
        regressor->ProbabilityWithin(predicted, row, std::vector<Bounds>{{.minimum = 420}, {.maximum = 1}});
    met += fresh.y(row, 0) >= 420 && fresh.y(row, 1) <= 1;
  }
  EXPECT_GT(widths[2], 1.5 * widths[0]);
  EXPECT_NEAR(expected / met, 1, 0.12);
  const std::vector<Bounds> interval = {{predicted.lower(0, 0), predicted.upper(0, 0)}, {}};
  EXPECT_NEAR(regressor->ProbabilityWithin(predicted, 0, interval), 0.9, 0.01);
  EXPECT_GT(regressor->ProbabilityWithin(predicted, 0, std::vector<Bounds>{{.maximum = -1}, {}}), 0);
  EXPECT_LT(regressor->ProbabilityWithin(predicted, 0, std::vector<Bounds>(2)), 1);
}

TEST(Regressor, AnswersAnyCoilAloneAsInABatch) {
  const auto regressor = Fit(YieldOnly(SimulatedSet(200, 0)));
  Matrix x = SimulatedSet(300, 1).x;
  const float odd[] = {NAN, INFINITY, -INFINITY, 3e38, -1, 0, 0.5, 7};
  std::mt19937 random(0);
  for (int i = 0; i < 400; ++i) x(random() % x.size()) = odd[random() % 8];
  const Predictions all = regressor->Predict(x);
  ASSERT_TRUE(all.lower.allFinite() && all.upper.allFinite() && (all.spread.array() > 0).all());
  for (int row = 0; row < x.rows(); ++row) {
    const Predictions one = regressor->Predict(x.row(row));
    ASSERT_EQ(one.value(0), all.value(row));
    ASSERT_EQ(one.upper(0), all.upper(row));
    ASSERT_EQ(one.clusters[0], all.clusters[row]);
    ASSERT_TRUE(one.lower(0) < one.value(0) && one.value(0) < one.upper(0));
  }
  EXPECT_EQ(regressor->Predict(Matrix(0, 5)).value.rows(), 0);
}

TEST(Regressor, IsLessSureWithoutAnInputThatMatters) {
  Matrix x = SimulatedSet(2, 1).x.row(1).replicate(3, 1);
  x(1, kCoiling) = x(2, kUnrelated) = NAN;
  const Matrix spread = Fit(YieldOnly(SimulatedSet(300, 0)), Method::kGcn)->Predict(x).spread;
  EXPECT_GT(spread(1), 2 * spread(0));
  EXPECT_LT(spread(2), 1.3 * spread(0));
}

TEST(Regressor, RefusesBytesThatAreCutShortOrWhosePartsDoNotFit) {
  const std::string bytes = Must(Train(YieldOnly(SimulatedSet(30, 0)), {})).bytes;
  EXPECT_OK(Regressor::Load(bytes));
  std::mt19937 random(0);
  for (int trial = 0; trial < 50; ++trial)
    EXPECT_EQ(Regressor::Load(bytes.substr(0, random() % bytes.size())).status().code(),
              StatusCode::kDataLoss);
  saved::Regressor stored;
  ASSERT_TRUE(stored.ParseFromString(bytes));
  stored.mutable_targets(0)->add_weights(0);
  EXPECT_THAT(Regressor::Load(stored.SerializeAsString()), FailsWith(StatusCode::kDataLoss, "do not fit"));
}

TEST(Train, GivesOneModelForASeedAndReportsOnTheCallersThread) {
  const TrainingSet set = YieldOnly(SimulatedSet(100, 0));
  const auto caller = std::this_thread::get_id();
  std::vector<double> fractions;
  int epochs = 0;
  TrainingOptions options;
  options.progress = [&](double fraction, std::string_view) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    fractions.push_back(fraction);
  };
  options.epoch = [&](const neural::EpochReport& report) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(report.epoch, ++epochs);
  };
  const std::string bytes = Must(Train(set, options)).bytes;
  EXPECT_TRUE(std::ranges::is_sorted(fractions) && fractions.back() == 1 && epochs > 0);
  EXPECT_TRUE(bytes == Must(Train(set, {})).bytes);
  EXPECT_TRUE(bytes != Must(Train(set, {.seed = 1})).bytes);
}

TEST(Train, DescribesItsWorkForTheCard) {
  const Trained trained = Must(Train(YieldOnly(SimulatedSet(900, 0)), {}));
  ASSERT_EQ(trained.router.clusters_size(), 3);
  EXPECT_EQ(trained.router.hierarchical_agreement(), 1);
  for (const v1::Cluster& cluster : trained.router.clusters()) {
    ASSERT_EQ(cluster.grades_size(), 1);
    EXPECT_NEAR(cluster.centre().at("Mn ppm"), cluster.grades().contains("B") ? 14000 : 5000, 150);
  }
  const v1::TargetReport& report = trained.targets[0];
  ASSERT_EQ(report.scores_size(), 7);
  EXPECT_EQ(report.scores(0).rows(), 900);
  EXPECT_LT(report.scores(0).mae().upper(), report.baseline_mae() / 3);
  EXPECT_EQ(report.scores(6).name(), "C");
  EXPECT_GT(report.scores(6).mae().lower(), report.scores(4).mae().upper());
  EXPECT_EQ(report.members_size(), 3);
  ASSERT_EQ(report.importances_size(), 9);
  for (const v1::Importance& importance : report.importances()) {
    EXPECT_EQ(importance.has_pearson(), importance.input() != "line");
    EXPECT_TRUE(importance.input() != "CT" || (importance.permutation() > 5 && importance.pearson() < -0.4));
    EXPECT_TRUE(importance.input() != "unrelated" || importance.permutation() < 0.5);
  }
  for (const v1::FeatureGraph& graph : report.graphs()) {
    ASSERT_EQ(graph.candidate_mae_size(), 4);
    for (const auto& [name, mae] : graph.candidate_mae())
      EXPECT_GE(mae, graph.candidate_mae().at(graph.chosen()));
  }
  EXPECT_THAT(trained.notes[0], HasSubstr("at the coiling temperature: A1, A3, DF, VF. 900 of 900 rows"));
}

TEST(Train, FindsNoSkillWhereOnlyTheHeatTellsTheResult) {
  TrainingSet set = YieldOnly(SimulatedSet(300, 0));
  set.inputs[kLine].levels = 150;
  std::mt19937 random(0);
  for (int row = 0; row < 300; row += 2) {
    set.x(row, kLine) = set.groups[row];
    set.x.row(row + 1) = set.x.row(row);
    set.y(row) = set.y(row + 1) = 300 + random() % 100;
  }
  const v1::TargetReport report = Must(Train(set, {})).targets[0];
  EXPECT_GT(report.scores(0).mae().value(), 0.95 * report.baseline_mae());
}

TEST(Train, CopesWithOneInputNoCompositionAndAConstantTarget) {
  TrainingSet set = SimulatedSet(60, 0);
  set.inputs = {set.inputs[kCoiling]};
  set.x = set.x.col(kCoiling).eval();
  set.y.col(0).setConstant(355);
  const Trained trained = Must(Train(set, {}));
  EXPECT_EQ(trained.router.clusters_size(), 1);
  EXPECT_EQ(trained.targets[1].graphs(0).chosen(), "process chain");
  const Predictions predicted = Must(Regressor::Load(trained.bytes))->Predict(Matrix{{620}});
  EXPECT_NEAR(predicted.value(0), 355, 1e-3);
  EXPECT_NEAR(predicted.value(1), -2, 1.5);
}

TEST(Train, NamesATargetWithTooFewResults) {
  EXPECT_THAT(Train(SimulatedSet(32, 0), {}),
              FailsWith(StatusCode::kInvalidArgument, "\"bend\" has 24 results"));
}

TEST(Features, HaveTheMetallurgyThatTheUserDidNotBring) {
  TrainingSet set = SimulatedSet(30, 0);
  set.inputs[kUnrelated] = {"Thermo-Calc A3", InputKind::kMetallurgy, "A3"};
  const Matrix x = ComputeFeatures(FitFeatures(set), set.x);
  const Steel steel{.c = x(1, kCarbon), .mn = x(1, kManganese) / 1e4};
  ASSERT_EQ(x.cols(), 8);
  EXPECT_FLOAT_EQ(x(1, 5), Ae1(steel));
  EXPECT_NEAR(x(1, 7), FerriteAt(steel, x(1, kCoiling)).fraction, 1e-5);
  set.inputs[kManganese].meaning = "Cr";
  EXPECT_TRUE(FitFeatures(set).computed().empty());
}

}  // namespace
}  // namespace tundish::property
