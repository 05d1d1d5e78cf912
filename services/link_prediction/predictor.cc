#include "services/link_prediction/predictor.h"

#include <algorithm>
#include <cmath>

#include "common/base/status.h"
#include "common/snapshot/name_search.h"

namespace tundish::link_prediction {
namespace {

// The least cosine of a stranger's name with some label.
constexpr float kNearEnough = 0.2;

// Puts a scorer's scores in the order of the graph's ids, as the logarithms of their shares. An id without a
// number is ruled out.
absl::Status ToLogShares(std::span<const float> scores, std::span<const int32_t> numbers,
                         absl::FunctionRef<bool(int32_t id)> is_open, std::vector<float>& by_id) {
  if (std::ranges::any_of(scores, [](float score) { return std::isnan(score); }))
    return absl::InternalError("the model gave a score that is not a number");
  by_id.resize(numbers.size());
  for (int32_t id = 0; id < numbers.size(); ++id)
    by_id[id] = numbers[id] >= 0 && is_open(id) ? scores[numbers[id]] : kRuledOut;
  if (const float total = LogTotal(by_id); total != kRuledOut) {
    for (float& score : by_id) score -= total;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Predictor>> Predictor::Make(std::shared_ptr<const LinkModel> model,
                                                                 snapshot::SnapshotPtr graph,
                                                                 Options options) {
  if (graph->fact_count() > 2 * links::kMaxModelFacts || graph->entity_count() > 2 * kMaxModelEntities)
    return FailedPrecondition(
        "graph ", Quoted(graph->graph()),
        " has grown past the 4 million facts or 400,000 entities that a link model can be applied to");
  RETURN_IF_ERROR(links::CheckSameGraph(model->data, *graph));
  Predictor predictor;
  predictor.model_ = std::move(model);
  predictor.graph_ = std::move(graph);
  predictor.strangers_ = std::move(options.strangers);
  const LinkData& data = predictor.model_->data;
  const std::vector<std::string> labels = predictor.NumberEntities();
  predictor.NumberRelations();
  const std::vector<Triple> facts = options.as_trained ? data.train : predictor.NumberedFacts();
  const int candidates = labels.size() - predictor.strangers_.size();
  ASSIGN_OR_RETURN(predictor.blend_,
                   predictor.model_->Apply({labels, data.seen, candidates, data.relations.size(), facts}));
  return std::make_shared<const Predictor>(std::move(predictor));
}

std::vector<std::string> Predictor::NumberEntities() {
  const LinkData& data = model_->data;
  std::vector<std::string> labels(data.labels.begin(), data.labels.begin() + data.seen);
  entity_ids_.assign(data.seen, kUnknown);
  entities_.assign(graph_->entity_ids() + strangers_.size(), kUnknown);
  for (snapshot::EntityId id = 0; id < entities_.size(); ++id) {
    if (!IsStranger(id) && !graph_->Exists(id)) continue;
    int32_t number = IsStranger(id) ? data.seen : data.entities.Find(graph_->Name(id)).value_or(data.seen);
    if (number >= data.seen) {
      if (!IsStranger(id) && !model_->judge && !model_->ReadsLabels()) continue;
      number = labels.size();
      labels.emplace_back();
      entity_ids_.emplace_back();
    }
    entities_[id] = number;
    entity_ids_[number] = id;
    labels[number] = DisplayName(id);
  }
  return labels;
}

void Predictor::NumberRelations() {
  relation_ids_.assign(model_->data.relations.size(), kUnknown);
  for (const snapshot::Relation& relation : graph_->relations()) {
    const int32_t number =
        relation.fact_count == 0 ? kUnknown : model_->data.relations.Find(relation.name).value_or(kUnknown);
    if (number != kUnknown) relation_ids_[number] = relations_.size();
    relations_.push_back(number);
  }
}

std::vector<Triple> Predictor::NumberedFacts() const {
  std::vector<Triple> facts;
  for (const Triple& ids : links::TriplesOf(*graph_)) {
    if (const Triple fact = Numbered(ids); std::min({fact.head, fact.relation, fact.tail}) != kUnknown)
      facts.push_back(fact);
  }
  return facts;
}

bool Predictor::Admits(Triple ids) const {
  return IsStranger(ids.head) || IsStranger(ids.tail) || graph_->Admits(ids.head, ids.relation, ids.tail);
}

absl::StatusOr<std::string> Predictor::NoteOn(snapshot::EntityId stranger) const {
  std::vector<std::string> near;
  for (const auto& [number, cosine] : blend_->labels()->Nearest(entities_[stranger])) {
    if (cosine >= kNearEnough && entity_ids_[number] != kUnknown && near.size() < 3)
      near.push_back(Quoted(DisplayName(entity_ids_[number])));
  }
  if (near.empty()) return snapshot::Resolve(*graph_, DisplayName(stranger)).status();
  return absl::StrCat("The graph has nothing called ", Quoted(DisplayName(stranger)),
                      ". All is inferred from like names, such as ", absl::StrJoin(near, ", "), ".");
}

absl::Status Predictor::CheckEntity(snapshot::EntityId entity) const {
  if (entities_[entity] != kUnknown) return absl::OkStatus();
  return FailedPrecondition("the model was trained on no fact about ", Quoted(graph_->DisplayName(entity)),
                            "; train again once it has some");
}

absl::Status Predictor::CheckRelation(snapshot::RelationId relation) const {
  if (relations_[relation] != kUnknown) return absl::OkStatus();
  return FailedPrecondition("the model was trained on none of the graph's facts with the relation ",
                            Quoted(graph_->relations()[relation].name), "; train again");
}

absl::Status Predictor::ScoreEntities(std::span<const Query> queries, Reader read) const {
  std::vector<Query> numbered;
  for (const Query& query : queries)
    numbered.push_back({entities_[query.entity], relations_[query.relation], query.wants_head});
  std::vector<float> by_id;
  return blend_->ScoreEntities(numbered, [&](size_t i, std::span<float> scores) {
    for (const int32_t known : blend_->facts().Follow(numbered[i].entity, numbered[i].directed_relation()))
      scores[known] = kRuledOut;
    RETURN_IF_ERROR(ToLogShares(
        scores, std::span(entities_).first(graph_->entity_ids()),
        [&](int32_t id) { return Admits(Triple::Of(queries[i], id)); }, by_id));
    return read(i, by_id);
  });
}

absl::Status Predictor::ScoreRelations(std::span<const EntityPair> pairs, Reader read) const {
  std::vector<EntityPair> numbered;
  for (const EntityPair& pair : pairs) numbered.push_back({entities_[pair.head], entities_[pair.tail]});
  std::vector<float> by_id;
  return blend_->ScoreRelations(numbered, [&](size_t i, std::span<float> scores) {
    const auto is_open = [&](int32_t id) {
      return !blend_->facts().Has(numbered[i].head, 2 * relations_[id], numbered[i].tail) &&
             Admits({pairs[i].head, id, pairs[i].tail});
    };
    RETURN_IF_ERROR(ToLogShares(scores, relations_, is_open, by_id));
    return read(i, by_id);
  });
}

}  // namespace tundish::link_prediction
