#include "services/diagnosis/unit_causes/explanations.h"

#include <absl/container/node_hash_map.h>

#include <algorithm>
#include <deque>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/cause_chains.h"
#include "services/diagnosis/graph/vocabulary.h"

namespace tundish::diagnosis {
namespace {

using snapshot::EntityId;

// Where the graph gives none.
constexpr double kStrength = 0.8, kFalseAlarms = 0.1;
// How often a cause comes about for none of its recorded reasons.
constexpr double kUnexplained = 0.25;
constexpr size_t kMostBehind = 4, kMostNotes = 10;
constexpr double kLeastShare = 1e-3;
constexpr int kMostChains = 20'000;

// Sources times weight, as shares that sum to 1.
std::vector<double> SharesOf(std::span<const snapshot::Support> causes) {
  std::vector<double> shares;
  double total = 0;
  for (const snapshot::Support& cause : causes)
    total += shares.emplace_back(cause.source_count * std::max<double>(cause.weight.value_or(1), 1e-6));
  for (double& share : shares) share /= total;
  return shares;
}

class Reader {
 public:
  Reader(const snapshot::Snapshot& graph, EntityId defect) : graph_(graph), words_(graph), defect_(defect) {}

  Explanations Read() && {
    std::vector<snapshot::Support> direct = snapshot::DirectCauses(graph_, defect_);
    if (direct.size() > kMaxAnswers) {
      read_.notes.push_back(
          absl::StrCat("Of its ", direct.size(), " causes, the 1,000 best supported are ranked."));
      direct.resize(kMaxAnswers);
    }
    const std::vector<double> priors = SharesOf(direct);
    for (size_t i = 0; i < direct.size(); ++i)
      read_.causes.push_back(
          {direct[i].entity, priors[i], Behind(direct[i].entity, kMostChains / direct.size())});
    return std::move(read_);
  }

 private:
  // A walk from the cause backwards, which stops or takes one of the recorded causes at each step. A chain
  // that ends without a sign cannot be told from the one it grew from, which keeps its share.
  std::vector<Explanation> Behind(EntityId cause, int most_steps) {
    struct Walk {
      std::vector<EntityId> behind;
      double share;
      int explanation;
    };
    std::vector<Explanation> found = {{.links = LinksOf(cause), .share = 1}};
    for (std::deque<Walk> walks = {{{}, 1, 0}}; !walks.empty() && most_steps-- > 0; walks.pop_front()) {
      const Walk& walk = walks.front();
      const std::vector<snapshot::Support> reasons =
          snapshot::DirectCauses(graph_, walk.behind.empty() ? cause : walk.behind.back());
      const std::vector<double> shares = SharesOf(reasons);
      for (size_t i = 0; i < reasons.size(); ++i) {
        const EntityId reason = reasons[i].entity;
        Walk next = {walk.behind, walk.share * (1 - kUnexplained) * shares[i], walk.explanation};
        if (next.share < kLeastShare || reason == cause || reason == defect_ ||
            std::ranges::count(walk.behind, reason) > 0)
          continue;
        next.behind.push_back(reason);
        if (const auto& links = LinksOf(reason); !links.empty()) {
          found[walk.explanation].share -= next.share;
          next.explanation = found.size();
          found.push_back({next.behind, Joined(found[walk.explanation].links, links), next.share});
        }
        if (next.behind.size() < kMostBehind) walks.push_back(std::move(next));
      }
    }
    return found;
  }

  // One reading counts once in a chain.
  std::vector<Explanation::Link> Joined(std::vector<Explanation::Link> links,
                                        std::span<const Explanation::Link> more) const {
    const auto reading_of = [&](const Explanation::Link& link) { return read_.signs[link.sign].keys[0]; };
    for (const Explanation::Link& link : more) {
      if (std::ranges::count(links, reading_of(link), reading_of) == 0) links.push_back(link);
    }
    return links;
  }

