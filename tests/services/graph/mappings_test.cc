#include "services/graph/mappings/cells.h"
#include "tests/services/graph/replica.h"
#include "tundish/graph/v1/mappings.pb.h"

namespace tundish::test {
namespace {

using absl::StatusCode;
using graph::SplitList;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(SplitList, PartsAtSeparatorsBulletsAndNumbersButNotInBracketsOrNumbers) {
  EXPECT_THAT(SplitList("wear; dirt | wear;; n/a", ""), ElementsAre("wear", "dirt"));
  EXPECT_THAT(SplitList("- wear\r\n- dirt (sand; scale)\n• heat", ""),
              ElementsAre("wear", "dirt (sand; scale)", "heat"));
  EXPECT_THAT(SplitList("1. gap of 2.5 mm, 2) stage 4. fan (3) heat", ""),
              ElementsAre("gap of 2.5 mm", "stage 4. fan", "heat"));
  EXPECT_THAT(SplitList("1.5 mm gap 2. stage", ""), ElementsAre("1.5 mm gap 2. stage"));
  EXPECT_THAT(SplitList("gap of 1,5 mm, dirt; sand", ","), ElementsAre("gap of 1,5 mm", "dirt; sand"));
  EXPECT_THAT(SplitList("磨损、松动；过热", ""), ElementsAre("磨损", "松动", "过热"));
}

TEST(SplitList, GivesBackWhatWasJoined) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> items(1 + random() % 5);
    for (size_t i = 0; i < items.size(); ++i)
      items[i] = absl::StrCat(std::array{"wear ", "gap (a; b) ", "1,5 mm ", "偏析 "}[random() % 4], i);
    EXPECT_EQ(SplitList(absl::StrJoin(items, std::array{";", " | ", "\n", "\r\n- "}[random() % 4]), ""),
              items);
  }
}

class Mappings : public ServiceTest {
 protected:
  absl::Status Save(const std::string& json) {
    v1::SaveMappingRequest request;
    request.mutable_mapping()->set_name("m");
    request.set_json(json);
    v1::SaveMappingResponse response;
    return service_.client.Call(request, response);
  }
  auto Import(const Rows& rows, const std::string& settings = "") {
    return service_.Import(TableOf(rows), "mapping: 'm' " + settings);
  }
  v1::Entity Described(const std::string& name) {
    return Must(service_.Neighbours("entity: '" + name + "'")).entity();
  }

  const std::string causes_ =
      R"({"links": [{"head_column": "cause", "relation": "brings", "tail_column": "defect"}],
                                  "roles": {"brings": "cause-to-effect"}})";
};

TEST_F(Mappings, ReadsAnFmeaSheetWithDittoListsTypesAndAttributes) {
  ASSERT_OK(Save(R"({"rules": [{"column": "Item", "ditto": true, "type": "machine"},
                               {"column": "mode", "ditto": true, "type": "failure mode", "attributeColumns": ["S"]},
                               {"column": "effect", "ditto": true}, {"column": "cause", "split": true, "type": "cause"}],
                     "links": [{"head_column": "mode", "relation": "occurs in", "tail_column": "item"},
                               {"head_column": "mode", "relation": "causes", "tail_column": "effect"},
                               {"head_column": "cause", "relation": "causes", "tail_column": "mode", "weight_column": "O"}]})"));
  const Rows sheet = {{"FMEA of line 2"},
                      {"item", "mode", "effect", "S", "cause", "O"},
                      {"pump", "leak", "stop", "7", "wear; dirt", "3"},
                      {"", "", "", "", "heat", "1"},
                      {"〃", "wear", "", "", "sand", ""},
                      {"fan", "", "", "", "dust", ""}};
  EXPECT_EQ(Must(Import(sheet, "validate_only: true")).new_facts(), 7);
  EXPECT_THAT(service_.Get(), FailsWith(StatusCode::kNotFound, ""));
  ASSERT_OK(Import(sheet));
  // A new mode does not take the effect above it, nor a new item the mode.
  EXPECT_THAT(service_.Facts(),
              ElementsAre("dirt causes leak", "heat causes leak", "leak causes stop", "leak occurs in pump",
                          "sand causes wear", "wear causes leak", "wear occurs in pump"));
  EXPECT_EQ(Described("wear").type(), "failure mode");
  EXPECT_EQ(Described("leak").attributes().at("S"), "7");
  EXPECT_EQ(Must(service_.Neighbours("entity: 'dirt'")).facts(0).weight(), 3);
  EXPECT_FALSE(Must(Import(sheet)).changed());
}

