#pragma once

#include <memory>
#include <mutex>

#include "common/rules/reasoner.h"
#include "common/rules/rule_model.h"
#include "common/snapshot/snapshot.h"
#include "services/reasoning_evaluator/rule_list.h"

namespace tundish::reasoning_evaluator {

// A version's rules with a graph's rulings, on one revision of it and in that revision's ids. Safe to share
// between threads.
class AppliedRules {
 public:
  // Fails if the graph has grown past what rules can be applied to.
  static absl::StatusOr<std::shared_ptr<const AppliedRules>> Make(model_registry::LiveModel version,
                                                                  snapshot::SnapshotPtr graph,
                                                                  std::vector<Ruling> rulings);

  AppliedRules(model_registry::LiveModel version, snapshot::SnapshotPtr graph, std::vector<Ruling> rulings);

  bool IsFor(int version, const snapshot::Snapshot& graph, const std::vector<Ruling>& rulings) const {
    return version == version_.version && &graph == graph_.get() && rulings == rulings_;
  }

  int version() const { return version_.version; }
  const std::vector<Ruling>& rulings() const { return rulings_; }
  const snapshot::Snapshot& graph() const { return *graph_; }
  const rules::Reasoner& reasoner() const { return *reasoner_; }
  // Made on first use.
  const std::vector<ListedRule>& List() const;

 private:
  rules::RuleSet MinedRules() const;

  const model_registry::LiveModel version_;
  const snapshot::SnapshotPtr graph_;
  const std::vector<Ruling> rulings_;
  std::vector<NumberedRuling> numbered_;
  std::optional<rules::Reasoner> reasoner_;
  mutable std::once_flag listed_;
  mutable std::vector<ListedRule> list_;
};

// A rule in a graph's ids, from its text. Names are found as in a query.
absl::StatusOr<rules::AnyRule> ReadRule(const snapshot::Snapshot& graph, std::string_view text);
// By the graph's names, or `for_people` by its labels.
rules::Statement StatementOf(const snapshot::Snapshot& graph, const rules::AnyRule& rule,
                             bool for_people = false);

}  // namespace tundish::reasoning_evaluator
