#include "services/graph/questions/ask.h"
#include "tests/services/graph/replica.h"

namespace tundish::test {
namespace {

using testing::HasSubstr;

class Questions : public ServiceTest {
 protected:
  Questions() {
    Must(service_.Import(TableOf({{"wear", "causes", "leak"},
                                  {"dirt", "causes", "leak"},
                                  {"dirt", "causes", "leak"},
                                  {"wear", "remedy", "Repair"},
                                  {"casting speed", "causes", "laps"},
                                  {"aspirin", "treats", "pain"}},
                                 "facts.csv"),
                         "columns: ['head', 'relation', 'tail']"));
    Must(service_.Import(TableOf({{"asset", "maker", "fault"},
                                  {"A", "Alder", "leak"},
                                  {"A", "Alder", "leak"},
                                  {"A", "Alder", "jam"},
                                  {"B", "Alder", "leak"},
                                  {"C", "Birch", "leak"}},
                                 "log.csv"),
                         "links { head_column: 'fault' relation: 'occurs in' tail_column: 'asset' } rules { "
                         "column: 'asset' attribute_columns: 'maker' }"));
  }

  // The items, with their counts; or the outcome if there are none. It goes on from the last answer.
  std::string Say(const std::string& question) {
    v1::AskRequest request;
    request.set_graph("g");
    request.set_question(question);
    *request.mutable_conversation() = last_.conversation();
    Must(service_.client.Call(request, last_));
    if (last_.outcome() != v1::OUTCOME_ANSWERED) return v1::Outcome_Name(last_.outcome());
    return absl::StrJoin(last_.items(), " ", [](std::string* out, const v1::AnswerItem& item) {
      absl::StrAppend(out, item.entity().name(), item.has_count() ? absl::StrCat("=", item.count()) : "");
    });
  }

  v1::AskResponse last_;
};

TEST_F(Questions, GiveSourcesAndFollowUps) {
  EXPECT_EQ(Say("What causes leaks?"), "dirt wear");
  EXPECT_EQ(std::tuple(last_.items(0).facts(0).sources(1).file(), last_.items(0).facts(0).sources(1).row()),
            std::tuple("facts.csv", 3));
  EXPECT_EQ(Say("how do I fix the ninth one"), "OUTCOME_NOT_UNDERSTOOD");
  EXPECT_EQ(Say("and how do I fix the second one?"), "Repair");
  EXPECT_EQ(Say("and dirt?"), "OUTCOME_NOTHING_RECORDED");
  EXPECT_EQ(Say("what treats pain"), "aspirin");
  EXPECT_EQ(Say("what does it treat?"), "OUTCOME_NOTHING_RECORDED");
}

TEST_F(Questions, CountTheRowsOfALogAndSayWhatTheyCounted) {
  EXPECT_EQ(Say("Which faults does A have most?"), "leak=2 jam=1");
  EXPECT_THAT(last_.filter(), HasSubstr("3 rows or sentences of the graph's sources that name \"A\""));
  EXPECT_EQ(Say("where has the first one occurred"), "A=2 B=1 C=1");
  EXPECT_EQ(Say("Do machines of the same maker as A have leaks?"), "B=1");
  EXPECT_EQ(Say("Which faults did A have most in 2020?"), "OUTCOME_NOTHING_RECORDED");
  EXPECT_THAT(last_.filter(), HasSubstr("no dated records"));
  EXPECT_EQ(Say("Which faults did A have most last week?"), "OUTCOME_NOT_UNDERSTOOD");
}

TEST_F(Questions, AskBackInsteadOfAnsweringAboutPartOfAName) {
  EXPECT_EQ(Say("What does low casting speed cause?"), "OUTCOME_WHICH_ONE");
  EXPECT_EQ(last_.items(0).question(), "What does “casting speed” cause?");
  EXPECT_EQ(Say("the first"), "laps");
  EXPECT_EQ(Say("What doesn't cause leaks?"), "OUTCOME_NOT_UNDERSTOOD");
}

TEST(Ask, GivesOnlyFactsOfTheGraphForAnyRowOfWords) {
  const auto snapshot = SnapshotOf({{"a", "causes", "leak"},
                                    {"leak", "occurs in", "pump"},
                                    {"pump", "part of", "part"},
                                    {"pump", "made by", "{}"},
                                    {"leak", "remedy", "fix"}});
  const std::vector<std::string> words = absl::StrSplit(
      "what which does it the second one and about leak pump a part of causes by caused fix most same maker "
      "\" “ ” {} in 2020 between is too top 3 where how many faults leek # ?",
      ' ');
  std::mt19937 random(7);
  v1::AskResponse answer;
  int facts = 0;
  for (int round = 0; round < 4000; ++round) {
    v1::AskRequest request;
    *request.mutable_conversation() = answer.conversation();
    for (int count = 1 + random() % 7; count > 0; --count)
      absl::StrAppend(request.mutable_question(), words[random() % words.size()], " ");
    answer.Clear();
    ASSERT_OK(graph::Ask(*snapshot, request, answer)) << request.question();
    ASSERT_NE(answer.text(), "") << request.question();
    for (const v1::AnswerItem& item : answer.items()) {
      for (const v1::Fact& fact : item.facts()) {
        ASSERT_NE(snapshot->FindFact(*snapshot->FindEntity(fact.head().name()),
                                     *snapshot->FindRelation(fact.relation()),
                                     *snapshot->FindEntity(fact.tail().name())),
                  nullptr);
        ++facts;
      }
    }
  }
  EXPECT_GT(facts, 100);
}

}  // namespace
}  // namespace tundish::test
