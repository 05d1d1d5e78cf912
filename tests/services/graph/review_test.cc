#include "common/snapshot/follower.h"
#include "tests/services/graph/replica.h"
#include "tundish/graph/v1/review.pb.h"

namespace tundish::test {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

std::string Suggestion(std::string_view head, std::string_view tail, double score = 0.5,
                       std::string_view origin = "RULES") {
  return absl::StrFormat(
      "facts { triple { head: '%s' relation: 'causes' tail: '%s' } origin: ORIGIN_%s score: %f why: 'so says "
      "%s' }",
      head, tail, origin, score, origin);
}

std::string Verdict(int id, std::string_view state, std::string_view more = "") {
  return absl::StrFormat("decisions { id: %d state: REVIEW_STATE_%s %s }", id, state, more);
}

class Review : public StoreTest {
 protected:
  void SetUp() override {
    StoreTest::SetUp();
    if (IsSkipped()) return;
    service_.emplace(OpenDatabase());
    Must(service_->Import(TableOf({{"a", "causes", "b"}, {"b", "causes", "c"}})));
  }

  v1::ProposalCounts Propose(const std::string& facts) {
    return Must(RPC(*service_, ProposeFacts, facts)).counts();
  }
  auto Decide(const std::string& decisions) { return RPC(*service_, DecideReviewItems, decisions); }
  v1::ListReviewItemsResponse List(const std::string& filter = "") {
    return Must(RPC(*service_, ListReviewItems, filter));
  }

  std::optional<Replica> service_;
};

TEST_P(Review, KeepsAProposalOutOfTheGraphUntilSomeoneAcceptsIt) {
  const auto counts = Propose(Suggestion("a", "c", 0.4) + Suggestion(" a", "c", 0.9, "LINK_PREDICTION") +
                              Suggestion("a", "b") + Suggestion("a", "a") + Suggestion("new", "c", 0.6));
  EXPECT_EQ(std::tuple(counts.queued(), counts.recorded(), counts.ruled_out()), std::tuple(2, 1, 1));
  EXPECT_EQ(Must(service_->Get()).graph().revision(), 1);
  EXPECT_EQ(Must(RPC(*service_, CountReviewItems, "")).waiting(), 2);
  const auto waiting = List();
  ASSERT_EQ(waiting.items_size(), 2);
  EXPECT_EQ(std::tuple(waiting.items(0).score(), waiting.items(0).basis_count()), std::tuple(0.9, 2));
  EXPECT_TRUE(waiting.items(1).ends(0).is_new());
  EXPECT_EQ(List("min_score: 0.7").total_size(), 1);

  ASSERT_OK(Decide(Verdict(waiting.items(0).id(), "ACCEPTED")));
  const Replica restarted(OpenDatabase());
  EXPECT_THAT(restarted.Facts(), ElementsAre("a causes b", "a causes c", "b causes c"));
  const v1::Source source = Must(restarted.Neighbours("entity: 'a'")).facts(1).sources(1);
  EXPECT_EQ(std::tuple(source.author(), source.basis().text()),
            std::tuple("editor", "so says LINK_PREDICTION"));
  EXPECT_GT(source.time().seconds(), 0);
  EXPECT_EQ(List("state: REVIEW_STATE_ACCEPTED").items(0).reviewer(), "editor");
}

TEST_P(Review, RemembersARejectionAndTellsFollowersUntilItIsUndone) {
  Propose(Suggestion("c", "a"));
  const int id = List().items(0).id();
  const int revision = Must(Decide(Verdict(id, "REJECTED"))).revision();
  EXPECT_EQ(Propose(Suggestion("c", "a")).decided(), 1);
  EXPECT_THAT(Decide(Verdict(id, "ACCEPTED")),
              FailsWith(StatusCode::kFailedPrecondition, "rejected already"));
  snapshot::Follower follower(service_->client);
  EXPECT_FALSE(Must(follower.Latest("g"))->Admits(2, 0, 0));
  EXPECT_TRUE(Must(follower.Latest("g"))->Admits(0, 0, 2));

  ASSERT_OK(service_->Undo(revision));
  EXPECT_TRUE(Must(follower.Latest("g"))->Admits(2, 0, 0));
  ASSERT_OK(Decide(Verdict(id, "ACCEPTED", "corrected { head: 'd' } swap: true")));
  EXPECT_THAT(service_->Facts(), ElementsAre("a causes b", "a causes d", "b causes c"));
}

TEST_P(Review, DecidesAllOfACallOrNoneAndRefusesBadProposals) {
  Propose(Suggestion("a", "c"));
  EXPECT_THAT(Decide(Verdict(List().items(0).id(), "ACCEPTED") + Verdict(99, "REJECTED")),
              FailsWith(StatusCode::kNotFound, "no review item 99"));
  EXPECT_THAT(RPC(*service_, ProposeFacts, Suggestion("x", "y") + Suggestion("x", "z", 7)),
              FailsWith(StatusCode::kInvalidArgument, "fact 2: the score 7"));
  EXPECT_THAT(RPC(*service_, ProposeFacts, Suggestion("x", "y", 1, "UNSPECIFIED")),
              FailsWith(StatusCode::kInvalidArgument, "link-prediction"));
  EXPECT_EQ(List().total_size(), 1);
  EXPECT_EQ(service_->Facts().size(), 2);
}

TEST_P(Review, GoesWithADeletedGraphWhoseNameFollowersThenSeeAfresh) {
  Propose(Suggestion("a", "c"));
  snapshot::Follower follower(service_->client);
  const Replica other(OpenDatabase());
  ASSERT_OK(follower.Get("g"));
  ASSERT_OK(other.Get());
  const auto erase = [&](const std::string& role, const std::string& id) {
    return Ask<v1::DeleteGraphRequest, v1::DeleteGraphResponse>(service_->server.Connect(role),
                                                                "graph: 'g' request_id: '" + id + "'");
  };
  EXPECT_THAT(erase("editor", "1"), FailsWith(StatusCode::kPermissionDenied, ""));
  EXPECT_EQ(Must(erase("admin", "1")).graph().fact_count(), 2);
  Must(service_->Import(TableOf({{"x", "causes", "y"}})));
  EXPECT_OK(erase("admin", "1")) << "a retry must not delete the new graph";
  EXPECT_THAT(other.Facts(), ElementsAre("x causes y"));
  EXPECT_EQ(List().total_size(), 0);
  follower.Poll();
  EXPECT_EQ(Must(follower.Get("g"))->Name(0), "x");

  ASSERT_OK(erase("admin", "2"));
  follower.Poll();
  EXPECT_THAT(follower.Get("g"), FailsWith(StatusCode::kNotFound, "no graph"));
  EXPECT_EQ(Must(database_->ReadValue(
                [](auto& store) { return store.QueryInt("SELECT COUNT(*) FROM graph_entities"); })),
            0);
}

ON_BOTH_STORES(Review);

}  // namespace
}  // namespace tundish::test
