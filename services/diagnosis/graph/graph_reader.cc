#include "services/diagnosis/graph/graph_reader.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/diagnosis/graph/causal_order.h"
#include "services/diagnosis/graph/vocabulary.h"

namespace tundish::diagnosis {
namespace {

using snapshot::EntityId;

constexpr int kMaxNodes = 100'000;
constexpr int kMaxDepth = 16;
constexpr size_t kMaxListed = 10;
// For links without a weight.
constexpr double kSignStrength = 0.8, kCauseStrength = 0.5;
// With more than 50 causes, the prior is such that one fault is expected.
constexpr double kPrior = 0.02;
constexpr double kFalseAlarmsPerPrior = 0.1;

double Open(double probability) { return std::clamp(probability, 1e-9, 0.999); }

class Reader {
 public:
  explicit Reader(const snapshot::Snapshot& graph) : graph_(graph), words_(graph) {}

  absl::StatusOr<GraphKnowledge> Read() && {
    std::vector<CausalLink> links = Links();
    if (entities_.size() > kMaxNodes) return InvalidArgument("it has more than 100,000 causes and signs");
    std::vector<bool> is_cause(entities_.size());
    for (size_t node = 0; node < entities_.size(); ++node)
      is_cause[node] = words_.LevelOf(entities_[node]) == Level::kCause;
    for (const CausalLink& link : links) is_cause[link.from] = true;
    SetStrengths(is_cause, links);
    if (links.empty()) {
      return FailedPrecondition(
          "no cause has a sign. Link them by a relation such as \"has sign\", \"indicates\" or \"causes\"; "
          "for a "
          "troubleshooting sheet, import it with --link \"FAULT_COLUMN,has sign,SIGN_COLUMN\"");
    }
    const CausalOrder order = OrderByCause(is_cause, links);
    for (const CausalLink& cut : std::span(order.cut).first(std::min(order.cut.size(), kMaxListed))) {
      known_.notes.push_back(absl::StrCat("The link from ", Quoted(NameOf(entities_[cut.from])), " to ",
                                          Quoted(NameOf(entities_[cut.to])),
                                          " closes a cycle and is left out."));
    }
    if (order.cut.size() > kMaxListed)
      known_.notes.push_back(absl::StrCat("So are ", order.cut.size() - kMaxListed, " more such links."));

    known_.network.set_causes(std::ranges::count(is_cause, true));
    for (const int node : order.nodes) RETURN_IF_ERROR(AddNode(entities_[node], is_cause[node]));
    for (const CausalLink& link : order.links) {
      known_.network.mutable_nodes(link.to)->add_parents(link.from);
      known_.network.mutable_nodes(link.to)->add_strengths(link.strength);
      if (link.to < known_.network.causes())
        known_.catalogue.mutable_causes(link.to)->add_caused_by(known_.catalogue.causes(link.from).name());
    }
    known_.catalogue.set_knowledge(v1::KNOWLEDGE_GRAPH);
    known_.catalogue.set_graph(graph_.graph());
    known_.catalogue.set_graph_revision(graph_.revision());
    return std::move(known_);
  }

 private:
  int NodeOf(EntityId entity) {
    const auto [place, is_new] = nodes_.try_emplace(entity, entities_.size());
    if (is_new) entities_.push_back(entity);
    return place->second;
  }

  // With their weights for strengths, NaN where there is none.
  std::vector<CausalLink> Links() {
    std::vector<CausalLink> links;
    for (EntityId entity = 0; entity < graph_.entity_ids() && entities_.size() <= kMaxNodes; ++entity) {
      absl::flat_hash_set<EntityId> linked;
      for (const Topic topic : {Topic::kSign, Topic::kEffect}) {
        for (const auto& [effect, weight] : words_.Of(entity, topic)) {
          if (weight != 0 && linked.insert(effect).second)
            links.push_back({NodeOf(entity), NodeOf(effect), weight.value_or(NAN)});
        }
      }
    }
    return links;
  }

  void SetStrengths(const std::vector<bool>& is_cause, std::vector<CausalLink>& links) {
    double greatest = 0;
    int assumed = 0;
    for (const CausalLink& link : links) greatest = std::fmax(greatest, link.strength);
    for (CausalLink& link : links) {
      assumed += std::isnan(link.strength) ? 1 : 0;
      link.strength = std::isnan(link.strength) ? (is_cause[link.to] ? kCauseStrength : kSignStrength)
                      : greatest > 1            ? Open(link.strength * 0.9 / greatest)
                                                : Open(link.strength);
    }
    if (greatest > 1) {
      known_.notes.push_back(
          absl::StrCat("The graph's weights go up to ", greatest,
                       ", so they are not probabilities. They are scaled so that the greatest is 0.9."));
    }
    if (assumed > 0) {
      known_.notes.push_back(absl::StrCat(assumed, " of ", Counted(links.size(), "link"),
                                          " have no weight. They count as ", kSignStrength, " to a sign and ",
                                          kCauseStrength, " to another cause."));
    }
  }

