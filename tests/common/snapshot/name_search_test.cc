#include "common/snapshot/name_search.h"

#include "common/snapshot/name_key.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

using absl::StatusCode;

class Names : public testing::Test {
 protected:
  absl::StatusOr<std::string_view> Resolve(std::string_view words) {
    ASSIGN_OR_RETURN(const auto entity, snapshot::Resolve(*graph_, words));
    return graph_->Name(entity);
  }

  std::string_view Best(std::string_view words) {
    return graph_->Name(Must(snapshot::Search(*graph_, words, 3)).at(0).entity);
  }

  const snapshot::SnapshotPtr graph_ = SnapshotOf({{"high sulphur", "causes", "centre segregation"},
                                                   {"low Mn", "causes", "centreline crack"},
                                                   {"mould level", "causes", "中心偏析"},
                                                   {"pump 1", "causes", "Трещина"},
                                                   {"roll 1.2", "causes", "Längsriss"},
                                                   {"CO", "causes", "Co"},
                                                   {"symmetric flow", "causes", "centre segregation"}});
};

TEST_F(Names, ForgiveCaseAccentsSpellingSpacingOneTypoAndAQuestion) {
  for (const char* words : {"Center Segregation", "centre-segregation", "centre segregaton",
                            "centre segregatoin", "What causes centre segregation?"}) {
    EXPECT_EQ(Must(Resolve(words)), "centre segregation") << words;
  }
  EXPECT_EQ(Must(Resolve("center line crack")), "centreline crack");
  EXPECT_EQ(Must(Resolve("high sulfur")), "high sulphur");
  EXPECT_EQ(Must(Resolve("MOLD LEVEL")), "mould level");
  EXPECT_EQ(Must(Resolve("langsriss")), "Längsriss");
  EXPECT_EQ(Must(Resolve("трещина")), "Трещина");
}

TEST_F(Names, AreNeverTakenForANeighbourThatMeansSomethingElse) {
  EXPECT_THAT(Resolve("pump 2"), FailsWith(StatusCode::kNotFound, "the nearest names are: \"pump 1\""));
  for (const char* words : {"low Mo", "roll 12", "中间偏析", "asymmetric flow", "segregation", "?"}) {
    EXPECT_THAT(Resolve(words), FailsWith(StatusCode::kNotFound, "")) << words;
  }
}

TEST_F(Names, ThatDifferOnlyInCaseNeedTheExactOne) {
  EXPECT_EQ(Must(Resolve("Co")), "Co");
  EXPECT_THAT(Resolve("co"), FailsWith(StatusCode::kInvalidArgument, "\"CO\", \"Co\""));
}

TEST_F(Names, AreFoundByAPartInAnyScript) {
  EXPECT_EQ(Best("偏析"), "中心偏析");
  EXPECT_EQ(Best("Mn"), "low Mn");
  EXPECT_EQ(Best("segregaton"), "centre segregation");
  EXPECT_EQ(Best("трещ"), "Трещина");
  EXPECT_EQ(Best(""), "centre segregation");
  EXPECT_THAT(Must(snapshot::Search(*graph_, "xyzzy", 3)), testing::IsEmpty());
}

TEST(EditDistance, CountsASwapAsOne) {
  EXPECT_EQ(snapshot::EditDistance(U"kitten", U"sitting"), 3);
  EXPECT_EQ(snapshot::EditDistance(U"crack", U"carck"), 1);
  EXPECT_EQ(snapshot::EditDistance(U"", U"abc"), 3);
}

}  // namespace
}  // namespace tundish::test
