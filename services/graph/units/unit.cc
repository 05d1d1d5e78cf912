#include "services/graph/units/unit.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time.h"

namespace tundish::graph::units {
namespace {

constexpr size_t kMaxIdBytes = 256, kMaxAttributeBytes = 1024;
constexpr int kMaxParents = 100, kMaxDefects = 100, kMaxVisits = 1000, kMaxValues = 2000;
constexpr int64_t kLastSecond = 253'402'300'799;

absl::Status CheckTime(const google::protobuf::Timestamp& time) {
  if (time.seconds() > 0 && time.seconds() <= kLastSecond && time.nanos() >= 0 &&
      time.nanos() < 1'000'000'000)
    return absl::OkStatus();
  return InvalidArgument("a time must be after the start of 1970 and before the year 10000");
}

absl::Status CheckLimits(const Unit& unit) {
  for (const auto& [what, count, most] :
       {std::tuple("parents", unit.parents_size(), kMaxParents),
        {"defects", unit.defects_size(), kMaxDefects},
        {"visits", unit.visits_size(), kMaxVisits},
        {"readings and attributes", unit.readings_size() + unit.attributes_size(), kMaxValues}}) {
    if (count > most) return InvalidArgument("it has ", count, " ", what, ", past the limit of ", most);
  }
  return absl::OkStatus();
}

// Of a machine or a defect, which is looked up by its letters and digits.
absl::StatusOr<std::string> CleanWord(std::string_view what, std::string_view text) {
  if (Folded(text).empty()) return InvalidArgument(what, " ", Quoted(text), " has no letter or digit");
  return CleanName(what, text);
}

absl::StatusOr<v1::EquipmentVisit> CleanVisit(const v1::EquipmentVisit& given) {
  v1::EquipmentVisit visit = given;
  ASSIGN_OR_RETURN(*visit.mutable_equipment(), CleanWord("the machine", given.equipment()));
  if (visit.has_time()) RETURN_IF_ERROR(CheckTime(visit.time()));
  if (!visit.has_end_time()) return visit;
  RETURN_IF_ERROR(CheckTime(visit.end_time()));
  if (!visit.has_time() || Ms(visit.end_time()) < Ms(visit.time()))
    return InvalidArgument("its visit to ", Quoted(visit.equipment()), " needs a time no later than its end");
  return visit;
}

void AddVisits(const Unit& report, Unit& unit) {
  std::vector<std::string> keys;
  for (const v1::EquipmentVisit& visit : unit.visits()) keys.push_back(Folded(visit.equipment()));
  for (const v1::EquipmentVisit& visit : report.visits()) {
    std::string key = Folded(visit.equipment());
    // A visit without a time is the same as any other to that machine.
    const auto is_same = [&](int i) {
      const v1::EquipmentVisit& known = unit.visits(i);
      return keys[i] == key &&
             (!known.has_time() || !visit.has_time() || Ms(known.time()) == Ms(visit.time()));
    };
    int i = 0;
    while (i < unit.visits_size() && !is_same(i)) ++i;
    if (i == unit.visits_size()) {
      unit.add_visits()->set_equipment(visit.equipment());
      keys.push_back(std::move(key));
    }
    if (visit.has_time()) *unit.mutable_visits(i)->mutable_time() = visit.time();
    if (visit.has_end_time()) *unit.mutable_visits(i)->mutable_end_time() = visit.end_time();
  }
  std::stable_sort(unit.mutable_visits()->pointer_begin(), unit.mutable_visits()->pointer_end(),
                   [](const auto* a, const auto* b) { return Ms(a->time()) < Ms(b->time()); });
}

}  // namespace

int64_t Ms(const google::protobuf::Timestamp& time) {
  return std::clamp<int64_t>(time.seconds(), -kLastSecond, kLastSecond) * 1000 + time.nanos() / 1'000'000;
}

int64_t TimeOf(const Unit& unit) {
  if (unit.has_time()) return Ms(unit.time());
  const auto first = std::ranges::find_if(unit.visits(), &v1::EquipmentVisit::has_time);
  return first == unit.visits().end() ? 0 : Ms(first->time());
}

absl::StatusOr<std::string> CleanName(std::string_view what, std::string_view text) {
  std::string buffer;
  const std::string_view name = CanonicalName(text, buffer);
  if (name.empty()) return InvalidArgument(what, " is empty");
  if (name.size() > kMaxIdBytes)
    return InvalidArgument(what, " ", Quoted(name), " is past the limit of 256 bytes");
  if (name.find('\0') != std::string_view::npos)
    return InvalidArgument(what, " ", Quoted(name), " holds a NUL");
  return std::string(name);
}

absl::StatusOr<Unit> Cleaned(const Unit& report) {
  RETURN_IF_ERROR(CheckLimits(report));
  Unit unit;
  unit.set_simulated(report.simulated());
  ASSIGN_OR_RETURN(*unit.mutable_id(), CleanName("the id", report.id()));
  if (!report.kind().empty()) {
    ASSIGN_OR_RETURN(*unit.mutable_kind(), CleanName("the kind", absl::AsciiStrToLower(report.kind())));
  }
  if (report.has_time()) RETURN_IF_ERROR(CheckTime(*unit.mutable_time() = report.time()));
  for (const std::string& parent : report.parents()) {
    ASSIGN_OR_RETURN(*unit.add_parents(), CleanName("a parent's id", parent));
  }
  for (const std::string& defect : report.defects()) {
    ASSIGN_OR_RETURN(*unit.add_defects(), CleanWord("the defect", defect));
  }
  for (const v1::EquipmentVisit& visit : report.visits()) {
    ASSIGN_OR_RETURN(*unit.add_visits(), CleanVisit(visit));
  }
  for (const auto& [given, value] : report.readings()) {
    ASSIGN_OR_RETURN(const std::string name, CleanName("a reading's name", given));
    if (std::isinf(value)) return InvalidArgument("the reading ", Quoted(name), " is infinite");
    (*unit.mutable_readings())[name] = value;
  }
  for (const auto& [given, value] : report.attributes()) {
    ASSIGN_OR_RETURN(const std::string name, CleanName("an attribute's name", given));
    if (value.size() > kMaxAttributeBytes)
      return InvalidArgument("the attribute ", Quoted(name), " is past the limit of 1,024 bytes");
    if (unit.readings().contains(name))
      return InvalidArgument(Quoted(name), " is a reading and an attribute");
    (*unit.mutable_attributes())[name] = Trimmed(value);
  }
  return unit;
}

absl::StatusOr<Unit> Merged(Unit known, const Unit& report) {
  if (!known.kind().empty() && !report.kind().empty() && known.kind() != report.kind()) {
    return InvalidArgument("it is known as a ", known.kind(), ", not a ", report.kind(),
                           "; an id must be unique among all kinds");
  }
  if (!IsStub(known) && known.simulated() != report.simulated())
    return InvalidArgument("it is known as ", known.simulated() ? "simulated" : "real",
                           ", and this report is not");
  known.set_id(report.id());
  known.set_simulated(report.simulated());
  if (!report.kind().empty()) known.set_kind(report.kind());
  if (report.has_time()) *known.mutable_time() = report.time();
  for (const std::string& parent : report.parents()) {
    if (std::ranges::count(known.parents(), parent) == 0) known.add_parents(parent);
  }
  for (const std::string& defect : report.defects()) {
    if (std::ranges::count(known.defects(), Folded(defect), Folded) == 0) known.add_defects(defect);
  }
  if (!report.visits().empty()) AddVisits(report, known);
  for (const auto& [name, value] : report.readings()) {
    known.mutable_attributes()->erase(name);
    (*known.mutable_readings())[name] = value;
    if (std::isnan(value)) known.mutable_readings()->erase(name);
  }
  for (const auto& [name, value] : report.attributes()) {
    known.mutable_readings()->erase(name);
    (*known.mutable_attributes())[name] = value;
    if (value.empty()) known.mutable_attributes()->erase(name);
  }
  RETURN_IF_ERROR(CheckLimits(known));
  return known;
}

bool IsStub(const Unit& unit) {
  return unit.kind().empty() && !unit.has_time() && unit.parents().empty() && unit.defects().empty() &&
         unit.visits().empty() && unit.readings().empty() && unit.attributes().empty();
}

v1::UnitSummary SummaryOf(const Unit& unit) {
  v1::UnitSummary summary;
  summary.set_id(unit.id());
  summary.set_kind(unit.kind());
  *summary.mutable_parents() = unit.parents();
  *summary.mutable_defects() = unit.defects();
  summary.set_simulated(unit.simulated());
  if (const int64_t time = TimeOf(unit); time != 0) *summary.mutable_time() = TimestampFromMs(time);
  return summary;
}

}  // namespace tundish::graph::units