  // Its label, unless another entity has that too.
  std::string NameOf(EntityId entity) {
    const std::string_view label = graph_.DisplayName(entity);
    return owners_.try_emplace(label, graph_.FindEntity(label).value_or(entity)).first->second == entity
               ? std::string(label)
               : std::string(graph_.Name(entity));
  }

  template <typename Message>
  void Name(EntityId entity, Message& named) {
    named.set_name(NameOf(entity));
    if (const graph::v1::Entity* const described = graph_.Description(entity))
      *named.mutable_aliases() = described->aliases();
    if (named.name() != graph_.Name(entity)) named.add_aliases(graph_.Name(entity));
  }

  // From the whole machine down to where the entity is. It joins the tree of equipment.
  std::vector<std::string> PlaceOf(EntityId entity) {
    std::vector<std::string> path;
    for (std::string place;
         path.size() < kMaxDepth && !(place = words_.Value(entity, Topic::kPlace)).empty();) {
      const std::optional<EntityId> found = graph_.FindEntity(place);
      if (found) place = NameOf(entity = *found);
      if (std::ranges::count(path, place) > 0) break;
      path.insert(path.begin(), place);
      if (!found) break;
    }
    for (size_t i = 0; i < path.size(); ++i) {
      if (!placed_.insert(path[i]).second) continue;
      v1::Equipment& equipment = *known_.catalogue.add_equipment();
      equipment.set_name(path[i]);
      if (i > 0) equipment.set_parent(path[i - 1]);
    }
    return path;
  }

  absl::Status TieToPoint(EntityId entity, v1::Sign& sign) {
    ASSIGN_OR_RETURN(const std::optional<double> above, words_.Number(entity, Topic::kAbove));
    ASSIGN_OR_RETURN(const std::optional<double> below, words_.Number(entity, Topic::kBelow));
    const std::string name = words_.Value(entity, Topic::kPoint);
    if ((above || below) && name.empty() && known_.notes.size() < 3 * kMaxListed)
      known_.notes.push_back(absl::StrCat(
          Quoted(sign.name()), " has a limit but no measurement point, so it can only be ticked."));
    if (name.empty()) return absl::OkStatus();
    const std::optional<EntityId> point = graph_.FindEntity(name);
    sign.set_point(point ? NameOf(*point) : name);
    if (above) sign.set_above(*above);
    if (below) sign.set_below(*below);
    if (!(above || below) || !points_.insert(sign.point()).second) return absl::OkStatus();
    v1::MeasurementPoint& added = *known_.catalogue.add_points();
    added.set_name(sign.point());
    added.set_unit(words_.Value(entity, Topic::kUnit));
    if (!point) return absl::OkStatus();
    Name(*point, added);
    if (added.unit().empty()) added.set_unit(words_.Value(*point, Topic::kUnit));
    if (const std::vector<std::string> path = PlaceOf(*point); !path.empty()) added.set_part(path.back());
    return absl::OkStatus();
  }

  absl::Status AddNode(EntityId entity, bool is_cause) {
    v1::Sign& sign = *known_.catalogue.add_signs();
    Name(entity, sign);
    sign.set_kind(v1::SIGN_KIND_TICK);
    sign.set_is_cause(is_cause && words_.LevelOf(entity) != Level::kSign);
    RETURN_IF_ERROR(TieToPoint(entity, sign));
    ASSIGN_OR_RETURN(const std::optional<double> leak, words_.Number(entity, Topic::kPrior));
    const double prior = std::min(kPrior, 1.0 / known_.network.causes());
    known_.network.add_nodes()->set_leak(
        Open(leak.value_or(sign.is_cause() ? prior : prior * kFalseAlarmsPerPrior)));
    if (!is_cause) return absl::OkStatus();

    v1::Cause& cause = *known_.catalogue.add_causes();
    cause.set_name(sign.name());

    cause.set_value(sign.name());
    // A sign that brings other things about.
    cause.set_aside(!sign.is_cause());
    cause.set_fault_class(words_.Value(entity, Topic::kClass));
    for (std::string& part : PlaceOf(entity)) cause.add_part_path(std::move(part));
    for (const Vocabulary::Related& repair : words_.Of(entity, Topic::kRepair)) {
      if (cause.repairs_size() < kMaxListed) cause.add_repairs(graph_.DisplayName(repair.entity));
    }
    return absl::OkStatus();
  }

  const snapshot::Snapshot& graph_;
  const Vocabulary words_;
  std::vector<EntityId> entities_;
  absl::flat_hash_map<EntityId, int> nodes_;
  absl::flat_hash_map<std::string_view, EntityId> owners_;
  absl::flat_hash_set<std::string> placed_, points_;
  GraphKnowledge known_;
};

}  // namespace

absl::StatusOr<GraphKnowledge> ReadGraph(const snapshot::Snapshot& graph) {
  absl::StatusOr<GraphKnowledge> known = Reader(graph).Read();
  if (!known.ok()) return WithContext(known.status(), "graph " + Quoted(graph.graph()));
  return known;
}

}  // namespace tundish::diagnosis