TEST_F(Mappings, UpdatesWhatAChangedFileBroughtButAsksBeforeLosingMostOfIt) {
  ASSERT_OK(Save(causes_));
  EXPECT_EQ(Must(Import({{"cause", "defect"}, {"a", "x"}, {"b", "x"}, {"c", "x"}})).relations(0).role(),
            v1::RELATION_ROLE_CAUSE_TO_EFFECT);
  ASSERT_OK(service_.Edit("add { head: 'own' relation: 'brings' tail: 'x' }"));
  ASSERT_OK(Import({{"cause", "defect"}, {"a", "x"}, {"b", "x"}, {"d", "x"}}));
  EXPECT_THAT(service_.Facts(), ElementsAre("a brings x", "b brings x", "d brings x", "own brings x"));
  EXPECT_EQ(Must(service_.Neighbours("entity: 'a'")).facts(0).source_count(), 1);

  const Rows next_month = {{"cause", "defect"}, {"a", "x"}, {"e", "y"}};
  EXPECT_THAT(Import(next_month), FailsWith(StatusCode::kFailedPrecondition, "--replace 3"));
  ASSERT_OK(Import(next_month, "append: true"));
  EXPECT_EQ(service_.Facts().size(), 5);
}

TEST_F(Mappings, ReadsAFileAfreshOnceItsMappingHasChanged) {
  const Rows sheet = {{"cause", "defect"}, {"a; b", "x"}};
  ASSERT_OK(Save(causes_));
  EXPECT_THAT(Must(Import(sheet)).notes(), ElementsAre(HasSubstr("--split")));
  ASSERT_OK(Save(R"({"rules": [{"column": "cause", "split": true}], )" + causes_.substr(1)));
  ASSERT_OK(Import(sheet));
  EXPECT_THAT(service_.Facts(), ElementsAre("a brings x", "b brings x"));
}

TEST_F(Mappings, NamesWhatIsWrong) {
  EXPECT_THAT(Import({{"a"}}), FailsWith(StatusCode::kNotFound, "no mapping"));
  EXPECT_THAT(Save(R"({"link": []})"), FailsWith(StatusCode::kInvalidArgument, "\"links\""));
  EXPECT_THAT(Save("{"), FailsWith(StatusCode::kInvalidArgument, "JSON"));
  EXPECT_THAT(Save(R"({"rules": [{"column": "a"}, {"column": "A"}]})"),
              FailsWith(StatusCode::kInvalidArgument, "two rules"));
  ASSERT_OK(Save(causes_));
  EXPECT_THAT(Import({{"cause", "fault"}, {"a", "b"}}),
              FailsWith(StatusCode::kInvalidArgument, "no column \"defect\""));
}

TEST_F(Mappings, ReadsNeo4jFilesWithIdSpacesAndWritesFilesThatReadBackTheSame) {
  ASSERT_OK(service_.Import(
      TableOf({{"id:ID(Fault)", "name", ":LABEL", "mass:float", "x:IGNORE", "aliases:string[]"},
               {"1", "seal leak", "Fault;Old", "2.5", "y", "drip;weep"}},
              "nodes.csv")));
  ASSERT_OK(service_.Import(
      TableOf({{":START_ID(Cause)", ":TYPE", "weight:float", ":END_ID(Fault)"}, {"1", "BRINGS", "0.5", "1"}},
              "edges.csv"),
      "roles { key: 'BRINGS' value: RELATION_ROLE_CAUSE_TO_EFFECT }"));
  EXPECT_THAT(service_.Facts(), ElementsAre("Cause 1 BRINGS Fault 1"));
  const v1::Entity fault = Described("weep");
  EXPECT_EQ(std::tuple(fault.label(), fault.type(), fault.attributes().size()),
            std::tuple("seal leak", "Fault", 1));

  EXPECT_EQ(service_.Export("NEO4J_RELATIONSHIPS").column(0).name(), ":START_ID");
  for (const char* content : {"NEO4J_NODES", "NEO4J_RELATIONSHIPS"})
    ASSERT_OK(service_.Import(service_.Export(content), "", "copy"));
  for (const char* content : {"ENTITIES", "UNSPECIFIED"})
    EXPECT_EQ(RowsOf(service_.Export(content, "copy")), RowsOf(service_.Export(content)));
  EXPECT_THAT(service_.Import(TableOf({{":START_ID", ":END_ID"}, {"a", "b"}})),
              FailsWith(StatusCode::kInvalidArgument, ":TYPE"));
}

}  // namespace
}  // namespace tundish::test
