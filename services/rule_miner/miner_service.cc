#include "services/rule_miner/miner_service.h"

#include <absl/container/flat_hash_set.h>

#include <set>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "services/rule_miner/generator.h"

namespace tundish::rule_miner {
namespace {

absl::Status Check(const v1::ExchangeRulesRequest& request) {
  const int relations = request.relations_size();
  if (request.contributor().empty() || request.contributor().size() > 64 ||
      Printable(request.contributor()) != request.contributor())
    return InvalidArgument("contributor must be from 1 to 64 bytes of text");
  if (relations == 0 || relations > 5'000 || request.rules_size() > 500'000)
    return InvalidArgument("there must be from 1 to 5,000 relations, and at most 500,000 rules");
  if (request.count() < 1 || request.count() > kMaxAnswers || request.count() * relations > 1'000'000)
    return InvalidArgument("count must be from 1 to 1,000, and at most 1 million for all relations together");
  if (request.max_length() < 1 || request.max_length() > kMaxHops)
    return InvalidArgument("max_length must be from 1 to 8");
  absl::flat_hash_set<std::string_view> names;
  for (const std::string& name : request.relations()) {
    if (name.size() > kMaxNameBytes || !names.insert(name).second)
      return InvalidArgument("relation ", Quoted(name), " comes twice, or is past the limit of 1,024 bytes");
  }
  for (int i = 0; const v1::ChainRule& rule : request.rules()) {
    ++i;
    if (rule.head() < 0 || rule.head() >= relations || rule.body().empty() || rule.body_size() > kMaxHops ||
        std::ranges::min(rule.body()) < 0 || std::ranges::max(rule.body()) >= 2 * relations ||
        !(rule.share() > 0 && rule.share() <= 1))
      return InvalidArgument(
          "rule ", i,
          " needs a head and 1 to 8 steps among the relations, and a share above 0 and at most 1");
  }
  return request.pool().empty() ? absl::OkStatus() : CheckIdentifier("pool", request.pool());
}

}  // namespace

absl::Status MinerService::ExchangeRules(const Call& call, const v1::ExchangeRulesRequest& request,
                                         v1::ExchangeRulesResponse& response) {
  RETURN_IF_ERROR(Check(request));
  if (!call.pool.empty() && !request.pool().empty() && request.pool() != call.pool)
    return absl::PermissionDeniedError(
        absl::StrCat("the token of ", Quoted(call.caller), " is bound to the pool ", Quoted(call.pool)));
  ASSIGN_OR_RETURN(const PoolRules pool,
                   pools_.Contribute(call, call.pool.empty() ? request.pool() : call.pool, request));
  std::set<int> heads;
  for (const v1::ChainRule& rule : pool.rules) heads.insert(rule.head());
  const Wanted wanted = {request.relations_size(),
                         {heads.begin(), heads.end()},
                         request.count(),
                         request.max_length(),
                         request.seed()};
  ASSIGN_OR_RETURN(const std::vector<v1::ChainRule> proposals,
                   LearnAndPropose(pool.rules, pool.relations, wanted, [&] { return call.CheckWanted(); }));
  response.mutable_rules()->Assign(proposals.begin(), proposals.end());
  response.set_contributors(pool.contributors);
  return absl::OkStatus();
}

}  // namespace tundish::rule_miner
