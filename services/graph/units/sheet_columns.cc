#include "services/graph/units/sheet_columns.h"

#include <absl/strings/strip.h>

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/non_inputs.h"

namespace tundish::graph::units {
namespace {

using datasets::IsListed;

// Squeezed, and without an ending such as "id" or "no".
constexpr std::pair<v1::UnitColumnRole, std::string_view> kUsualNames[] = {
    {v1::UNIT_COLUMN_ROLE_ID, ",id,unit,lot,materiallot,piece,serial,"},
    {v1::UNIT_COLUMN_ROLE_HEAT, ",heat,melt,charge,schmelze,schmelz,schmelzen,coulee,colada,плавка,炉,炉次,"},
    {v1::UNIT_COLUMN_ROLE_SLAB, ",slab,bloom,billet,bramme,brammen,сляб,板坯,铸坯,"},
    {v1::UNIT_COLUMN_ROLE_COIL, ",coil,plate,bund,bobine,bobina,рулон,卷,钢卷,"},
    {v1::UNIT_COLUMN_ROLE_KIND, ",kind,unitkind,unittype,lottype,"},
    {v1::UNIT_COLUMN_ROLE_PARENT,
     ",parent,parents,madefrom,parentunit,parentlot,mother,mothercoil,parentcoil,"},
    {v1::UNIT_COLUMN_ROLE_TIME,
     ",time,date,datetime,timestamp,start,starttime,made,produced,productiondate,productiontime,castat,"
     "castdate,"
     "zeit,datum,время,дата,时间,日期,"},
    {v1::UNIT_COLUMN_ROLE_END_TIME, ",end,endtime,until,ende,"},
    {v1::UNIT_COLUMN_ROLE_EQUIPMENT,
     ",equipment,machine,aggregate,station,line,converter,furnace,ladle,caster,strand,tundish,mould,mold,"
     "mill,"
     "stand,coiler,anlage,агрегат,设备,机组,"},
    {v1::UNIT_COLUMN_ROLE_DEFECT, ",defect,defects,defecttype,defectname,defectcode,fehler,дефект,缺陷,"},
    {v1::UNIT_COLUMN_ROLE_ATTRIBUTE, ",grade,steelgrade,order,customer,shift,crew,werkstoff,марка,钢种,"},
    {v1::UNIT_COLUMN_ROLE_SIMULATED, ",simulated,"}};

std::string StemOf(std::string_view column) {
  const std::string key = Squeezed(column);
  std::string_view stem = key;
  for (const std::string_view ending : {"id", "no", "nr", "num", "number", "nummer", "号"}) {
    if (stem.size() > ending.size() && absl::ConsumeSuffix(&stem, ending)) break;
  }
  return std::string(stem);
}

v1::UnitColumnRole UsualRole(const datasets::Series& series) {
  const std::string stem = StemOf(series.name);
  for (const auto& [role, names] : kUsualNames) {
    if (IsListed(stem, names)) return role;
  }
  // A stray word among numbers is reported, where an attribute would hide it.
  int lead_of_numbers = 0;
  for (int row = 0; row < series.numbers.size(); ++row)
    lead_of_numbers += series.IsWord(row) ? -1 : std::isnan(series.numbers[row]) ? 0 : 1;
  return lead_of_numbers >= 0 || !series.ambiguity.ok() ? v1::UNIT_COLUMN_ROLE_READING
                                                        : v1::UNIT_COLUMN_ROLE_ATTRIBUTE;
}

}  // namespace

absl::StatusOr<std::vector<v1::UnitColumnRole>> RolesOf(const datasets::Frame& frame,
                                                        const v1::ImportUnitsRequest& request) {
  std::vector<v1::UnitColumnRole> roles;
  std::ranges::transform(frame.columns(), std::back_inserter(roles), UsualRole);
  for (const auto& [name, role] : request.roles()) {
    ASSIGN_OR_RETURN(const int column, frame.Require(name));
    if (!v1::UnitColumnRole_IsValid(role))
      return InvalidArgument("the role of ", Quoted(name), " is not known");
    if (role != v1::UNIT_COLUMN_ROLE_UNSPECIFIED) roles[column] = role;
  }
  return roles;
}

absl::Status CheckRoles(const datasets::Frame& frame, const std::vector<v1::UnitColumnRole>& roles) {
  for (const v1::UnitColumnRole single :
       {v1::UNIT_COLUMN_ROLE_ID, v1::UNIT_COLUMN_ROLE_HEAT, v1::UNIT_COLUMN_ROLE_SLAB,
        v1::UNIT_COLUMN_ROLE_COIL, v1::UNIT_COLUMN_ROLE_KIND, v1::UNIT_COLUMN_ROLE_TIME,
        v1::UNIT_COLUMN_ROLE_END_TIME, v1::UNIT_COLUMN_ROLE_SIMULATED}) {
    std::vector<std::string> names;
    for (size_t c = 0; c < roles.size(); ++c) {
      if (roles[c] == single) names.push_back(frame.columns()[c].name);
    }
    if (names.size() > 1) {
      return InvalidArgument("only one column can be the ", EnumWord(single),
                             ", but these are: ", ListChoices(names), ". Give the others another --role");
    }
  }
  if (std::ranges::any_of(roles, [](v1::UnitColumnRole role) { return role <= v1::UNIT_COLUMN_ROLE_COIL; }))
    return absl::OkStatus();
  return InvalidArgument(
      "no column names the unit. With --role make one of these the id, heat, slab or coil: ",
      ListChoices(frame.names()));
}

std::string KindIn(std::string_view column, v1::UnitColumnRole role) {
  const std::string stem = StemOf(column);
  return IsListed(stem, ",bloom,billet,plate,") ? stem : EnumWord(role);
}

}  // namespace tundish::graph::units
