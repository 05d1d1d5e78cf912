#include <random>

#include "services/diagnosis/unit_causes/cause_ranker.h"
#include "tests/support/fixtures.h"

namespace tundish::diagnosis {
namespace {

using test::FailsWith;
using test::Must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Triples = std::vector<std::array<std::string, 3>>;

// Bulging has three sources and superheat one, so their priors are 3/4 and 1/4.
const Triples kGraph = {{"bulging", "causes", "segregation"},
                        {"bulging", "causes", "segregation"},
                        {"bulging", "causes", "segregation"},
                        {"high superheat", "causes", "segregation"},
                        {"high superheat", "has sign", "too hot"},
                        {"too hot", "measured at", "superheat"},
                        {"too hot", "above", "35"},
                        {"superheat", "unit", "°C"},
                        {"high superheat", "remedy", "tap colder"}};

Triples With(const Triples& more) {
  Triples all = kGraph;
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

v1::CauseRanking Rank(const Triples& triples, const std::map<std::string, double>& readings,
                      const std::vector<v1::DefectCase>& confirmed = {}) {
  const snapshot::SnapshotPtr graph = test::SnapshotOf(triples);
  common::v1::Record values;
  values.mutable_numbers()->insert(readings.begin(), readings.end());
  v1::CauseRanking ranking;
  Must(CauseRanker(graph, *graph->FindEntity("segregation"), confirmed).Rank(values, 10, ranking));
  return ranking;
}

TEST(UnitCauses, WithoutReadingsKeepTheGraphsOrderAndSayWhatToMeasure) {
  const v1::CauseRanking ranking = Rank(kGraph, {{"superheat", NAN}, {"width", 1200}});
  EXPECT_EQ(ranking.signs_read(), 0);
  EXPECT_EQ(ranking.causes(0).name(), "bulging");
  EXPECT_DOUBLE_EQ(ranking.causes(0).probability(), 0.75);
  EXPECT_THAT(ranking.causes(1).not_measured(), ElementsAre("superheat"));
}

TEST(UnitCauses, FollowBayesRule) {
  // The sign shows with 1 - 0.9 * 0.2 = 0.82 under its cause, and 0.1 otherwise.
  const v1::CauseRanking hot = Rank(kGraph, {{"Superheat (°C)", 41}});
  const v1::UnitCause& first = hot.causes(0);
  EXPECT_EQ(first.name(), "high superheat");
  EXPECT_NEAR(first.probability(), 8.2 / (8.2 + 3), 1e-9);
  EXPECT_DOUBLE_EQ(first.prior(), 0.25);
  EXPECT_EQ(first.evidence(0).reading(), "Superheat (°C)");
  EXPECT_EQ(first.evidence(0).finding(), "above the limit of 35 °C");
  EXPECT_NEAR(first.evidence(0).factor(), 8.2, 1e-9);
  EXPECT_THAT(first.remedies(), ElementsAre("tap colder"));
  EXPECT_NEAR(Rank(kGraph, {{"superheat", 35}}).causes(1).probability(), 0.2 / (0.2 + 3), 1e-9);
}

TEST(UnitCauses, TakeNoReadingInAnotherUnitForTheSigns) {
  EXPECT_EQ(Rank(kGraph, {{"superheat (°F)", 60}}).signs_read(), 0);
}

TEST(UnitCauses, UseTheSignsOfWhatIsBehindACauseEvenInACycle) {
  const Triples deep = With({{"worn rolls", "causes", "bulging"},
                             {"bulging", "causes", "worn rolls"},
                             {"worn rolls", "reading", "gap"},
                             {"worn rolls", "above", "0,5"},
                             {"worn rolls", "remedy", "change the segment"}});
  const v1::UnitCause first = Rank(deep, {{"gap", 0.9}}).causes(0);
  const double likelihood = 0.25 + 0.75 * 8.2;
  EXPECT_NEAR(first.probability(), 3 * likelihood / (3 * likelihood + 1), 1e-9);
  EXPECT_THAT(first.behind(), ElementsAre("worn rolls"));
  EXPECT_THAT(first.remedies(), ElementsAre("change the segment"));
  EXPECT_THAT(Rank(deep, {{"gap", 0.1}}).causes(0).behind(), IsEmpty());
}

TEST(UnitCauses, NameASignThatCannotBeUsed) {
  EXPECT_THAT(
      Rank(With({{"bulging", "reading", "bulge"}, {"bulging", "above", "1,500"}}), {{"bulge", 2}}).notes(),
      ElementsAre(HasSubstr("\"bulging\" has the limit \"1,500\"")));
  EXPECT_THAT(Rank(With({{"bulging", "above", "2"}}), {}).notes(),
              ElementsAre(HasSubstr("names no reading")));
}

TEST(UnitCauses, LearnFromConfirmedCasesAReadingThatNoSignNamesAndIgnoreNoise) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  std::vector<v1::DefectCase> confirmed(120);
  for (size_t i = 0; i < confirmed.size(); ++i) {
    confirmed[i].set_cause(i % 3 == 0 ? "bulging" : "high superheat");
    auto& readings = *confirmed[i].mutable_values()->mutable_numbers();
    readings["roll force"] = i == 7 ? 9999 : 20 + 3 * normal(random) + (i % 3 == 0 ? 12 : 0);
    readings["width"] = 1200 + 100 * normal(random);
    readings["constant"] = 0.1;
  }
  confirmed[5].set_cause("a cause that has left the graph");
  const v1::CauseRanking high = Rank(kGraph, {{"roll force", 34}, {"width", 1300}}, confirmed);
  EXPECT_EQ(high.confirmed_cases(), 119);
  EXPECT_EQ(high.causes(0).name(), "bulging");
  EXPECT_GT(high.causes(0).probability(), 0.8);
  EXPECT_NEAR(high.causes(0).prior(), (40 + 40 * 0.75) / (119 + 40), 1e-9);
  for (const v1::UnitCause& cause : high.causes()) {
    for (const v1::ReadingEvidence& evidence : cause.evidence()) EXPECT_EQ(evidence.reading(), "roll force");
  }
  EXPECT_EQ(Rank(kGraph, {{"roll force", 19}}, confirmed).causes(0).name(), "high superheat");
}

TEST(UnitCauses, AlwaysGetProbabilitiesThatSumToOne) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const auto name = [&](std::string_view kind) { return absl::StrCat(kind, random() % 8); };
    Triples triples = {{"cause0", "causes", "segregation"}};
    std::map<std::string, double> readings;
    std::vector<v1::DefectCase> confirmed(random() % 40);
    for (int i = 0; i < 8; ++i) {
      const std::string sign = absl::StrCat("sign", i);
      triples.insert(triples.end(), {{name("cause"), "causes", "segregation"},
                                     {name("cause"), "causes", name("cause")},
                                     {name("cause"), "has sign", sign},
                                     {sign, "reading", name("r")},
                                     {sign, "below", "0"}});
      readings[name("r")] = std::ldexp(static_cast<int>(random() % 3) - 1, random() % 1000);
      for (v1::DefectCase& one : confirmed) {
        one.set_cause(name("cause"));
        (*one.mutable_values()->mutable_numbers())[name("r")] =
            std::ldexp(static_cast<int>(random() % 3) - 1, random() % 9);
      }
    }
    double sum = 0;
    const v1::CauseRanking ranking = Rank(triples, readings, confirmed);
    for (const v1::UnitCause& cause : ranking.causes()) sum += cause.probability();
    ASSERT_NEAR(sum, 1, 1e-9) << trial;
  }
}

TEST(UnitCauses, RefuseACauseThatIsNotTheDefects) {
  const snapshot::SnapshotPtr graph = test::SnapshotOf(kGraph);
  const snapshot::EntityId defect = *graph->FindEntity("segregation");
  EXPECT_EQ(Must(ResolveCause(*graph, defect, "High Superheat")), graph->FindEntity("high superheat"));
  EXPECT_THAT(ResolveCause(*graph, defect, "tap colder"),
              FailsWith(absl::StatusCode::kInvalidArgument, "choose from: \"bulging\", \"high superheat\""));
}

}  // namespace
}  // namespace tundish::diagnosis
