#include "services/graph/default_roles.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_split.h>

#include "common/base/text.h"

namespace tundish::graph {
namespace {

constexpr std::pair<v1::RelationRole, std::string_view> kUsualNames[] = {
    {v1::RELATION_ROLE_CAUSE_TO_EFFECT,
     "causes,cause,cause of,is cause of,is a cause of,root cause of,can cause,may cause,causing,lead "
     "to,leads to,led to,"
     "can lead to,may lead to,result in,results in,resulted in,induces,triggers,promotes,contributes "
     "to,gives rise to,"
     "aggravates,effect,has effect,consequence,condition for,verursacht,führt zu,bewirkt,вызывает,приводит "
     "к,导致,引起,"
     "造成,引发,引き起こす"},
    {v1::RELATION_ROLE_EFFECT_TO_CAUSE,
     "caused by,is caused by,was caused by,can be caused by,may be caused by,has cause,has root cause,root "
     "cause,"
     "root causes,possible cause,possible causes,reason,has reason,due to,is due to,because of,results "
     "from,result from,"
     "result of,resulted from,effect of,arises from,induced by,triggered by,verursacht durch,Ursache,hat "
     "Ursache,причина,"
     "вызвано,вызван,вызвана,原因,由于,起因"},
    {v1::RELATION_ROLE_REMEDY,
     "remedy,remedies,has remedy,remedied by,solution,solutions,has solution,solved by,fix,fixed by,resolved "
     "by,cured by,"
     "prevented by,mitigated by,reduced by,countermeasure,countermeasures,corrective action,preventive "
     "action,"
     "preventive "
     "measure,measure,repair,treatment,Abhilfe,Maßnahme,Gegenmaßnahme,Lösung,решение,устранение,措施,对策,"
     "解决方案,解决措施,解决方法,対策"},
    {v1::RELATION_ROLE_REMEDY_FOR,
     "cures,solves,fixes,resolves,prevents,mitigates,remedy for,solution for,solution to,solution "
     "of,behebt,verhindert,"
     "устраняет,предотвращает,解决,防止"},
    {v1::RELATION_ROLE_DESCRIPTION,
     "is a,type of,instance of,part of,has part,contains,feature,has feature,has property,symptom,has "
     "symptom,looks like,"
     "occurs in,occurs at,located in,located at,detected by,related to,特征"}};

}  // namespace

std::optional<v1::RelationRole> UsualRole(std::string_view relation) {
  static const auto roles = [] {
    absl::flat_hash_map<std::string, v1::RelationRole> by_key;
    for (const auto& [role, names] : kUsualNames) {
      for (const std::string_view name : absl::StrSplit(names, ',')) by_key[Squeezed(name)] = role;
    }
    return by_key;
  }();
  const auto found = roles.find(Squeezed(relation));
  return found == roles.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tundish::graph
