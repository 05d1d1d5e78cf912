#include "services/graph/fusion/duplicates.h"
#include "tests/services/graph/replica.h"
#include "tundish/graph/v1/fusion.pb.h"

namespace tundish::test {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

using Triples = std::vector<std::array<std::string, 3>>;

// Each as "merged>kept".
std::vector<std::string> Pairs(const Triples& triples) {
  const auto snapshot = SnapshotOf(triples);
  std::vector<std::string> pairs;
  for (const graph::Duplicate& duplicate : graph::FindDuplicates(*snapshot, 0.5))
    pairs.push_back(absl::StrCat(snapshot->Name(duplicate.merged), ">", snapshot->Name(duplicate.kept)));
  return pairs;
}

// The two share their one fact.
Triples Twins(const std::string& a, const std::string& b) {
  return {{a, "causes", "z"}, {b, "causes", "z"}, {b, "causes", "y"}};
}

TEST(Duplicates, AreFoundByCaseSpellingTyposAbbreviationsAndInitials) {
  for (const auto& [a, b] : {std::pair("Mold-Level", "mould level"),
                             {"hydarulic pump", "hydraulic pump"},
                             {"hyd cyl 2", "hydraulic cylinder 2"},
                             {"brg housing", "bearing housing"},
                             {"SEN", "submerged entry nozzle"},
                             {"seal leaks", "seal leak"},
                             {"pump hydraulic", "hydraulic pump"},
                             {"Pump1", "Pump 1"}})
    EXPECT_THAT(Pairs(Twins(a, b)), ElementsAre(absl::StrCat(a, ">", b)));
}

TEST(Duplicates, AreNeverNumberedOrOppositeThingsHoweverMuchTheyShare) {
  for (const auto& [a, b] : {std::pair("Pump 1", "Pump 2"),
                             {"high casting speed", "low casting speed"},
                             {"phase A current", "phase B current"},
                             {"microsegregation", "macrosegregation"},
                             {"inner race", "outer race"},
                             {"CO", "Co"},
                             {"gap 1.5 mm", "gap 15 mm"},
                             {"zone -1", "zone 1"},
                             {"iron sulphide", "iron sulphite"},
                             {"symmetric flow", "asymmetric flow"},
                             {"stand 1 roll 2", "stand 2 roll 1"},
                             {"left hand drive", "right hand drive"},
                             {"LH drive motor", "RH drive motor"},
                             {"oil pump", "pump"},
                             {"inlet valve", "outlet valve"},
                             {"upper roll", "lower roll"},
                             {"overheated oil", "unheated oil"},
                             {"stand II drive", "stand III drive"},
                             {"HP pump", "LP pump"},
                             {"min oil level", "max oil level"},
                             {"increase the speed", "decrease the speed"},
                             {"C++ fault", "C fault"}})
    EXPECT_THAT(Pairs(Twins(a, b)), IsEmpty()) << a;
}

TEST(Duplicates, NeedSharedNeighboursWhereTheNamesLeaveDoubt) {
  Triples together;
  for (int i = 0; i < 12; ++i)
    together.insert(together.end(),
                    {{"seam", "causes", absl::StrCat(i)}, {"seal", "causes", absl::StrCat(i)}});
  EXPECT_THAT(Pairs({{"seam", "causes", "n"}, {"seal", "causes", "m"}, {"seal seam", "causes", "k"}}),
              IsEmpty());
  EXPECT_EQ(Pairs(together).size(), 1);
  EXPECT_THAT(Pairs({{"hydarulic pump", "causes", "hydraulic pump"}}), IsEmpty())
      << "a fact between them says that they are two";
}

class Fusion : public ServiceTest {
 protected:
  Fusion() {
    Must(service_.Import(TableOf(
        {{"wear", "causes", "seal leak"}, {"wear", "causes", "seal laek"}, {"dirt", "causes", "seal laek"}},
        "log.csv")));
    Must(
        service_.Import(TableOf({{"name", "type", "aliases"}, {"seal laek", "fault", "drip"}}, "names.csv")));
  }
  auto Merge(const std::string& kept, const std::string& merged) {
    return RPC(service_, MergeEntities, "merge { kept: '" + kept + "' merged: '" + merged + "' }");
  }
};

TEST_F(Fusion, MergesOnlyOnAcceptanceAndKeepsAliasesAndSources) {
  const std::vector<std::string> before = service_.Facts();
  EXPECT_EQ(Must(RPC(service_, FindDuplicates, "validate_only: true")).duplicates_size(), 1);
  EXPECT_EQ(Must(RPC(service_, CountReviewItems, "")).waiting(), 0);
  EXPECT_EQ(Must(RPC(service_, FindDuplicates, "")).counts().queued(), 1);
  EXPECT_EQ(service_.Facts(), before);
  const v1::ReviewItem item = Must(RPC(service_, ListReviewItems, "")).items(0);
  const int revision =
      Must(RPC(service_, DecideReviewItems,
               absl::StrCat("decisions { state: REVIEW_STATE_ACCEPTED id: ", item.id(),
                            " swap: ", item.merge().kept() == "seal leak" ? "false" : "true", " }")))
          .revision();

  EXPECT_THAT(service_.Facts(), ElementsAre("dirt causes seal leak", "wear causes seal leak"));
  const auto around = Must(service_.Neighbours("entity: 'drip'"));
  EXPECT_EQ(std::tuple(around.entity().name(), around.entity().type()), std::tuple("seal leak", "fault"));
  EXPECT_THAT(around.entity().aliases(), ElementsAre("seal laek", "drip"));
  EXPECT_EQ(std::tuple(around.facts(0).source_count(), around.facts(0).sources(1).row()), std::tuple(2, 2));

  ASSERT_OK(service_.Undo(revision));
  EXPECT_EQ(service_.Facts(), before);
  ASSERT_OK(RPC(service_, DecideReviewItems,
                absl::StrCat("decisions { state: REVIEW_STATE_REJECTED id: ", item.id(), " }")));
  const auto again = Must(RPC(service_, FindDuplicates, ""));
  EXPECT_EQ(std::tuple(again.duplicates_size(), again.counts().decided()), std::tuple(0, 1));
}

TEST_F(Fusion, PartsAMergedEntityWithTheFactsThatCameUnderItsNameSince) {
  ASSERT_OK(Merge("seal leak", "seal laek"));
  EXPECT_THAT(Merge("wear", "seal laek"), FailsWith(StatusCode::kFailedPrecondition, "into \"seal leak\""));
  EXPECT_THAT(Merge("wear", "Dirt"), FailsWith(StatusCode::kNotFound, "exactly"));
  ASSERT_OK(
      service_.Edit("add { head: 'heat' relation: 'causes' tail: 'seal laek' } remove { head: 'dirt' "
                    "relation: 'causes' tail: 'seal leak' }"));
  const Replica restarted(Must(store::Database::Open(folder_.path(), "graph")));
  EXPECT_THAT(restarted.Facts(), ElementsAre("heat causes seal leak", "wear causes seal leak"));
  EXPECT_THAT(RPC(service_, UnmergeEntity, "entity: 'seal leak'"),
              FailsWith(StatusCode::kFailedPrecondition, "\"seal laek\""));
  ASSERT_OK(RPC(service_, UnmergeEntity, "entity: 'seal laek'"));
  EXPECT_THAT(restarted.Facts(),
              ElementsAre("heat causes seal laek", "wear causes seal laek", "wear causes seal leak"));
  EXPECT_THAT(Must(service_.Neighbours("entity: 'seal leak'")).entity().aliases(), IsEmpty());
}

}  // namespace
}  // namespace tundish::test