  // A cause may have a limit of its own, and so be its own sign.
  const std::vector<Explanation::Link>& LinksOf(EntityId cause) {
    const auto [place, is_new] = links_.try_emplace(cause);
    if (!is_new) return place->second;
    std::vector<Vocabulary::Related> signs = words_.Of(cause, Topic::kSign);
    signs.insert(signs.begin(), {cause});
    for (const auto& [entity, weight] : signs) {
      const auto [known, is_first] = signs_.try_emplace(entity, -1);
      if (is_first) known->second = AddSign(entity, entity == cause);
      if (known->second < 0 || weight == 0) continue;
      place->second.push_back(
          {known->second, weight && *weight <= 1 ? std::min<double>(*weight, 0.98) : kStrength});
    }
    return place->second;
  }

  // -1 if the entity is tied to no reading.
  int AddSign(EntityId entity, bool is_cause) {
    absl::StatusOr<LimitSign> sign = ReadSign(entity, is_cause);
    if (!sign.ok() && read_.notes.size() < kMostNotes) read_.notes.emplace_back(sign.status().message());
    if (!sign.ok() || sign->keys.empty()) return -1;
    read_.signs.push_back(*std::move(sign));
    return read_.signs.size() - 1;
  }

  absl::StatusOr<LimitSign> ReadSign(EntityId entity, bool is_cause) const {
    LimitSign sign{.name = std::string(graph_.DisplayName(entity)),
                   .reading = words_.Value(entity, Topic::kPoint)};
    ASSIGN_OR_RETURN(sign.above, words_.Number(entity, Topic::kAbove));
    ASSIGN_OR_RETURN(sign.below, words_.Number(entity, Topic::kBelow));
    if (!sign.above && !sign.below) return sign;
    if (sign.reading.empty()) return InvalidArgument(Quoted(sign.name), " has a limit but names no reading");
    // A cause's prior is not its rate of false alarms.
    ASSIGN_OR_RETURN(const std::optional<double> leak,
                     is_cause ? std::optional<double>() : words_.Number(entity, Topic::kPrior));
    sign.false_alarms = std::clamp(leak.value_or(kFalseAlarms), 1e-3, 0.98);
    sign.unit = words_.Value(entity, Topic::kUnit);
    std::vector<std::string> names = {sign.reading};
    if (const std::optional<EntityId> point = graph_.FindEntity(sign.reading)) {
      if (sign.unit.empty()) sign.unit = words_.Value(*point, Topic::kUnit);
      names.emplace_back(graph_.DisplayName(*point));
      if (const graph::v1::Entity* const described = graph_.Description(*point))
        names.insert(names.end(), described->aliases().begin(), described->aliases().end());
    }
    for (const std::string& name : names)
      sign.keys.insert(sign.keys.end(), {Squeezed(name), Squeezed(name + sign.unit)});
    return sign;
  }

  const snapshot::Snapshot& graph_;
  const Vocabulary words_;
  const EntityId defect_;
  absl::node_hash_map<EntityId, std::vector<Explanation::Link>> links_;
  absl::flat_hash_map<EntityId, int> signs_;
  Explanations read_;
};

}  // namespace

Explanations Explanations::Of(const snapshot::Snapshot& graph, EntityId defect) {
  return Reader(graph, defect).Read();
}

double Explanations::Likelihood(const Explanation& explanation, std::span<const double> values) const {
  double ratio = 1;
  for (const auto& [index, strength] : explanation.links) {
    if (std::isnan(values[index])) continue;
    // Noisy-OR: the sign stays away only if both the cause and all else fail to bring it about.
    const LimitSign& sign = signs[index];
    ratio *= sign.IsPresent(values[index])
                 ? (1 - (1 - sign.false_alarms) * (1 - strength)) / sign.false_alarms
                 : 1 - strength;
  }
  return std::clamp(ratio, 1e-30, 1e30);
}

double Explanations::Likelihood(const Candidate& cause, std::span<const double> values) const {
  double ratio = 0;
  for (const Explanation& explanation : cause.explanations)
    ratio += explanation.share * Likelihood(explanation, values);
  return ratio;
}

}  // namespace tundish::diagnosis
