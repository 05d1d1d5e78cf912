#include "services/graph/questions/vocabulary.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "common/base/text.h"
#include "common/snapshot/name_key.h"

namespace tundish::graph {
namespace {

// An underscore joins the words of a phrase. Negations, comparisons and times are left out on purpose: a
// question that has one is not understood, which is better than an answer that passes over it.
constexpr std::pair<Cue, std::string_view> kPhrases[] = {
    {Cue::kFiller,
     "a an the i we you me us my our your one ones s re m ve ll d i_m we_re we_ve i_ve there there_s"},
    {Cue::kFiller,
     "please thanks hi hello ok okay so now then also too again ever else any some all other others"},
    {Cue::kFiller,
     "be been being get gets got getting see sees seen seeing saw hear hearing notice noticed keep"},
    {Cue::kFiller,
     "keeps having found observed occur occurs occurred occurring happen happens happened happening"},
    {Cue::kFiller,
     "appear appears appeared arise arises form forms develop develops experience experienced suffer"},
    {Cue::kFiller,
     "suffers suffered share shares shared show shows list give name describe tell_me tell_us know"},
    {Cue::kFiller,
     "want need needs like would_like like_to to of for from with by as about against into up if when"},
    {Cue::kFiller,
     "possible possibly potential likely probable typical typically usual usually normally generally"},
    {Cue::kFiller, "main major known recorded recommended recommend best good right lot lots just"},
    {Cue::kFiller,
     "really actually exactly way ways kind kinds sort sorts thing things something anything use used"},
    {Cue::kFiller,
     "take taken apply applies applied relevant exist exists available direct directly overall total"},
    {Cue::kFiller,
     "in_total altogether so_far information info details everything plant here well as_well each"},
    {Cue::kFiller, "affected prone located types_of type_of step steps able own very severe bad"},
    {Cue::kFiller,
     "idea ideas think customer customers complains complaint complaints operator operators engineer"},
    {Cue::kFiller,
     "according procedure procedures itself themselves forming present presents going reported try"},
    {Cue::kFiller, "wondering wonder not_sure suggestions options best_practice best_practices still always"},
    {Cue::kWhen,
     "lately recently today yesterday currently tonight this_morning this_week last_week last_night"},
    {Cue::kAuxiliary,
     "do does did can could will would should shall may might must is are was were has have had"},
    {Cue::kWh, "what whats what_s which who how how_s who_s"},
    {Cue::kPronoun, "it its it_s they them their that this these those that_s"},
    {Cue::kAnd, "and what_about how_about same_for"},
    {Cue::kPreposition, "in on at within during"},
    {Cue::kForward, "cause causes caused causing lead_to leads_to led_to leading_to result_in results_in"},
    {Cue::kForward,
     "resulted_in produce produces trigger triggers create creates give_rise_to gives_rise_to"},
    {Cue::kForward, "contribute_to contributes_to promote promotes bring_about brings_about responsible_for"},
    {Cue::kForward, "affect affects influence influences drive drives induce induces"},
    {Cue::kBackward,
     "caused_by due_to because_of result_from results_from resulted_from result_of come_from"},
    {Cue::kBackward,
     "comes_from coming_from stem_from stems_from arise_from arises_from originate originates"},
    {Cue::kBackward, "follow_from follows_from triggered_by produced_by depend_on depends_on down_to"},
    {Cue::kWhy,
     "why why_s how_come reason reasons behind origin origins source sources blame explain explains"},
    {Cue::kWhy, "explanation factor factors culprit culprits"},
    {Cue::kEffect,
     "effect effects consequence consequences impact impacts happens_if happens_when happen_if"},
    {Cue::kEffect, "happen_when what_if risk risks side_effect side_effects what_damage what_harm"},
    {Cue::kRoot, "root underlying ultimate ultimately"},
    {Cue::kUpstream, "upstream indirect indirectly"},
    {Cue::kFix, "fix fixes fixed fixing repair repairs repaired repairing cure cures cured remedy remedies"},
    {Cue::kFix,
     "remedied prevent prevents prevented preventing prevention preventive avoid avoided avoiding"},
    {Cue::kFix, "solve solves solved solution solutions resolve resolved stop stopped get_rid rid eliminate"},
    {Cue::kFix,
     "eliminated reduce reduced minimise minimize mitigate mitigation countermeasure countermeasures"},
    {Cue::kFix,
     "do_about done_about do_against be_done to_do i_do we_do deal_with dealt_with handle handled treat"},
    {Cue::kFix,
     "treated treatment correct corrected corrective action actions measures address help_against"},
    {Cue::kFix, "helps_against help_with helps_with helps good_for tackle counter combat mend rectify"},
    {Cue::kFix,
     "suppress improve control respond respond_to react_to overcome lessen from_forming from_happening"},
    {Cue::kFix, "from_occurring from_recurring advice troubleshoot"},
    {Cue::kSign, "i_notice we_notice you_notice present_itself announce_itself reveal_itself"},
    {Cue::kSign, "look looks look_like looks_like sound_like sign signs symptom symptoms appearance feature"},
    {Cue::kSign,
     "features characteristics recognise recognize recognised recognized identify identified tell"},
    {Cue::kSign,
     "show_up shows_up show_itself manifest manifests indications indicators spot i_know we_know"},
    {Cue::kIndicate, "indicate indicates indicating mean means point_to points_to suggest suggests signify"},
    {Cue::kIndicate, "it_be that_be this_be wrong_if wrong_when"},
    {Cue::kDetect,
     "detect detects detected detecting detection test tests find finds reveal reveals inspect"},
    {Cue::kDetect,
     "inspected inspection check checked method methods technique techniques measure measured monitor"},
    {Cue::kWhere, "where where_s whereabouts location locations sit sits"},
    {Cue::kConnect, "connected connection connections connects connect related relate relates relation"},
    {Cue::kConnect, "relationship link links linked between path have_to_do_with has_to_do_with"},
    {Cue::kStandard,
     "standard standards norm norms spec specs specification specifications criterion criteria"},
    {Cue::kStandard, "judge judges judged assess assessed rate rated cover covers covered govern governs"},
    {Cue::kStandard, "evaluate evaluated classified graded"},
    {Cue::kPartOf, "part_of component_of belong_to belongs_to belong belongs parent installed_in"},
    {Cue::kConsist,
     "consist consists made_up_of made_of composed_of comprise comprises contain contains inside"},
    {Cue::kMaker,
     "maker makers manufacturer manufacturers make makes made built builds manufactured manufactures"},
    {Cue::kMaker, "oem brand vendor supplier"},
    {Cue::kModel, "model models"},
    {Cue::kSame, "same identical sister family family_defect"},
    {Cue::kMost, "most top commonest common commonly frequent frequently often recurring rank"},
    {Cue::kHowMany, "how_many how_often how_frequently number_of count counts times"},
    {Cue::kFail, "fail fails failed failing break breaks broke breaking break_down breaks_down broke_down"},
    {Cue::kFaultNoun,
     "fault faults failure failures failure_mode failure_modes defect defects problem problems"},
    {Cue::kFaultNoun,
     "issue issues trouble go_wrong goes_wrong went_wrong going_wrong wrong_with breakdowns alarm alarms"},
    {Cue::kPartNoun, "part parts component components assembly assemblies subassemblies"},
    {Cue::kMachineNoun, "machine machines asset assets equipment"},
    {Cue::kRecordNoun, "work_order work_orders orders records events incidents cases jobs history"}};

const absl::flat_hash_map<std::string, Cue>& Cues() {
  static const auto cues = [] {
    absl::flat_hash_map<std::string, Cue> by_phrase;
    for (const auto& [cue, phrases] : kPhrases) {
      for (const std::string_view phrase : absl::StrSplit(phrases, ' ')) by_phrase[Folded(phrase)] = cue;
    }
    return by_phrase;
  }();
  return cues;
}

}  // namespace

std::optional<Cue> CueOf(std::string_view phrase) {
  const auto found = Cues().find(phrase);
  return found == Cues().end() ? std::nullopt : std::optional(found->second);
}

std::optional<Cue> CueOfMisspelt(std::string_view word) {
  constexpr size_t kShortest = 6;
  std::optional<Cue> only;
  for (const auto& [phrase, cue] : Cues()) {
    if (phrase.size() < kShortest || !word.starts_with(phrase[0]) ||
        !snapshot::DifferByATypo(CodePoints(word), CodePoints(phrase)))
      continue;
    if (only.value_or(cue) != cue) return std::nullopt;
    only = cue;
  }
  return only;
}

std::optional<int> OrdinalOf(std::string_view word) {
  constexpr std::string_view kOrdinals[] = {"first", "second",  "third",  "fourth", "fifth",
                                            "sixth", "seventh", "eighth", "ninth",  "tenth"};
  if (word == "last") return -1;
  if (const auto* found = std::ranges::find(kOrdinals, word); found != std::end(kOrdinals))
    return found - kOrdinals + 1;
  int number = 0;
  const bool has_ending =
      word.ends_with("st") || word.ends_with("nd") || word.ends_with("rd") || word.ends_with("th");
  return has_ending && absl::SimpleAtoi(word.substr(0, word.size() - 2), &number) && number > 0
             ? std::optional(number)
             : std::nullopt;
}

}  // namespace tundish::graph
