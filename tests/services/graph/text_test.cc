#include "services/graph/text/reading.h"
#include "tests/services/graph/replica.h"

namespace tundish::test {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

TEST(Sentences, FollowWrappedLinesAndAbbreviationsButNotTheLinesOfALog) {
  EXPECT_THAT(graph::SplitSentences("The shell grew unevenly, e.g. on strand 2, and the level "
                                    "kept\r\nmoving. Pump No. 2 leaks.\nfix seal\nhose burst"),
              ElementsAre("The shell grew unevenly, e.g. on strand 2, and the level kept moving.",
                          "Pump No. 2 leaks.", "fix seal", "hose burst"));
}

TEST(Tokens, CountCodePointsAndKeepCompounds) {
  const std::vector<graph::Token> tokens = graph::Tokenise("偏析 L/H non-return 2.5,<id>");
  std::vector<std::string_view> texts;
  std::ranges::transform(tokens, std::back_inserter(texts), &graph::Token::text);
  EXPECT_THAT(texts, ElementsAre("偏", "析", "L/H", "non-return", "2.5", ",", "<id>"));
  EXPECT_EQ(std::pair(tokens[2].start, tokens[2].end), std::pair(3, 6));
}

TEST(Phrases, GiveCausesAndRemediesInTheGraphsOwnWordsAndRespectNegation) {
  const auto snapshot = SnapshotOf(
      {{"lap", "caused by", "cold meniscus"}, {"bulging near the end", "caused by", "casting speed"}});
  const graph::SentenceReader reader(*snapshot, nullptr);
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"Severe LAPS on strand 2 were due to a cold meniscus and wet powder.",
            "lap<cold meniscus; lap<wet powder"},
           {"Low casting speed leads to bulging near the end, which causes laps.",
            "bulging near the end<low casting speed; lap<bulging near the end"},
           {"Owing to a worn stopper, laps appeared.", "lap<worn stopper"},
           {"The root cause of the laps was dirt.", "lap<dirt"},
           {"Dirt causes laps and leads to dents.", "lap<dirt; dents<dirt"},
           {"Dirt causes laps and heat causes dents.", "lap<dirt; dents<heat"},
           {"Pump not working due to no oil, and the motor was replaced.", "pump not working<no oil"},
           {"Laps weren't caused by dirt but by heat.", "not lap<dirt; lap<heat"},
           {"Laps are caused by dirt, not by heat.", "lap<dirt; not lap<heat"},
           {"Dirt did not lead to laps.", "not lap<dirt"},
           {"Dirt led to no laps.", "not lap<dirt"},
           {"No evidence was found that dirt caused the laps.", "not lap<dirt"},
           {"We ruled out that dirt caused the laps.", "not lap<dirt"},
           {"Neither dirt nor heat causes laps.", "not lap<dirt; not lap<heat"},
           {"Laps are prevented by hot powder.", "lap remedy hot powder"},
           {"过热导致偏析。", "偏析<过热"},
           {"Are laps due to dirt?", ""},
           {"It was due to dirt.", ""},
           {"Cause: unknown. due to", ""}}) {
    v1::Sentence sentence;
    sentence.set_text(text);
    reader.Read("", sentence);
    EXPECT_EQ(absl::StrJoin(sentence.findings(), "; ",
                            [](std::string* out, const v1::Finding& finding) {
                              const v1::Triple& fact = finding.triple();
                              absl::StrAppend(
                                  out, finding.denied() ? "not " : "", fact.head(),
                                  fact.relation() == "caused by" ? "<" : " " + fact.relation() + " ",
                                  fact.tail());
                            }),
              expected)
        << text;
  }
}

TEST(Phrases, StayWithinAnyRowOfTheirOwnWords) {
  const auto snapshot = SnapshotOf({{"lap", "causes", "due"}});
  const graph::SentenceReader reader(*snapshot, nullptr);
  const std::vector<std::string> words =
      absl::StrSplit("lap due to cause of by caused not no but and , the which was dirt on . fixed", ' ');
  std::mt19937 random(5);
  for (int round = 0; round < 5000; ++round) {
    v1::Sentence sentence;
    for (int count = random() % 12; count > 0; --count)
      absl::StrAppend(sentence.mutable_text(), words[random() % words.size()], " ");
    reader.Read("", sentence);
    for (const v1::Mention& mention : sentence.mentions())
      ASSERT_TRUE(mention.start() < mention.end() && mention.end() <= sentence.text().size())
          << sentence.text();
  }
}

