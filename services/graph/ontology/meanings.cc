#include "services/graph/ontology/meanings.h"

#include <absl/strings/str_split.h>

#include "common/base/text.h"
#include "common/snapshot/schema.h"

namespace tundish::graph {
namespace {

struct UsualNames {
  Sense sense;
  std::string_view names;
};

constexpr UsualNames kRelations[] = {
    {{v1::MEANING_SIGN}, "has sign,has symptom,has feature,sign,signs,symptom,symptoms,feature"},
    {{v1::MEANING_SIGN}, "looks like,shows as,appearance,appears as,特征,现象"},
    {{v1::MEANING_SIGN, true}, "indicates,sign of,symptom of,feature of"},
    {{v1::MEANING_PLACE}, "occurs in,occurs at,occurs on,occurred in,occurred at,occurred on,found in"},
    {{v1::MEANING_PLACE}, "found on,seen in,seen on,fault of,failure mode of,defect of"},
    {{v1::MEANING_PLACE, true}, "has fault,has defect,has failure,has failure mode,fails by,suffers from"},
    {{v1::MEANING_PART_OF}, "part of,is part of,component of,belongs to,installed in,subassembly of,属于"},
    {{v1::MEANING_PART_OF, true}, "has part,has component,consists of,comprises,contains,包含"},
    {{v1::MEANING_STANDARD}, "judged by,rated by,assessed by,classified by,standard,has standard,标准"},
    {{v1::MEANING_STANDARD, true}, "judges,standard for"},
    {{v1::MEANING_MAKER}, "made by,manufactured by,built by,maker,has maker,manufacturer,has manufacturer"},
    {{v1::MEANING_MAKER}, "make,OEM"},
    {{v1::MEANING_MAKER, true}, "makes,manufactures"},
    {{v1::MEANING_MODEL}, "model,has model,of model,is model"},
    {{v1::MEANING_MODEL, true}, "model of"},
    {{v1::MEANING_DETECTION}, "detected by,found by,inspected by,detection,detection method"},
    {{v1::MEANING_DETECTION, true}, "detects"}};

constexpr std::pair<v1::Category, std::string_view> kNouns[] = {
    {v1::CATEGORY_PROBLEM, "defect,fault,failure,failure mode,problem,alarm,damage,nonconformity,缺陷,故障"},
    {v1::CATEGORY_MACHINE, "machine,asset,equipment,vehicle,设备"},
    {v1::CATEGORY_PART, "part,component,assembly,subassembly,部件"},
    {v1::CATEGORY_EVENT, "order,workorder,event,incident,notification,record,ticket,breakdown"}};

}  // namespace

Sense UsualSense(std::string_view relation) {
  static const auto senses = [] {
    absl::flat_hash_map<std::string, Sense> by_key;
    for (const auto& [sense, names] : kRelations) {
      for (const std::string_view name : absl::StrSplit(names, ',')) by_key[Squeezed(name)] = sense;
    }
    return by_key;
  }();
  const auto found = senses.find(Squeezed(relation));
  return found == senses.end() ? Sense() : found->second;
}

v1::Category UsualCategory(std::string_view name) {
  static const auto categories = [] {
    absl::flat_hash_map<std::string, v1::Category> by_key;
    for (const auto& [category, nouns] : kNouns) {
      for (const std::string_view noun : absl::StrSplit(nouns, ','))
        by_key[Squeezed(noun)] = by_key[Squeezed(noun) + "s"] = category;
    }
    return by_key;
  }();
  // The last words say what a thing is: a "surface defect" is a defect.
  const std::vector<std::string> words = absl::StrSplit(Folded(name), ' ');
  for (auto first = words.begin(); first != words.end(); ++first) {
    if (const auto found = categories.find(absl::StrJoin(first, words.end(), "")); found != categories.end())
      return found->second;
  }
  return v1::CATEGORY_UNSPECIFIED;
}

Meanings::Meanings(const snapshot::Snapshot& graph) : graph_(graph) {
  for (const snapshot::Relation& relation : graph.relations()) {
    const v1::RelationDefinition& defined = relation.definition
                                                ? graph.schema().ontology().relations(*relation.definition)
                                                : v1::RelationDefinition::default_instance();
    senses_.push_back(defined.meaning() == v1::MEANING_UNSPECIFIED
                          ? UsualSense(relation.name)
                          : Sense{defined.meaning(), defined.reversed()});
    tail_categories_.push_back(UsualCategory(relation.name));
  }
}

v1::Category Meanings::CategoryOf(EntityId entity) const {
  const std::string_view key = graph_.TypeKey(entity);
  if (key.empty()) return v1::CATEGORY_UNSPECIFIED;
  const auto [known, is_new] = categories_.try_emplace(key);
  if (!is_new) return known->second;
  const snapshot::Schema& schema = graph_.schema();
  if (const auto type = schema.FindType(key)) {
    for (const int ancestor : schema.Lineage(*type)) {
      const v1::Category category = schema.ontology().types(ancestor).category();
      if (category != v1::CATEGORY_UNSPECIFIED) return known->second = category;
    }
  }
  return known->second = UsualCategory(graph_.Description(entity)->type());
}

v1::Category Meanings::CategoryOfEnd(RelationId relation, bool tail) const {
  const Sense& sense = senses_[relation];
  const bool is_subject = tail == sense.reversed;
  if (sense.meaning == v1::MEANING_PLACE) return is_subject ? v1::CATEGORY_PROBLEM : v1::CATEGORY_MACHINE;
  if (sense.meaning == v1::MEANING_PART_OF) return is_subject ? v1::CATEGORY_PART : v1::CATEGORY_MACHINE;
  return tail ? tail_categories_[relation] : v1::CATEGORY_UNSPECIFIED;
}

v1::Category Meanings::CategoryAt(const Step& step) const {
  const v1::Category category = CategoryOf(step.to());
  return category == v1::CATEGORY_UNSPECIFIED ? CategoryOfEnd(step.edge->relation, step.outgoing) : category;
}

bool Meanings::IsA(EntityId entity, std::string_view type_key) const {
  const std::string_view own = graph_.TypeKey(entity);
  if (own == type_key) return true;
  const auto type = graph_.schema().FindType(own);
  const auto wanted = graph_.schema().FindType(type_key);
  return type && wanted && std::ranges::count(graph_.schema().Lineage(*type), *wanted) > 0;
}

std::vector<Step> Meanings::Steps(EntityId entity, absl::FunctionRef<bool(const Step&)> wanted) const {
  std::vector<Step> steps;
  for (const bool outgoing : {true, false}) {
    for (const snapshot::Edge& edge : outgoing ? graph_.Outgoing(entity) : graph_.Incoming(entity)) {
      if (const Step step{entity, &edge, outgoing}; edge.other != entity && wanted(step))
        steps.push_back(step);
    }
  }
  return steps;
}

std::vector<Step> Meanings::Follow(EntityId entity, v1::Meaning meaning, bool along) const {
  return Steps(entity, [&](const Step& step) {
    const Sense& sense = senses_[step.edge->relation];
    return sense.meaning == meaning && (step.outgoing != sense.reversed) == along;
  });
}

std::vector<Step> Meanings::ByRole(EntityId entity, v1::RelationRole outgoing,
                                   v1::RelationRole incoming) const {
  return Steps(entity, [&](const Step& step) {
    return graph_.relations()[step.edge->relation].role == (step.outgoing ? outgoing : incoming);
  });
}

std::vector<Step> Meanings::Causal(EntityId entity, bool to_effects) const {
  constexpr auto kForward = v1::RELATION_ROLE_CAUSE_TO_EFFECT, kBackward = v1::RELATION_ROLE_EFFECT_TO_CAUSE;
  return to_effects ? ByRole(entity, kForward, kBackward) : ByRole(entity, kBackward, kForward);
}

std::vector<Step> Meanings::Remedial(EntityId entity, bool to_remedies) const {
  constexpr auto kForward = v1::RELATION_ROLE_REMEDY, kBackward = v1::RELATION_ROLE_REMEDY_FOR;
  return to_remedies ? ByRole(entity, kForward, kBackward) : ByRole(entity, kBackward, kForward);
}

}  // namespace tundish::graph
