#include "common/server/tokens.h"
#include "services/rule_miner/miner_service.h"
#include "tests/support/fixtures.h"
#include "tests/support/test_server.h"

namespace tundish::rule_miner {
namespace {

using absl::StatusCode;
using test::FailsWith;
using test::Must;

class Miner : public test::StoreTest {
 protected:
  void SetUp() override {
    StoreTest::SetUp();
    if (database_ == nullptr) return;
    server::Handlers handlers;
    service_.emplace(Must(Pools::Open(*database_))).Mount(handlers);
    server_.emplace(handlers);
  }

  absl::StatusOr<v1::ExchangeRulesResponse> Exchange(const std::string& fields,
                                                     std::optional<std::string> token = {}) {
    v1::ExchangeRulesResponse response;
    RETURN_IF_ERROR(server_->Connect("editor").Call(
        test::Proto<v1::ExchangeRulesRequest>("count: 5 max_length: 3 " + fields), response,
        {.token = std::move(token)}));
    return response;
  }

  std::optional<MinerService> service_;
  std::optional<test::TestServer> server_;
};

const std::string kLarge =
    "contributor: 'large' relations: ['causes', 'secret', 'part of'] rules { head: 0 body: [5, 0] share: 0.6 "
    "}"
    "rules { head: 0 body: [2] share: 0.2 } rules { head: 0 body: [0, 0] share: 0.2 } ";
const std::string kSmall = "contributor: 'small' relations: ['part of', 'causes'] ";

TEST_P(Miner, LearnsTheSharesOfItsRulesAndAnswersARetryAlike) {
  const v1::ExchangeRulesResponse first = Must(Exchange(kLarge + "request_id: 'a'"));
  ASSERT_EQ(first.rules_size(), 5);
  EXPECT_THAT(first.rules(0).body(), testing::ElementsAre(5, 0));
  EXPECT_NEAR(std::exp(first.rules(0).log_prior()), 0.6, 0.08);
  EXPECT_NEAR(std::exp(first.rules(2).log_prior()), 0.2, 0.08);
  EXPECT_EQ(Must(Exchange(kLarge + "request_id: 'a'")).SerializeAsString(), first.SerializeAsString());
  EXPECT_THAT(Exchange(kSmall + "rules { head: 0 body: [4] share: 1 }"),
              FailsWith(StatusCode::kInvalidArgument, "rule 1 needs"));
  EXPECT_THAT(Exchange(kSmall + "rules { head: 0 body: [2] share: nan }"),
              FailsWith(StatusCode::kInvalidArgument, "rule 1 needs"));
}

TEST_P(Miner, SharesRulesWithinAPoolAloneAndKeepsATokenToItsOwn) {
  Must(Exchange(kLarge + "pool: 'steel'"));
  Must(Exchange(kLarge));
  for (const char* pool : {"", "pool: 'other'"}) EXPECT_TRUE(Must(Exchange(kSmall + pool)).rules().empty());
  const v1::ExchangeRulesResponse shared = Must(Exchange(kSmall + "pool: 'steel'"));
  EXPECT_EQ(shared.contributors(), 2);
  EXPECT_EQ(shared.rules(0).head(), 1);
  EXPECT_THAT(shared.rules(0).body(), testing::ElementsAre(1, 2));
  for (const v1::ChainRule& rule : shared.rules()) EXPECT_LT(std::ranges::max(rule.body()), 4);

  const std::string bound = Must(server::AddToken(
      server_->tokens_file(), {.name = "plant", .role = common::v1::ROLE_EDITOR, .pool = "other"}));
  EXPECT_THAT(Exchange(kSmall + "pool: 'steel'", bound),
              FailsWith(StatusCode::kPermissionDenied, "bound to the pool \"other\""));
  const v1::ExchangeRulesResponse own = Must(Exchange(kSmall, bound));
  EXPECT_EQ(own.contributors(), 2);
  EXPECT_TRUE(own.rules().empty());
}

ON_BOTH_STORES(Miner);

}  // namespace
}  // namespace tundish::rule_miner
