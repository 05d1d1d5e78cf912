// A link model at work on some facts: its members' evidence, and the judge's verdict on it.
#pragma once

#include <memory>
#include <optional>

#include "common/rules/reasoner.h"
#include "services/link_prediction/blend/path_network.h"

namespace tundish::link_prediction::blend {

// What is learnt from a graph's facts. All but the network may be empty.
struct Members {
  std::shared_ptr<const kgtbrn::Network> network;
  rules::RuleSet rules;
  // Their scores are averaged.
  std::vector<PathNetwork> path_networks;
  bool reads_labels = true;
};

// What the members read when they answer. It may have more than they were trained on.
struct Context {
  static Context Of(const LinkData& data) {
    return {data.labels, data.seen, data.entities.size(), data.relations.size(), data.train};
  }

  // Of all entities. The members were trained on the first `seen`, and the first `candidates` can be answers.
  std::span<const std::string> labels;
  int seen = 0;
  int candidates = 0;
  int relations = 0;
  std::span<const Triple> facts;
};

// Each member names its best candidates, and the judge orders them from all that the members know. The others
// follow in the network's order. Without a judge the network answers alone. Scores are logits; recorded
// answers may have any. Safe to share between threads.
class Blend final : public Scorer {
 public:
  using Shortlist = rules::Reasoner::Shortlist;
  // Gets a query's position, its shortlist, and a score for each entity. They are below 0, but for those
  // that a judge has given the shortlist.
  using Visitor =
      absl::FunctionRef<absl::Status(size_t position, const Shortlist& list, std::span<float> scores)>;

  // Weighs the members evenly. Its size is that of every judge.
  static rules::Judge UntrainedJudge();
  // The columns that hold the members' own scores, with the members' names.
  static std::vector<std::pair<std::string, int>> MemberColumns(const Members& members);

  static absl::StatusOr<std::unique_ptr<const Blend>> Make(const Members& members,
                                                           std::optional<rules::Judge> judge,
                                                           const Context& context);

  // In order, though on all cores if the queries are many.
  absl::Status Consider(std::span<const Query> queries, Visitor visit) const;

  absl::Status ScoreEntities(std::span<const Query> queries, Reader read) const override;
  absl::Status ScoreRelations(std::span<const EntityPair> pairs, Reader read) const override {
    return network_->ScoreRelations(pairs, read);
  }

  const rules::Reasoner& reasoner() const { return reasoner_; }
  const rules::FactIndex& facts() const { return reasoner_.facts(); }
  // Null if it reads none.
  const LabelIndex* labels() const { return labels_.get(); }

 private:
  Blend(const Members& members, std::optional<rules::Judge> judge, const Context& context,
        std::unique_ptr<const Scorer> network);

  // `scores` are the network's, and become those that a Visitor gets without a judge.
  absl::StatusOr<Shortlist> ShortlistOf(const Query& query, std::span<float> scores) const;
  absl::StatusOr<std::vector<float>> PathScores(const Query& query) const;

  const int candidates_;
  const std::unique_ptr<const Scorer> network_;
  const rules::Reasoner reasoner_;
  const std::unique_ptr<const LabelIndex> labels_;
  const std::vector<PathNetwork> path_networks_;
  // Null without path networks.
  std::shared_ptr<const PathNetwork::Graph> path_graph_;
  const std::optional<rules::Judge> judge_;
};

}  // namespace tundish::link_prediction::blend
