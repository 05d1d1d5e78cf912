// Applies a rule set to a graph.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>

#include "common/links/scorer.h"
#include "common/rules/evidence.h"
#include "common/rules/rule_set.h"

namespace tundish::rules {

// One rule that reaches a candidate.
struct Reason {
  float confidence = 0;
  // One of the two. The chain is one of the query's step.
  const Chain* chain = nullptr;
  const EntityRule* rule = nullptr;
};

// The best candidates by chains, by entity rules and by frequency go to the judge. The others that a rule
// reaches follow by their chain scores, and all the rest by how often they answer the relation, then by their
// facts. Recorded answers are ruled out. Immutable, so safe to share between threads.
class Reasoner final : public links::Scorer {
 public:
  struct Shortlist {
    std::vector<int32_t> entities;
    // [entities, kJudgeFeatures]. The first is the logarithm of the chain score's softmax.
    learning::Matrix features;
  };

  // They have the same numbers.
  Reasoner(std::shared_ptr<const FactIndex> facts, RuleSet rules);

  // `scores` gets one for each entity. Those of the shortlist are for the caller to set, from 0 up, and the
  // others are below 0. The entities of `also`, which are no recorded answers, are on the list too.
  Shortlist Consider(const links::Query& query, std::vector<float>& scores,
                     std::span<const int32_t> also = {}) const;
  static void SetScores(const Shortlist& shortlist, const learning::Vector& judged, std::span<float> scores);

  // For each of the entities, the rules that reach it.
  std::vector<std::vector<Reason>> ReasonsFor(const links::Query& query,
                                              std::span<const int32_t> entities) const;

  // On all cores, if the queries are many.
  absl::Status ScoreEntities(std::span<const links::Query> queries, Reader read) const override;
  absl::Status ScoreRelations(std::span<const links::EntityPair>, Reader) const override {
    return absl::InvalidArgumentError("rules rank heads and tails, not relations");
  }
  bool RanksRelations() const override { return false; }

  const FactIndex& facts() const { return *facts_; }
  const RuleSet& rules() const { return rules_; }

 private:
  // Gets a rule, and whether it names the entity that it reaches.
  template <typename Visit>
  void ApplyEntityRules(int32_t given, Step step, Visit visit) const;
  void Gather(int32_t given, Step step, Candidates& candidates) const;
  void Describe(int32_t given, Step step, const Evidence& evidence, float* features) const;

  const std::shared_ptr<const FactIndex> facts_;
  const RuleSet rules_;
  std::vector<ChainTree> trees_;
  // Places among the entity rules: by their head's step and their body, and by their head.
  absl::flat_hash_map<std::pair<Step, Atom>, std::vector<int32_t>> by_body_;
  absl::flat_hash_map<Atom, std::vector<int32_t>> by_head_;
  // The score of each entity that answers nothing.
  std::vector<float> last_resort_;
};

}  // namespace tundish::rules
