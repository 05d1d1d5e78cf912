#include "common/rules/reasoner.h"

#include "common/base/status.h"
#include "common/learning/parallel.h"

namespace tundish::rules {
namespace {

constexpr size_t kByChains = 80, kByEntityRules = 50, kByFrequency = 15;
// The entities that the rules which name a query's entity may reach, in all.
constexpr int kMostNamingGiven = 200'000;
// Each tier of scores lies within 1 above these.
constexpr float kReachedTier = -1, kFrequentTier = -2, kLastTier = -3;
// The scores that a thread makes before it hands them over.
constexpr size_t kMostBatchScores = 1'000'000;

// Rising with `value`, from 0 to 1.
float Squashed(float value) { return 0.5F + 0.5F * value / (20 + std::abs(value)); }

// A thread keeps them, since they are as large as the graph.
Grounder& OwnGrounder() {
  thread_local Grounder grounder;
  return grounder;
}

Candidates& OwnCandidates() {
  thread_local Candidates candidates;
  return candidates;
}

}  // namespace

Reasoner::Reasoner(std::shared_ptr<const FactIndex> facts, RuleSet rules)
    : facts_(std::move(facts)), rules_(std::move(rules)) {
  for (const StepRules& step : rules_.steps) trees_.emplace_back(step.chains);
  for (int32_t i = 0; i < rules_.entity_rules.size(); ++i) {
    const EntityRule& rule = rules_.entity_rules[i];
    by_body_[{rule.head.step, rule.body}].push_back(i);
    by_head_[rule.head].push_back(i);
  }
  for (int32_t entity = 0; entity < facts_->entities(); ++entity)
    last_resort_.push_back(kLastTier + Squashed(std::log1p(facts_->Degree(entity))));
}

template <typename Visit>
void Reasoner::ApplyEntityRules(int32_t given, Step step, Visit visit) const {
  const auto apply = [&](Atom body) {
    const auto found = by_body_.find({step, body});
    if (found == by_body_.end()) return;
    for (const int32_t i : found->second)
      visit(rules_.entity_rules[i].head.entity, rules_.entity_rules[i], true);
  };
  for (const FactIndex::Fan& fan : facts_->FansOf(given)) {
    apply({fan.step});
    for (const int32_t entity : facts_->EndsOf(fan)) apply({fan.step, entity});
  }
  const auto found = by_head_.find({Inverse(step), given});
  if (found == by_head_.end()) return;
  int64_t left = kMostNamingGiven;
  for (const int32_t i : found->second) {
    const EntityRule& rule = rules_.entity_rules[i];
    const auto reach = [&](const auto& all, auto entity_of) {
      if (all.size() > left) return;
      left -= all.size();
      for (const auto& one : all) visit(std::invoke(entity_of, one), rule, false);
    };
    if (rule.body.entity == Atom::kAny) {
      reach(facts_->AnswersOf(Inverse(rule.body.step)), &FactIndex::Answer::entity);
    } else {
      reach(facts_->Follow(rule.body.entity, Inverse(rule.body.step)), std::identity());
    }
  }
}

std::vector<std::vector<Reason>> Reasoner::ReasonsFor(const links::Query& query,
                                                      std::span<const int32_t> entities) const {
  const Step step = query.directed_relation();
  Candidates& wanted = OwnCandidates();
  wanted.Reset(facts_->entities());
  for (const int32_t entity : entities) wanted.Of(entity);
  std::vector<std::vector<Reason>> reasons(entities.size());
  const auto add = [&](int32_t entity, const Reason& reason) {
    if (const int place = wanted.PlaceOf(entity); place >= 0) reasons[place].push_back(reason);
  };
  OwnGrounder().Ground(*facts_, trees_[step], query.entity, {},
                       [&](int place, std::span<const Reached> reached, int) {
                         const Chain& chain = rules_.steps[step].chains[place];
                         const Reason reason = {chain.record.Confidence(), &chain};
                         for (const Reached& one : reached) add(one.entity, reason);
                       });
  ApplyEntityRules(query.entity, step, [&](int32_t entity, const EntityRule& rule, bool) {
    add(entity, {rule.confidence, nullptr, &rule});
  });
  return reasons;
}

void Reasoner::Gather(int32_t given, Step step, Candidates& candidates) const {
  candidates.Reset(facts_->entities());
  OwnGrounder().Ground(
      *facts_, trees_[step], given, {}, [&](int place, std::span<const Reached> reached, int) {
        const Chain& chain = rules_.steps[step].chains[place];
        candidates.AddChain(reached, chain.record.Confidence(), chain.record.Reliability(), chain.weight);
      });
  ApplyEntityRules(given, step, [&](int32_t entity, const EntityRule& rule, bool names_it) {
    Evidence& evidence = candidates.Of(entity);
    (names_it ? evidence.naming_it : evidence.naming_given).Add(rule.confidence);
  });
}

void Reasoner::Describe(int32_t given, Step step, const Evidence& evidence, float* features) const {
  const int answered = facts_->Follow(evidence.entity, Inverse(step)).size();
  const float count = facts_->FactCount(step) + 1;
  float* next =
      std::ranges::copy(ChainEvidence(evidence, answered, facts_->Degree(evidence.entity)), features).out;
  next = evidence.naming_given.Describe(evidence.naming_it.Describe(next));
  *next++ = std::log1p(evidence.chains.count);
  *next++ = evidence.weighted;
  *next++ = evidence.entity == given ? 1 : 0;
  *next++ = std::ranges::any_of(facts_->FansOf(given), [&](const FactIndex::Fan& fan) {
    return std::ranges::binary_search(facts_->EndsOf(fan), evidence.entity);
  });
  *next++ = std::log((answered + 0.5F) / count);
  // The rest are the same for all candidates.
  *next++ = std::log1p(facts_->Follow(given, step).size());
  *next++ = std::log1p(facts_->Degree(given));
  *next++ = std::log(count / (facts_->AnswersOf(step).size() + 1));
  *next = std::log(count / (facts_->AnswersOf(Inverse(step)).size() + 1));
}

Reasoner::Shortlist Reasoner::Consider(const links::Query& query, std::vector<float>& scores,
                                       std::span<const int32_t> also) const {
  const Step step = query.directed_relation();
  Candidates& candidates = OwnCandidates();
  Gather(query.entity, step, candidates);

  const std::span<const int32_t> known = facts_->Follow(query.entity, step);
  scores = last_resort_;
  std::vector<int32_t> chosen;
  int32_t last_count = 0;
  float by_count = 0;
  for (const auto& [entity, count] : facts_->AnswersOf(step)) {
    if (count != std::exchange(last_count, count)) by_count = kFrequentTier + Squashed(count);
    scores[entity] = by_count;
    if (chosen.size() == kByFrequency || std::ranges::binary_search(known, entity)) continue;
    candidates.Of(entity);
    chosen.push_back(candidates.PlaceOf(entity));
  }
  for (const int32_t entity : known) scores[entity] = links::kRuledOut;
  for (const int32_t entity : also) {
    candidates.Of(entity);
    chosen.push_back(candidates.PlaceOf(entity));
  }

  const std::span<const Evidence> all = candidates.all();
  std::vector<float> by_chains(all.size(), -INFINITY), by_entity_rules(all.size());
  std::vector<int32_t> open, named;
  for (int32_t place = 0; place < all.size(); ++place) {
    const Evidence& evidence = all[place];
    if (scores[evidence.entity] == links::kRuledOut) continue;
    const ChainFeatures features = ChainEvidence(
        evidence, facts_->Follow(evidence.entity, Inverse(step)).size(), facts_->Degree(evidence.entity));
    by_chains[place] = ChainScore(rules_.steps[step], features, evidence.weighted);
    scores[evidence.entity] = kReachedTier + Squashed(by_chains[place]);
    open.push_back(place);
    for (const Votes& votes : {evidence.naming_it, evidence.naming_given})
      by_entity_rules[place] += votes.best[0] + 0.1F * votes.best[1];
    if (by_entity_rules[place] > 0) named.push_back(place);
  }
  KeepBest(open, by_chains, kByChains);
  KeepBest(named, by_entity_rules, kByEntityRules);
  for (const auto* more : {&open, &named}) chosen.insert(chosen.end(), more->begin(), more->end());
  std::ranges::sort(chosen);
  chosen.erase(std::ranges::unique(chosen).begin(), chosen.end());

  Shortlist list{.features = learning::Matrix(chosen.size(), kJudgeFeatures)};
  for (size_t i = 0; i < chosen.size(); ++i) {
    list.entities.push_back(all[chosen[i]].entity);
    list.features(i, 0) = by_chains[chosen[i]];
    Describe(query.entity, step, all[chosen[i]], &list.features(i, 2));
  }
  if (chosen.empty()) return list;
  auto logs = list.features.col(0).array();
  logs = (logs - learning::LogSumExp(logs)).max(-25).eval();
  list.features.col(1).setConstant(logs.maxCoeff());
  return list;
}

void Reasoner::SetScores(const Shortlist& shortlist, const learning::Vector& judged,
                         std::span<float> scores) {
  if (judged.size() == 0) return;
  const Eigen::ArrayXf shares = (judged.array() - learning::LogSumExp(judged)).max(-80).exp();
  for (size_t i = 0; i < shortlist.entities.size(); ++i) scores[shortlist.entities[i]] = shares[i];
}

absl::Status Reasoner::ScoreEntities(std::span<const links::Query> queries, Reader read) const {
  const size_t most = std::clamp<size_t>(kMostBatchScores / (facts_->entities() + 1), 1, 32);
  return learning::InBatches(queries.size(), most, [&](size_t first, size_t count) -> learning::Task {
    std::vector<std::vector<float>> scores(count);
    for (size_t i = 0; i < count; ++i) {
      const Shortlist list = Consider(queries[first + i], scores[i]);
      SetScores(list, rules_.judge.Score(list.features), scores[i]);
    }
    return [read, first, scores = std::move(scores)]() mutable {
      for (size_t i = 0; i < scores.size(); ++i) RETURN_IF_ERROR(read(first + i, scores[i]));
      return absl::OkStatus();
    };
  });
}

}  // namespace tundish::rules