TEST(TextModel, LearnsFromCharacterOffsetsFindsUnseenNamesAndSurvivesStorage) {
  std::string lines;
  for (int i = 0; i < 40; ++i) {
    const std::string part =
        absl::StrCat(std::string(1, 'a' + i % 26), "ø", std::string(2, 'a' + i * 7 % 26));
    absl::StrAppendFormat(
        &lines,
        R"({"text": "%s the %s now", "entities": [{"start": 0, "end": 3, "type": "Act/X"}, {"start": 8, "end": 12, "type": "Part"}], "relations": [{"head": 0, "tail": 1, "type": "a/on"}]})"
        "\n",
        i % 2 == 0 ? "fix" : "oil", part);
  }
  graph::Labels labels;
  const auto examples = Must(graph::ParseExamples(lines, labels));
  const std::string bytes = Must(graph::TextModel::Train(examples, labels, 0, [](double) {})).Save();
  EXPECT_EQ(Must(graph::TextModel::Train(examples, labels, 0, [](double) {})).Save(), bytes);
  const graph::TextModel model = Must(graph::TextModel::Load(bytes));
  v1::Sentence sentence;
  sentence.set_text("Fix the gasket now");
  graph::SentenceReader(*SnapshotOf({}), &model).Read("", sentence);
  ASSERT_EQ(sentence.findings_size(), 1);
  EXPECT_EQ(sentence.findings(0).triple().ShortDebugString(),
            Proto<v1::Triple>("head: 'fix' relation: 'on' tail: 'gasket'").ShortDebugString());
  EXPECT_EQ(sentence.mentions(0).type(), "Act");
  EXPECT_FALSE(graph::TextModel::Load(bytes.substr(0, bytes.size() / 2)).ok());

  for (const auto& [line, words] :
       {std::pair("\n{", "line 2 does not start"),
        {R"({"text": "a", "entities": [{"end": 2, "type": "T"}]})", "not within the text"},
        {R"({"tokens": ["a"], "relations": [{"type": "r"}]})", "head and tail"}})
    EXPECT_THAT(graph::ParseExamples(line, labels), FailsWith(StatusCode::kInvalidArgument, words));
}

TEST(Examples, MayBeAnIndentedArrayWithCommentsAndTypesInAnyCase) {
  graph::Labels labels;
  const auto examples = Must(graph::ParseExamples(R"(// From the yard.
      [{"text": "fix } \" // it",
        "entities": [{"end": 3, "type": "Act"}]},  /* { */
       {"text": "oil", "entities": [{"end": 3, "type": " act"}]}])",
                                                  labels));
  ASSERT_EQ(examples.size(), 2);
  EXPECT_EQ(examples[0].tokens.back(), "it");
  EXPECT_THAT(labels.entities, testing::ElementsAre("Act"));
}

class Documents : public StoreTest {};

TEST_P(Documents, AreKeptAndAnAcceptedFindingLinksToEachOfItsSentences) {
  const Replica service(OpenDatabase());
  const std::string request =
      "name: 'r.txt' text: 'Hello. Laps are due to dirt. Dents are not due to dirt. Dirt leads to laps.' ";
  EXPECT_EQ(Must(RPC(service, AddDocument, request + "validate_only: true")).report().counts().queued(), 1);
  EXPECT_THAT(service.Get(), FailsWith(StatusCode::kNotFound, ""));
  const v1::DocumentReport report = Must(RPC(service, AddDocument, request)).report();
  EXPECT_EQ(std::tuple(report.document().sentence_count(), report.denied(), report.counts().queued()),
            std::tuple(4, 1, 1));
  EXPECT_EQ(Must(RPC(service, AddDocument, request)).report().document().id(), report.document().id());
  EXPECT_EQ(Must(RPC(service, ListDocuments, "")).documents_size(), 1);
  EXPECT_EQ(Must(service.Get()).graph().entity_count(), 0);

  ASSERT_OK(RPC(service, DecideReviewItems, "decisions { id: 1 state: REVIEW_STATE_ACCEPTED }"));
  const v1::Fact fact = Must(service.Neighbours("entity: 'laps'")).facts(0);
  ASSERT_EQ(fact.source_count(), 2);
  const v1::Basis& basis = fact.sources(1).basis();
  const auto page = Must(RPC(service, ListSentences,
                             absl::StrCat("document: ", basis.document(), " first: ", basis.sentence())));
  EXPECT_EQ(std::tuple(page.sentences(0).text(), page.sentences(0).findings(0).state()),
            std::tuple("Dirt leads to laps.", v1::REVIEW_STATE_ACCEPTED));
  EXPECT_EQ(Must(RPC(service, ListSentences, "document: 1 page_size: 3")).next_page_token(), "4");
  EXPECT_THAT(RPC(service, ListSentences, "document: 9"), FailsWith(StatusCode::kNotFound, "no document 9"));
  EXPECT_THAT(RPC(service, AddDocument, request + "model: 'none'"), FailsWith(StatusCode::kNotFound, "none"));
}

TEST_P(Documents, PutAWorkOrdersFaultOnItsMachineUnlessTheOrderDeniesIt) {
  const Replica service(OpenDatabase());
  ASSERT_OK(service.Import(
      TableOf({{"name", "type", "aliases"}, {"oil leak", "fault", "weep"}, {"P1", "machine"}})));
  v1::AddTableDocumentResponse response;
  ASSERT_OK(service.client.Upload(
      Proto<v1::AddTableDocumentRequest>("graph: 'g' column: 'text' subject_column: 'asset'"),
      TableOf({{"Asset", "Text"},
               {"p1", "OIL LEAKS at flange"},
               {"P1", "small weep"},
               {"P2", "no oil leak found"},
               {"P3", "check for oil leaks"}}),
      response));
  const auto items = Must(RPC(service, ListReviewItems, "")).items();
  ASSERT_EQ(items.size(), 1);
  EXPECT_EQ(std::tuple(items[0].triple().tail(), items[0].basis_count(), response.report().sample(1).row()),
            std::tuple("P1", 2, 3));
}

ON_BOTH_STORES(Documents);

}  // namespace
}  // namespace tundish::test
