#include "services/diagnosis/graph/vocabulary.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/non_inputs.h"

namespace tundish::diagnosis {
namespace {

using datasets::IsListed;

struct Names {
  Topic topic;
  // Squeezed, each between commas. The first are also the names of attributes.
  std::string_view forward, inverse;
};

constexpr Names kNames[] = {
    {Topic::kSign,
     ",hassign,sign,signs,hassymptom,symptom,symptoms,shows,showsas,manifestsas,hasfeature,hasphenomenon,"
     "phenomenon,anzeichen,признак,现象,征兆,故障现象,",
     ",indicates,signof,issignof,symptomof,issymptomof,suggests,pointsto,"},
    {Topic::kPlace,
     ",partof,ispartof,belongsto,occursin,occursat,locatedin,locatedat,location,affects,part,component,"
     "equipment,machine,mountedon,installedon,monitors,teilvon,部位,位于,",
     ",haspart,contains,consistsof,hascomponent,hasfault,hasfailuremode,haspoint,monitoredby,包含,"},
    {Topic::kPoint,
     ",measuredat,measuredby,detectedby,measurementpoint,point,sensor,reading,messstelle,测点,",
     ",measures,detects,"},
    {Topic::kClass, ",faultclass,class,hasclass,failureclass,category,isa,fehlerklasse,故障类型,", ""},
    {Topic::kAbove, ",above,over,limit,haslimit,upperlimit,threshold,", ""},
    {Topic::kBelow, ",below,under,lowerlimit,", ""},
    {Topic::kUnit, ",unit,hasunit,einheit,单位,", ""},
    {Topic::kPrior, ",prior,probability,leak,falsealarmrate,", ""}};

constexpr std::pair<Level, std::string_view> kTypes[] = {
    {Level::kEquipment, ",equipment,machine,subsystem,component,part,设备,"},
    {Level::kPoint, ",measurementpoint,point,sensor,测点,"},
    {Level::kSign, ",sign,symptom,phenomenon,现象,"},
    {Level::kCause, ",cause,fault,failure,failuremode,rootcause,原因,故障,"}};

}  // namespace

Vocabulary::Vocabulary(const snapshot::Snapshot& graph) : graph_(graph) {
  for (const snapshot::Relation& relation : graph.relations()) {
    std::optional<Meaning>& meaning = meanings_.emplace_back();
    const graph::v1::RelationRole role = relation.role;
    if (role == graph::v1::RELATION_ROLE_CAUSE_TO_EFFECT || role == graph::v1::RELATION_ROLE_EFFECT_TO_CAUSE)
      meaning = {Topic::kEffect, role == graph::v1::RELATION_ROLE_EFFECT_TO_CAUSE};
    if (role == graph::v1::RELATION_ROLE_REMEDY || role == graph::v1::RELATION_ROLE_REMEDY_FOR)
      meaning = {Topic::kRepair, role == graph::v1::RELATION_ROLE_REMEDY_FOR};
    const std::string key = Squeezed(relation.name);
    for (const Names& names : kNames) {
      if (!meaning && (IsListed(key, names.forward) || IsListed(key, names.inverse)))
        meaning = {names.topic, IsListed(key, names.inverse)};
    }
  }
}

std::vector<Vocabulary::Related> Vocabulary::Of(snapshot::EntityId entity, Topic topic) const {
  std::vector<Related> related;
  for (const bool inverse : {false, true}) {
    for (const snapshot::Edge& edge : inverse ? graph_.Incoming(entity) : graph_.Outgoing(entity)) {
      const std::optional<Meaning>& meaning = meanings_[edge.relation];
      if (meaning && meaning->topic == topic && meaning->inverse == inverse && edge.other != entity)
        related.push_back({edge.other, edge.weight()});
    }
  }
  std::ranges::stable_sort(related, std::greater(), &Related::weight);
  return related;
}

std::string Vocabulary::Value(snapshot::EntityId entity, Topic topic) const {
  if (const graph::v1::Entity* const described = graph_.Description(entity)) {
    const std::string_view names = std::ranges::find(kNames, topic, &Names::topic)->forward;
    const std::map attributes(described->attributes().begin(), described->attributes().end());
    for (const auto& [name, value] : attributes) {
      if (!value.empty() && IsListed(Squeezed(name), names)) return value;
    }
  }
  const std::vector<Related> related = Of(entity, topic);
  return related.empty() ? "" : std::string(graph_.Name(related[0].entity));
}

absl::StatusOr<std::optional<double>> Vocabulary::Number(snapshot::EntityId entity, Topic topic) const {
  const std::string text = Value(entity, topic);
  if (text.empty()) return std::nullopt;
  const std::string digits = absl::StrReplaceAll(text.substr(0, text.find(' ')), {{",", "."}});
  const size_t comma = text.find(',');
  const bool may_be_thousands = comma < digits.size() && digits.size() == comma + 4 && !text.starts_with('0');
  const bool goes_on = text.size() > digits.size() + 1 && absl::ascii_isdigit(text[digits.size() + 1]);
  double number = 0;
  if (may_be_thousands || goes_on || !absl::SimpleAtod(digits, &number) || !std::isfinite(number) ||
      (topic == Topic::kPrior && (number < 0 || number > 1))) {
    return InvalidArgument(
        Quoted(graph_.Name(entity)), " has the ", topic == Topic::kPrior ? "prior " : "limit ", Quoted(text),
        "; write it as ",
        topic == Topic::kPrior ? "a number from 0 to 1" : "a plain number, such as 1500 or 4.5");
  }
  return number;
}

Level Vocabulary::LevelOf(snapshot::EntityId entity) const {
  const graph::v1::Entity* const described = graph_.Description(entity);
  for (const auto& [level, types] : kTypes) {
    if (described != nullptr && IsListed(Squeezed(described->type()), types)) return level;
  }
  return Level::kUnknown;
}

}  // namespace tundish::diagnosis
