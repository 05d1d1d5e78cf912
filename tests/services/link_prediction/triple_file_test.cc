#include "services/link_prediction/shared.h"
#include "tests/services/link_prediction/examples.h"

namespace tundish::link_prediction {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;
using test::TableOf;
using testing::ElementsAre;

std::vector<std::string> Read(const test::Rows& rows) {
  const Table table = TableOf(rows);
  std::vector<std::string> lines;
  for (const TripleRow& row : Must(ReadTripleRows(table)))
    lines.push_back(absl::StrCat(row.head, "|", row.relation, "|", row.tail));
  return lines;
}

TEST(TripleFile, GivesTheSameRowsHoweverItIsLaidOut) {
  const auto expected = ElementsAre("a|r|", "|r|b");
  EXPECT_THAT(Read({{" a", "r", ""}, {"", "r", "b "}}), expected);
  EXPECT_THAT(Read({{"a", "r", "", "0.5"}, {"", "r", "b", "1"}}), expected);
  EXPECT_THAT(Read({{"", "a", "r", "", ""}, {"", "", "r", "b", ""}}), expected);
  EXPECT_THAT(
      Read({{"Week 7"}, {"Tail", "note", "HEAD ", "Relation"}, {"", "x", "a", "r"}, {"b", "y", "", "r"}}),
      expected);
}

TEST(TripleFile, MayLackAColumnThatIsEmptyInEveryRow) {
  EXPECT_THAT(Read({{"a", "r"}}), ElementsAre("a|r|"));
  EXPECT_THAT(Read({{"", "r", "b"}}), ElementsAre("|r|b"));
  EXPECT_THAT(Read({{"Tail", "Relation"}, {"b", "r"}}), ElementsAre("|r|b"));
  EXPECT_THAT(Read({{"head", "tail"}, {"a", "b"}}), ElementsAre("a||b"));
}

TEST(TripleFile, IsRefusedIfItsColumnsAreUnclearOrItHasNoRows) {
  EXPECT_THAT(ReadTripleRows(TableOf({{"a", "b", "c", "d", "e"}})),
              FailsWith(StatusCode::kInvalidArgument, "add a header"));
  EXPECT_THAT(ReadTripleRows(TableOf({{"head", "relation", "tail"}})),
              FailsWith(StatusCode::kInvalidArgument, "no rows"));
}

TEST(TripleFile, KeepsUnseenEntitiesAndReportsEachRowThatItLeavesOut) {
  LinkData data = DataOf({{"a", "r", "caf\u00e9"}, {"b", "r", "a"}});
  const NumberedTriples file = Must(NumberTriples(
      TableOf(
          {{"b", "r", "cafe\u0301"}, {"new", "r", "a"}, {"new", "r", "a"}, {"a", "s", "b"}, {"a", "r", ""}}),
      data));
  EXPECT_THAT(file.source_rows, ElementsAre(1, 2));
  EXPECT_THAT(data.unseen_labels(), ElementsAre("new"));
  ASSERT_EQ(file.skipped.size(), 3);
  EXPECT_EQ(file.skipped[0].reason(), "it repeats row 2");
  EXPECT_EQ(file.skipped[1].reason(), "no training fact has the relation \"s\"");
  EXPECT_EQ(file.skipped[2].source_row(), 5);
}

TEST(TripleFile, IsRefusedIfMostRowsAreNotTriplesOfTheGraph) {
  LinkData data = DataOf({{"a", "r", "b"}, {"b", "r", "c"}});
  EXPECT_THAT(NumberTriples(TableOf({{"a", "c", "r"}, {"c", "a", "r"}}), data),
              FailsWith(StatusCode::kInvalidArgument, "The relations are: \"r\""));
}

}  // namespace
}  // namespace tundish::link_prediction
