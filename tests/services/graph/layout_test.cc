#include "services/graph/layout.h"

#include "services/graph/default_roles.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

namespace v1 = graph::v1;
using testing::HasSubstr;
using testing::StartsWith;

// How the rows are read, or why they are not.
std::string ReadAs(const Rows& rows, const std::string& request = "") {
  const auto layout =
      graph::SettleLayout(TableOf(rows), Proto<v1::ImportTableRequest>(request), snapshot::Snapshot("g"));
  return layout.ok() ? layout->in_words : std::string(layout.status().message());
}

TEST(Layout, FindsATripleHeaderInAnyOrderBelowATitle) {
  EXPECT_EQ(ReadAs({{"Caster 2", "March", "draft"},
                    {" Object", "WEIGHT", "Subject", "predicate"},
                    {"b", "1", "a", "r"}}),
            "triples: head in column 3, relation in column 4, tail in column 1, weight in column 2 (header "
            "in row 2)");
}

TEST(Layout, TakesRowsWithoutAHeaderAsTriplesOnlyOnEvidence) {
  EXPECT_THAT(ReadAs({{"a", "leads to", "b"}}), StartsWith("triples"));
  EXPECT_THAT(ReadAs({{"a", "looks odd with", "b"}, {"a", "causes", "c"}, {"d", "remedy", "e"}}),
              StartsWith("triples"));
  EXPECT_THAT(ReadAs({{"a", "r1", "b"}, {"b", "r1", "c"}, {"c", "r2", "a"}, {"d", "r2", "a"}}),
              StartsWith("triples"));
  EXPECT_THAT(ReadAs({{"", "a", "causes", "b", "0.5"}}),
              HasSubstr("head in column 2, relation in column 3, tail in column 4, weight in column 5"));
}

TEST(Layout, NeverReadsASheetAsTriplesAndSaysWhichFlagSettlesIt) {
  const Rows body = {{"crack", "cold mould", "heat it"},
                     {"crack", "cold mould", "wait"},
                     {"hole", "gas", "degas"},
                     {"pit", "gas", "degas"}};
  Rows sheet = body;
  sheet.insert(sheet.begin(), {"Defect", "Cause", "Remedy"});
  EXPECT_THAT(ReadAs(sheet), HasSubstr("--link \"Cause,causes,Defect\" --link \"Defect,remedy,Remedy\""));
  for (const Rows& rows : {body, Rows{{"defect", "cause", "remedy"}},
                           Rows{{"defect", "causes", "remedy"}, {"crack", "cold mould", "heat it"}},
                           Rows{{"crack", "bulging", "worn roll"},
                                {"hole", "bulging", "crack"},
                                {"bulging", "crack", "hole"},
                                {"pit", "crack", "hole"}},
                           Rows{{"id", "name", "type", "cause"}, {"1", "crack", "surface", "gas"}},
                           Rows{{"Von", "Art", "Nach"}, {"a", "causes", "b"}, {"b", "causes", "c"}}}) {
    EXPECT_THAT(ReadAs(rows), HasSubstr("cannot tell what the columns mean")) << rows[0][0];
  }
}

TEST(Layout, FollowsItsFlags) {
  const Rows rows = {{"Von", "Art", "Nach"}, {"a", "x", "b"}};
  EXPECT_THAT(ReadAs(rows, "layout: LAYOUT_TRIPLES"), HasSubstr("(header in row 1)"));
  EXPECT_EQ(ReadAs(rows, "columns: ['tail', 'relation', 'head']"),
            "triples: head in column 3, relation in column 2, tail in column 1");
  EXPECT_EQ(ReadAs(rows, "columns: ['-', 'name']"), "entities, named by column 2");
  EXPECT_THAT(ReadAs(rows, "links { head_column: 'von' relation: 'r' tail_column: 'NACH' }"),
              StartsWith("a sheet: Von → r → Nach"));
  EXPECT_THAT(ReadAs(rows, "links { head_column: 'von' relation: 'r' tail_column: 'bis' }"),
              HasSubstr("no column \"bis\"; there are: \"Von\""));
}

TEST(DefaultRoles, IgnoreCaseAndHowWordsAreJoined) {
  EXPECT_EQ(graph::DefaultRole("LEADS_TO"), v1::RELATION_ROLE_CAUSE_TO_EFFECT);
  EXPECT_EQ(graph::DefaultRole("causedBy"), v1::RELATION_ROLE_EFFECT_TO_CAUSE);
  EXPECT_EQ(graph::DefaultRole("Solution"), v1::RELATION_ROLE_REMEDY);
  EXPECT_EQ(graph::DefaultRole("does not cause"), v1::RELATION_ROLE_DESCRIPTION);
}

}  // namespace
}  // namespace tundish::test
