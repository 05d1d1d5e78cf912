#include "common/snapshot/follower.h"
#include "common/table/csv_writer.h"
#include "tests/services/graph/replica.h"

namespace tundish::test {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

class Graph : public StoreTest {
 protected:
  // A new one each time has only what the store has.
  Replica Start() const { return Replica(OpenDatabase()); }

  const Table first_ =
      TableOf({{"a", "causes", "b"}, {"b", "causes", "c"}, {"a", "causes", "b"}}, "first.csv");
  const Table second_ = TableOf({{"b", "causes", "c"}, {"c", "causes", "d"}}, "second.csv");
};

TEST_P(Graph, KeepsEverySourceRowButImportsAFileOnlyOnce) {
  const auto report = Must(Start().Import(first_));
  EXPECT_EQ(std::tuple(report.new_facts(), report.new_sources(), report.new_entities()), std::tuple(2, 3, 3));
  EXPECT_EQ(report.relations(0).role(), v1::RELATION_ROLE_CAUSE_TO_EFFECT);
  const auto again = Must(Start().Import(first_));
  EXPECT_FALSE(again.changed());
  EXPECT_EQ(again.revision(), 1);
  EXPECT_EQ(ToCsv(Start().Export("SOURCES")),
            "head,relation,tail,origin\na,causes,b,first.csv row 1\na,causes,b,first.csv row "
            "3\nb,causes,c,first.csv row 2\n");
}

TEST_P(Graph, UndoesOnlyTheSourcesOfThatImport) {
  const Replica graph = Start();
  Must(graph.Import(first_, "roles { key: 'causes' value: RELATION_ROLE_DESCRIPTION }"));
  Must(graph.Import(second_));
  const uint32_t id = Must(graph.Neighbours("entity: 'a'")).entity().id();
  EXPECT_EQ(Must(graph.Undo(1)).removed_facts(), 1);
  EXPECT_EQ(ToCsv(Start().Export()), "head,relation,tail\nb,causes,c\nc,causes,d\n");
  EXPECT_THAT(graph.Neighbours("entity: 'a'"), FailsWith(StatusCode::kNotFound, ""));
  EXPECT_THAT(graph.Undo(1), FailsWith(StatusCode::kFailedPrecondition, "undone already"));
  EXPECT_THAT(graph.Undo(3), FailsWith(StatusCode::kFailedPrecondition, "not an import"));
  EXPECT_EQ(Must(graph.Import(first_)).new_sources(), 3);
  EXPECT_EQ(Must(graph.Neighbours("entity: 'a'")).entity().id(), id);
}

TEST_P(Graph, ReplacesAnEarlierVersionOfAFile) {
  const Replica graph = Start();
  Must(graph.Import(first_));
  const Table edited = TableOf({{"a", "causes", "b"}, {"x", "causes", "c"}}, "first.csv");
  EXPECT_THAT(Must(graph.Import(edited, "validate_only: true")).notes(0), HasSubstr("--replace 1"));
  const auto report = Must(graph.Import(edited, "replaces_revision: 1"));
  EXPECT_EQ(std::tuple(report.revision(), report.new_facts(), report.new_entities()), std::tuple(2, 1, 1));
  EXPECT_EQ(RowsOf(Start().Export("SOURCES")),
            (Rows{{"a", "causes", "b", "first.csv row 1"}, {"x", "causes", "c", "first.csv row 2"}}));
}

TEST_P(Graph, JoinsNamesThatLookTheSameAndPointsOutThoseThatNearlyDo) {
  const auto report = Must(Start().Import(
      TableOf({{"worn roll", "causes", "Bulging"}, {"worn\u00A0roll ", "causes", "bulging"}})));
  EXPECT_EQ(report.new_entities(), 3);
  EXPECT_THAT(report.notes(0), HasSubstr("Bulging / bulging"));
}

TEST_P(Graph, ImportsNothingOfAFileWithARowPastALimit) {
  const Replica graph = Start();
  EXPECT_THAT(graph.Import(TableOf({{"a", "causes", "b"}, {std::string(1025, 'x'), "causes", "c"}})),
              FailsWith(StatusCode::kInvalidArgument, "test.csv row 2"));
  EXPECT_THAT(graph.Get(), FailsWith(StatusCode::kNotFound, "there are none yet"));
  EXPECT_OK(graph.Import(TableOf({{std::string(1024, 'x'), "causes", "c"}})));
}

TEST_P(Graph, LeavesNoChunkOfALargeImportThatFailsAtItsEnd) {
  Rows rows(200'000, {"a", "causes", "b"});
  rows.back()[0] = std::string(1025, 'x');
  EXPECT_THAT(Start().Import(TableOf(rows)), FailsWith(StatusCode::kInvalidArgument, "row 200000"));
  EXPECT_EQ(Must(database_->ReadValue(
                [](store::Transaction& t) { return t.QueryInt("SELECT COUNT(*) FROM graph_facts"); })),
            0);
}

TEST_P(Graph, LinksASheetAndReportsEachRowThatItLeftOut) {
  const Replica graph = Start();
  const auto report =
      Must(graph.Import(TableOf({{"Defect", "Cause", "Remedy"},
                                 {"crack", "cold", "heat"},
                                 {"pit", "gas", "n/a"},
                                 {"Defect", "Cause", "Remedy"},
                                 {"hole", "wet", " dirty", "dry"}}),
                        "links { head_column: 'cause' relation: 'causes' tail_column: 'defect' } links { "
                        "head_column: 'defect' relation: 'remedy' tail_column: 'remedy' }"));
  EXPECT_EQ(RowsOf(graph.Export()),
            (Rows{{"cold", "causes", "crack"}, {"crack", "remedy", "heat"}, {"gas", "causes", "pit"}}));
  ASSERT_EQ(report.skipped_row_count(), 3);
  EXPECT_EQ(report.skipped_rows(0).source_row(), 3);
  EXPECT_EQ(report.skipped_rows(0).reason(), "it has no \"Remedy\"");
  EXPECT_EQ(report.skipped_rows(1).reason(), "it repeats the header");
  EXPECT_THAT(report.skipped_rows(2).reason(), HasSubstr("more cells"));
}

TEST_P(Graph, ExportsWhatImportsAsTheSameGraph) {
  const Replica graph = Start();
  Must(graph.Import(TableOf({{"head", "relation", "tail", "weight"},
                             {"007", "feeds", "偏析", "0,1"},
                             {"=x", "causes", "007", ""}}),
                    "roles { key: 'feeds' value: RELATION_ROLE_CAUSE_TO_EFFECT }"));
  Must(graph.Import(
      TableOf({{"name", "label", "aliases", "unit"}, {"007", "Bond", "a; b\\|c", "mm"}}, "entities.csv")));
  const Table facts = graph.Export();
  const Table entities = graph.Export("ENTITIES");
  EXPECT_EQ(ToCsv(facts),
            "head,relation,tail,weight,role\n007,feeds,偏析,0.1,cause-to-effect\n'=x,causes,007,,\n");
  EXPECT_EQ(Must(graph.Neighbours("entity: 'b|c'")).entity().attributes().at("unit"), "mm");
  Must(graph.Import(facts, "", "copy"));
  Must(graph.Import(entities, "", "copy"));
  EXPECT_FALSE(Must(graph.Import(entities, "", "copy")).changed());
  EXPECT_EQ(ToCsv(Start().Export("UNSPECIFIED", "copy")), ToCsv(facts));
  EXPECT_EQ(ToCsv(Start().Export("ENTITIES", "copy")), ToCsv(entities));
}

TEST_P(Graph, EditsAllOrNothingAndOnceForEachRequest) {
  const Replica graph = Start();
  Must(graph.Import(first_));
  const std::string edit =
      "remove { head: 'a' relation: 'causes' tail: 'b' } add { head: 'z' relation: 'causes' tail: 'b' "
      "weight: 2 } ";
  EXPECT_THAT(graph.Edit(edit + "add { head: 'y' relation: 'causes' tail: 'b' weight: nan }"),
              FailsWith(StatusCode::kInvalidArgument, "weight"));
  EXPECT_EQ(Must(graph.Edit(edit + "request_id: 'r'")).revision(), 2);
  EXPECT_EQ(Must(Start().Edit(edit + "request_id: 'r'")).revision(), 2);
  EXPECT_THAT(graph.Edit(edit), FailsWith(StatusCode::kNotFound, "has no fact"));
  const auto first_page = Must(Start().Neighbours("entity: 'b' page_size: 1"));
  EXPECT_EQ(first_page.total_size(), 2);
  const v1::Fact fact =
      Must(graph.Neighbours("entity: 'b' page_token: '" + first_page.next_page_token() + "'")).facts(0);
  EXPECT_EQ(std::tuple(fact.head().name(), fact.weight(), fact.sources(0).author()),
            std::tuple("z", 2, "editor"));
}

TEST_P(Graph, LosesNoWriteWhenReplicasRace) {
  const Replica one = Start();
  const Replica other = Start();
  const auto write = [](const Replica& replica, const std::string& head) {
    for (int i = 0; i < 10; ++i)
      EXPECT_OK(replica.Edit(absl::StrFormat("add { head: '%s%d' relation: 'causes' tail: 'x' }", head, i)));
  };
  {
    const std::jthread thread([&] { write(one, "a"); });
    write(other, "b");
  }
  EXPECT_EQ(Must(one.Get()).graph().fact_count(), 20);
  EXPECT_EQ(ToCsv(other.Export()), ToCsv(one.Export()));
}

TEST_P(Graph, IsFollowedThroughLargeRevisionsAndOutlastedByItsFollower) {
  auto graph = std::make_unique<Replica>(OpenDatabase());
  snapshot::Follower follower(graph->server.Connect("reader"));
  Must(graph->Import(first_));
  EXPECT_EQ(Must(follower.Get("g"))->fact_count(), 2);
  Rows rows;
  for (int i = 0; i < 131'072; ++i)
    rows.push_back({absl::StrCat("e", i % 40'000), "causes", absl::StrCat("e", i / 4)});
  Must(graph->Import(TableOf(rows)));
  EXPECT_EQ(Must(follower.Get("g"))->revision(), 1);
  EXPECT_EQ(Must(follower.Get("g", 2))->fact_count(), 131'074);
  EXPECT_EQ(Must(follower.Pinned("g", 1))->fact_count(), 2);
  EXPECT_THAT(follower.Get("g", 3), FailsWith(StatusCode::kFailedPrecondition, "is at revision 2"));
  Must(graph->Undo(1));
  follower.Poll();
  graph.reset();
  follower.Poll();
  EXPECT_EQ(Must(follower.Get("g"))->entity_count(), 40'000);
}

TEST_P(Graph, AndItsFollowerNoticeThatTheStoreWasRestored) {
  const Replica graph = Start();
  snapshot::Follower follower(graph.client);
  Must(graph.Import(first_));
  follower.Poll();
  for (const char* table : {"graphs", "graph_revisions"}) {
    Must(database_->Write(
        [&](store::Transaction& t) { return t.Execute(absl::StrCat("DELETE FROM ", table)); }));
  }
  Must(Start().Import(second_));
  follower.Poll();
  EXPECT_TRUE(Must(follower.Get("g"))->FindEntity("d").has_value());
  EXPECT_FALSE(Must(follower.Get("g"))->FindEntity("a").has_value());
}

ON_BOTH_STORES(Graph);

}  // namespace
}  // namespace tundish::test
