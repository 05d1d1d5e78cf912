#include <random>
#include <set>

#include "tests/services/graph/units/served_units.h"

namespace tundish::graph {
namespace {

using absl::StatusCode;
using test::Ask;
using test::FailsWith;
using test::Must;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAreArray;

// The coils come first, as they may from an MES.
constexpr char kHeat[] = R"(
  units { id: "C1" kind: "Coil" parents: "S1" readings { key: "width" value: 1190 } defects: "Slivers"
          visits { equipment: "Hot mill" time { seconds: 9000 } } }
  units { id: "C2" kind: "coil" parents: "S2" visits { equipment: "hot-mill" time { seconds: 9500 } } }
  units { id: "S1" kind: "slab" parents: "H1" readings { key: "width" value: 1200 } readings { key: "speed" value: 1.2 }
          visits { equipment: "Caster 2" time { seconds: 1000 } end_time { seconds: 2000 } } }
  units { id: "S2" kind: "slab" parents: "H1" visits { equipment: "Caster 2" time { seconds: 3000 } } }
  units { id: "H1" kind: "heat" readings { key: "C" value: 0.1 } attributes { key: "grade" value: "S355" } })";

class Units : public test::StoreTest {
 protected:
  void SetUp() override {
    StoreTest::SetUp();
    if (database_ != nullptr) units_.emplace(*database_);
  }
  std::vector<std::string> Traced(const std::string& request) {
    return IdsOf(Must(units_->Trace(request)).units());
  }
  v1::ListUnitsResponse List(const std::string& request) {
    return Must(Ask<v1::ListUnitsRequest, v1::ListUnitsResponse>(units_->client(), request));
  }
  std::map<std::string, int> Counts() {
    const auto all = Must(Ask<v1::CountUnitsRequest, v1::CountUnitsResponse>(units_->client(), ""));
    std::map<std::string, int> counts;
    for (const auto* list : {&all.kinds(), &all.equipment(), &all.defects()}) {
      for (const v1::UnitCount& count : *list) counts[count.name()] = count.units();
    }
    return counts;
  }
  absl::Status Delete(const std::string& request) {
    return Ask<v1::DeleteUnitsRequest, v1::DeleteUnitsResponse>(units_->client(), request).status();
  }

