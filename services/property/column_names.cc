#include "services/property/column_names.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "common/base/text.h"

namespace tundish::property {
namespace {

// A meaning, then its other whole names.
constexpr std::string_view kElements[] = {"C,carbon,碳,Kohlenstoff,углерод",
                                          "Si,silicon,硅,Silizium,Silicium,кремний",
                                          "Mn,manganese,锰,Mangan,марганец",
                                          "P,phosphorus,磷,Phosphor,фосфор",
                                          "S,sulphur,sulfur,硫,Schwefel,сера",
                                          "Cr,chromium,铬,Chrom,хром",
                                          "Ni,nickel,镍,никель",
                                          "Mo,molybdenum,钼,Molybdän,молибден",
                                          "Cu,copper,铜,Kupfer,медь",
                                          "Al,aluminium,aluminum,AlT,Al tot,Al total,TAl,铝,全铝,алюминий",
                                          "Als,Al sol,Al soluble,sol Al,酸溶铝",
                                          "Nb,niobium,Cb,Nb Ta,铌,Niob,ниобий",
                                          "V,vanadium,钒,Vanadin,ванадий",
                                          "Ti,titanium,钛,Titan,титан",
                                          "B,boron,硼,Bor,бор",
                                          "N,nitrogen,N2,氮,Stickstoff,азот",
                                          "O,oxygen,氧,Sauerstoff,кислород",
                                          "H,hydrogen,氢,Wasserstoff,водород",
                                          "Co,cobalt,钴,Kobalt,кобальт",
                                          "W,tungsten,钨,Wolfram,вольфрам",
                                          "Ca,calcium,钙,Kalzium,кальций",
                                          "Sn,tin,锡,Zinn,олово",
                                          "As,arsenic,砷,Arsen,мышьяк",
                                          "Sb,antimony,锑,Antimon,сурьма",
                                          "Pb,lead,铅,Blei,свинец",
                                          "Zr,zirconium,锆,цирконий",
                                          "Ta,tantalum",
                                          "Mg,magnesium",
                                          "Ce,cerium",
                                          "Bi,bismuth"};
constexpr std::string_view kProcess[] = {
    "coiling temperature,CT,coiling,coiling temp,coil temp,coil temperature,coiler temp,coiler temperature,T "
    "coil,T coiling,卷取温度,"
    "Haspeltemperatur,температура смотки,Тсм",
    "thickness,thick,thk,gauge,final thickness,finished thickness,finish thickness,product thickness,strip "
    "thickness,plate thickness,"
    "exit thickness,厚度,成品厚度,Dicke,Enddicke,Banddicke,Blechdicke,толщина"};
constexpr std::string_view kMetallurgy[] = {"A1,Ae1,Ac1", "A3,Ae3,Ac3", "DF,driving force",
                                            "VF,ferrite fraction,volume fraction"};
constexpr std::string_view kGrades =
    "grade,steel grade,steel,steel type,steel name,牌号,钢号,Güte,Stahlsorte,Sorte,Werkstoff,марка,марка "
    "стали";

// A meaning, then whole names, then after the bar what a name need only contain.
// NOLINTBEGIN(bugprone-suspicious-missing-comma): long entries span two literals.
constexpr std::string_view kResults[] = {
    "yield ratio,YR,YS TS,YS UTS|yield ratio,屈强比,Streckgrenzenverhältnis",
    "yield strength,YS,YP,Re,ReH,ReL,Rp,Rp02,Rt05,σт,σs,σ02|yield,proof stress,proof "
    "strength,屈服,Streckgrenze,Dehngrenze,текучест",
    "tensile strength,TS,UTS,Rm,σв,σb|tensile,ultimate,抗拉,Zugfestigkeit,прочност,временное сопротивление",
    "elongation,El,Elong,TEL,UEL,A5,A50,A80,Ag,Agt,δ,δ5|elongation,伸长,延伸率,Bruchdehnung,Gleichmaßdehnung,"
    "удлинение",
    "reduction of area,RA,ψ|reduction of area,reduction in area,area reduction,断面收缩,Einschnürung,сужение",
    "hardness,HV,HV10,HB,HBW,HRB,HRC|hardness,硬度,твердост,Brinell,Vickers,Rockwell",
    "impact energy,KV,KV2,KCV,KCU,CVN,AKV|impact,charpy,toughness,冲击,Kerbschlag,ударная вязкость",
    "fatigue strength|fatigue,疲劳,Dauerfestigkeit,усталост",
    "forming value,r value,n value,r90,n90|r值,n值"};
// NOLINTEND(bugprone-suspicious-missing-comma)
// A mill's own elongation is a setting.
constexpr std::string_view kMillWords[] = {"skin", "spm",  "tempermill", "level",
                                           "平整", "光整", "拉矫",       "dressier"};

// Words that only give a unit, or say that a value was measured.
constexpr std::string_view kFiller =
    " % pct percent wt mass ppm content gehalt содержание c degc deg ° °c с °с celsius mpa n mm mm2 мм мпа j "
    "avg mean actual act measured ";

bool IsFiller(std::string_view word) { return absl::StrContains(kFiller, absl::StrCat(" ", word, " ")); }

const absl::flat_hash_map<std::string, Recognised>& WholeNames() {
  static const auto names = [] {
    absl::flat_hash_map<std::string, Recognised> all;
    const auto add = [&](v1::ColumnRole role, absl::Span<const std::string_view> lists) {
      for (const std::string_view list : lists) {
        const std::vector<std::string> spellings = absl::StrSplit(list.substr(0, list.find('|')), ',');
        for (const std::string& spelling : spellings)
          all[Squeezed(spelling)] = {role, role == v1::COLUMN_ROLE_GRADE ? "" : spellings[0]};
      }
    };
    add(v1::COLUMN_ROLE_ELEMENT, kElements);
    add(v1::COLUMN_ROLE_PROCESS, kProcess);
    add(v1::COLUMN_ROLE_METALLURGY, kMetallurgy);
    add(v1::COLUMN_ROLE_GRADE, {kGrades});
    add(v1::COLUMN_ROLE_RESULT, kResults);
    // Cyrillic letters that look like symbols, as Russian sheets often have them.
    add(v1::COLUMN_ROLE_ELEMENT, {"C,С", "P,Р", "B,В"});
    return all;
  }();
  return names;
}

Recognised ResultWithin(const std::string& squeezed) {
  if (std::ranges::any_of(kMillWords,
                          [&](std::string_view word) { return absl::StrContains(squeezed, word); }))
    return {};
  for (const std::string_view list : kResults) {
    for (const std::string_view part : absl::StrSplit(list.substr(list.find('|') + 1), ',')) {
      if (absl::StrContains(squeezed, Squeezed(part)))
        return {v1::COLUMN_ROLE_RESULT, std::string(list.substr(0, list.find_first_of(",|")))};
    }
  }
  return {};
}

}  // namespace

Recognised Recognise(std::string_view column) {
  std::vector<std::string> words = absl::StrSplit(
      absl::StrReplaceAll(Folded(column), {{"%", " % "}, {"含量", ""}, {"°", " °"}}), ' ', absl::SkipEmpty());
  const bool ppm = std::ranges::count(words, "ppm") > 0;
  if (words.size() > 1 && words[0] == "%") words.erase(words.begin());
  // From the end, so that "C (wt %)" keeps its C and "CT [C]" loses it.
  while (words.size() > 1 && !WholeNames().contains(absl::StrJoin(words, "")) && IsFiller(words.back()))
    words.pop_back();
  if (words.size() > 1 && IsFiller(words[0]) && words[0].size() > 2) words.erase(words.begin());

  if (const auto found = WholeNames().find(absl::StrJoin(words, "")); found != WholeNames().end()) {
    Recognised recognised = found->second;
    if (ppm) recognised.to_mass_pct = 1e-4;
    return recognised;
  }
  // "YS transverse", "surface HV". Some short names are other things as one word of several: Ra is a
  // roughness.
  for (const std::string& word : words) {
    const auto found = WholeNames().find(word);
    if (found == WholeNames().end() || found->second.role != v1::COLUMN_ROLE_RESULT) continue;
    if (!absl::StrContains(" re ra el rel ag kv tel elong elongation δ ", absl::StrCat(" ", word, " ")))
      return found->second;
  }
  return ResultWithin(Squeezed(column));
}

bool InPercent(std::string_view column) {
  const Recognised recognised = Recognise(column);
  const std::string name = Squeezed(column);
  return recognised.role == v1::COLUMN_ROLE_ELEMENT || recognised.meaning == "elongation" ||
         recognised.meaning == "reduction of area" || absl::StrContains(name, '%') || name.ends_with("pct") ||
         absl::StrContains(name, "percent");
}

}  // namespace tundish::property