  std::optional<ServedUnits> units_;
};

TEST_P(Units, AreTracedBothWaysAndInheritTheNearestValue) {
  EXPECT_EQ(Must(units_->Record(kHeat)).changes().created(), 5);
  EXPECT_EQ(Must(units_->Record(kHeat)).changes().unchanged(), 5);
  const v1::GetUnitResponse coil = Must(units_->Get(" c1 "));
  EXPECT_THAT(IdsOf(coil.ancestors()), ElementsAre("S1", "H1"));
  EXPECT_EQ(coil.values().numbers().at("width"), 1190);
  EXPECT_EQ(coil.values().numbers().at("C"), 0.1);
  EXPECT_EQ(coil.values().texts().at("grade"), "S355");
  EXPECT_THAT(units_->Get("S"), FailsWith(StatusCode::kNotFound, "these start so: \"S1\", \"S2\""));
  EXPECT_THAT(Traced("id: 'H1'"), ElementsAre("H1", "S1", "S2", "C1", "C2"));
  EXPECT_THAT(Traced("id: 'H1' kind: 'coil' page_size: 1 page_token: '1'"), ElementsAre("C2"));
  EXPECT_THAT(Traced("id: 'H1' page_token: '99'"), IsEmpty());

  // A shift takes in the slab that came before it and left during it, and not one that came at its end.
  EXPECT_THAT(Traced("equipment: 'caster 2' start_time { seconds: 1500 } end_time { seconds: 3000 }"),
              ElementsAre("S1", "C1"));
  EXPECT_THAT(Traced("equipment: 'Caster 2' start_time { seconds: 2001 }"), ElementsAre("S2", "C2"));
  Must(units_->Record("units { id: 'S3' visits { equipment: 'Caster 2' } }"));
  EXPECT_EQ(Must(units_->Trace("equipment: 'Caster 2' end_time { seconds: 5 }")).untimed_visits(), 1);
  EXPECT_THAT(Traced("equipment: 'Caster 2'"), testing::Contains("S3"));
  EXPECT_THAT(units_->Trace("equipment: 'Caster 9'"),
              FailsWith(StatusCode::kNotFound, "there are: \"Caster 2\", \"Hot mill\""));

  Must(units_->Record(
      R"(units { id: "H2" readings { key: "C" value: 0.2 } } units { id: "S1" parents: "H2" })"));
  const v1::GetUnitResponse mixed = Must(units_->Get("C1"));
  EXPECT_THAT(mixed.ambiguous(), ElementsAre("C"));
  EXPECT_FALSE(mixed.values().numbers().contains("C"));
}

TEST_P(Units, AreListedCorrectedAndDeletedWithTheirIndexes) {
  Must(units_->Record(kHeat));
  const v1::ListUnitsResponse first = List("page_size: 3");
  EXPECT_THAT(IdsOf(first.units()), ElementsAre("C2", "C1", "S2"));
  EXPECT_THAT(IdsOf(List("page_token: '" + first.next_page_token() + "'").units()), ElementsAre("S1", "H1"));
  EXPECT_THAT(IdsOf(List("defect: 'slivers' kind: 'coil'").units()), ElementsAre("C1"));

  Must(units_->Record(
      "units { id: 'S1' readings { key: 'speed' value: nan } defects: 'crack' defects: 'Crack' }"));
  EXPECT_EQ(Must(units_->Get("S1")).unit().readings().size(), 1);
  EXPECT_THAT(IdsOf(List("defective: true").units()), ElementsAre("C1", "S1"));
  Must(units_->Record("replace: true units { id: 'C1' kind: 'coil' parents: 'S2' }"));
  EXPECT_THAT(Traced("id: 'S1'"), ElementsAre("S1"));
  EXPECT_THAT(Delete("ids: 'S2' ids: 'C1'"),
              FailsWith(StatusCode::kFailedPrecondition, "\"C2\" was made from"));
  EXPECT_OK(Delete("ids: 'S2' ids: 'C1' ids: 'C2'"));
  EXPECT_EQ(Counts(), (std::map<std::string, int>{{"heat", 1}, {"slab", 1}, {"Caster 2", 1}, {"crack", 1}}));
}

TEST_P(Units, RefuseAWholeCallThatHasABadReport) {
  Must(units_->Record(kHeat));
  const auto before = Counts();
  for (const auto& [report, words] : std::map<std::string, std::string>{
           {"id: 'H1' parents: 'C1'", "made from itself"},
           {"id: 'N' parents: 'N'", "made from itself"},
           {"id: 'H1' kind: 'coil'", "known as a heat, not a coil"},
           {"id: 'H1' simulated: true", "known as real"},
           {"id: ' '", "the id is empty"},
           {"id: 'N' readings { key: 'x' value: inf }", "is infinite"},
           {"id: 'N' time { seconds: -5 }", "after the start of 1970"},
           {"id: 'N' visits { equipment: 'm' time { seconds: 9 } end_time { seconds: 8 } }",
            "no later than its end"},
           {"id: '" + std::string(257, 'x') + "'", "256 bytes"}}) {
    EXPECT_THAT(units_->Record("units { id: 'fine' kind: 'coil' } units { " + report + " }"),
                FailsWith(StatusCode::kInvalidArgument, words));
  }
  EXPECT_EQ(Counts(), before);
  EXPECT_THAT((Ask<v1::RecordUnitsRequest, v1::RecordUnitsResponse>(units_->reader(), kHeat)),
              FailsWith(StatusCode::kPermissionDenied, "editor"));
}

TEST_P(Units, AreNotSetBackByALateRetry) {
  const std::string first = "request_id: 'r1' units { id: 'H' readings { key: 'C' value: 1 } }";
  Must(units_->Record(first));
  Must(units_->Record("units { id: 'H' readings { key: 'C' value: 2 } }"));
  EXPECT_EQ(Must(units_->Record(first)).changes().created(), 1);
  EXPECT_EQ(Must(units_->Get("H")).unit().readings().at("C"), 2);
}

TEST_P(Units, TraceAsAPlainSearchDoesWhateverTheOrderOfReports) {
  constexpr int kUnits = 300;
  std::mt19937 random(3);
  std::vector<std::set<int>> ancestors(kUnits);
  std::vector<std::string> reports = {"units { id: 'U0' }"};
  for (int unit = 1; unit < kUnits; ++unit) {
    for (int i = 0; i < 2; ++i) {
      const int parent = random() % unit;
      ancestors[unit].insert(parent);
      ancestors[unit].insert(ancestors[parent].begin(), ancestors[parent].end());
      reports.insert(reports.end(), 1 + i,
                     absl::StrCat("units { id: 'U", unit, "' parents: 'U", parent, "' }"));
    }
  }
  std::ranges::shuffle(reports, random);
  for (size_t i = 0; i < reports.size(); i += 100)
    Must(units_->Record(
        absl::StrJoin(std::span(reports).subspan(i, std::min<size_t>(100, reports.size() - i)), " ")));
  for (int unit = 0; unit < kUnits; unit += 23) {
    std::vector<std::string> up, down;
    for (int other = 0; other < kUnits; ++other) {
      if (ancestors[unit].contains(other)) up.push_back(absl::StrCat("U", other));
      if (ancestors[other].contains(unit) || other == unit) down.push_back(absl::StrCat("U", other));
    }
    EXPECT_THAT(IdsOf(Must(units_->Get(absl::StrCat("U", unit))).ancestors()), UnorderedElementsAreArray(up));
    EXPECT_THAT(Traced(absl::StrCat("page_size: 1000 id: 'U", unit, "'")), UnorderedElementsAreArray(down));
  }
}

TEST_P(Units, GoWithADefectThroughTheirHeatsAndNeverMixRealWithSimulated) {
  for (const bool simulated : {true, false}) {
    std::string reports;
    for (int heat = 0; heat < 200; ++heat) {
      const std::string id = absl::StrCat(simulated ? "SIM" : "H", heat),
                        flag = simulated ? " simulated: true" : "";
      absl::StrAppend(&reports, "units { id: '", id, "' visits { equipment: 'Ladle ", heat % 4, "' }", flag,
                      " } ", "units { kind: 'coil' id: '", id, "c' parents: '", id,
                      "' time { seconds: ", 1000 + heat, " }", flag,
                      heat % 4 == (simulated ? 1 : 2) && heat % 5 != 0 ? " defects: 'Slivers' } " : " } ");
    }
    Must(units_->Record(reports));
    const auto found = Must(Ask<v1::FindAssociationsRequest, v1::FindAssociationsResponse>(
        units_->client(), "defect: 'slivers'"));
    EXPECT_EQ(found.simulated(), simulated);
    EXPECT_EQ(found.units(), 200);
    ASSERT_EQ(found.associations_size(), 1);
    EXPECT_EQ(found.associations(0).condition(), simulated ? "passed Ladle 1" : "passed Ladle 2");
  }
  const auto none = Must(Ask<v1::FindAssociationsRequest, v1::FindAssociationsResponse>(
      units_->client(), "defect: 'slivers' start_time { seconds: 5000 }"));
  EXPECT_EQ(none.units(), 0);
}

ON_BOTH_STORES(Units);

}  // namespace
}  // namespace tundish::graph
