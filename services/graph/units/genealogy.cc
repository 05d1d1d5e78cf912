#include "services/graph/units/genealogy.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>

#include <map>
#include <set>

#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/datasets/times.h"

namespace tundish::graph::units {
namespace {

constexpr size_t kMaxTraced = 100'000;
constexpr size_t kLoadedAtOnce = 1000;

struct Traced {
  Ids ids, kinds;
  absl::flat_hash_set<std::string> seen;

  absl::Status Add(std::string_view id, std::string_view kind) {
    if (!seen.emplace(id).second) return absl::OkStatus();
    ids.emplace_back(id);
    kinds.emplace_back(kind);
    if (ids.size() <= kMaxTraced) return absl::OkStatus();
    return InvalidArgument("the trace is past the limit of 100,000 units; choose a shorter period");
  }
};

absl::Status AddDescendants(UnitStore& store, const Call& call, Traced& traced) {
  for (size_t done = 0; done < traced.ids.size();) {
    RETURN_IF_ERROR(call.CheckWanted());
    Traced children;
    RETURN_IF_ERROR(
        store.ForChildren(std::span(traced.ids).subspan(done), std::bind_front(&Traced::Add, &children)));
    done = traced.ids.size();
    // The engines give rows in different orders, and pages need one.
    std::map<std::string_view, std::string_view> sorted;
    for (size_t i = 0; i < children.ids.size(); ++i) sorted.emplace(children.ids[i], children.kinds[i]);
    for (const auto& [id, kind] : sorted) RETURN_IF_ERROR(traced.Add(id, kind));
  }
  return absl::OkStatus();
}

absl::Status Summarise(UnitStore& store, std::span<const std::string> ids, v1::TraceUnitsResponse& response) {
  for (size_t begin = 0; begin < ids.size(); begin += kLoadedAtOnce) {
    const auto part = ids.subspan(begin, std::min(kLoadedAtOnce, ids.size() - begin));
    UnitsById units;
    RETURN_IF_ERROR(store.Load(part, units));
    for (const std::string& id : part) *response.add_units() = SummaryOf(units[id]);
  }
  return absl::OkStatus();
}

void MoveToTable(v1::TraceUnitsResponse& response) {
  common::v1::Table& table = *response.mutable_table();
  for (const char* name : {"id", "kind", "parent", "time", "defects", "simulated"})
    table.add_columns()->set_name(name);
  for (const v1::UnitSummary& unit : response.units()) {
    int c = 0;
    for (const std::string& cell :
         {unit.id(), unit.kind(), absl::StrJoin(unit.parents(), "; "),
          unit.has_time() ? datasets::TimeAsText(Ms(unit.time()) / 1e3, true) : "",
          absl::StrJoin(unit.defects(), "; "), std::string(unit.simulated() ? "yes" : "no")})
      table.mutable_columns(c++)->add_texts(cell);
  }
  response.clear_units();
}

}  // namespace

absl::Status LoadAncestors(UnitStore& store, UnitsById& units) {
  for (size_t known = 0; known != units.size();) {
    known = units.size();
    Ids parents;
    for (const auto& [id, unit] : units)
      parents.insert(parents.end(), unit.parents().begin(), unit.parents().end());
    RETURN_IF_ERROR(store.Load(parents, units));
  }
  return absl::OkStatus();
}

Lineage LineageOf(const Unit& unit, const UnitsById& units) {
  Lineage lineage;
  absl::flat_hash_set<std::string_view> seen;
  // Not in braces: Abseil would view the list's short-lived copy of the string.
  seen.insert(unit.id());
  for (std::vector<const Unit*> next = {&unit}; !next.empty();) {
    for (const Unit* const child : lineage.emplace_back(std::exchange(next, {}))) {
      for (const std::string& parent : child->parents()) {
        const auto found = units.find(parent);
        if (found != units.end() && seen.insert(parent).second) next.push_back(&found->second);
      }
    }
  }
  return lineage;
}

Inherited Inherit(const Lineage& lineage) {
  Inherited inherited;
  absl::flat_hash_map<std::string_view, size_t> generation_of;
  std::set<std::string> ambiguous;
  const auto take = [&](size_t generation, const auto& own, auto& values) {
    for (const auto& [name, value] : own) {
      const auto [place, is_new] = generation_of.try_emplace(name, generation);
      if (is_new) {
        values[name] = value;
      } else if (place->second == generation && (!values.contains(name) || values.at(name) != value)) {
        ambiguous.insert(name);
      }
    }
  };
  for (size_t generation = 0; generation < lineage.size(); ++generation) {
    for (const Unit* const unit : lineage[generation]) {
      take(generation, unit->readings(), *inherited.values.mutable_numbers());
      take(generation, unit->attributes(), *inherited.values.mutable_texts());
    }
  }
  for (const std::string& name : ambiguous) {
    inherited.values.mutable_numbers()->erase(name);
    inherited.values.mutable_texts()->erase(name);
    inherited.ambiguous.push_back(name);
  }
  return inherited;
}

absl::Status Describe(UnitStore& store, std::string_view id, v1::GetUnitResponse& response) {
  ASSIGN_OR_RETURN(*response.mutable_unit(), store.Require(id));
  UnitsById units = {{response.unit().id(), response.unit()}};
  RETURN_IF_ERROR(LoadAncestors(store, units));
  const Lineage lineage = LineageOf(response.unit(), units);
  for (const auto& generation : std::span(lineage).subspan(1)) {
    for (const Unit* const ancestor : generation) *response.add_ancestors() = *ancestor;
  }
  Inherited inherited = Inherit(lineage);
  *response.mutable_values() = std::move(inherited.values);
  response.mutable_ambiguous()->Assign(inherited.ambiguous.begin(), inherited.ambiguous.end());
  return absl::OkStatus();
}

absl::Status Trace(UnitStore& store, const Call& call, const v1::TraceUnitsRequest& request,
                   v1::TraceUnitsResponse& response) {
  if (request.id().empty() == request.equipment().empty())
    return InvalidArgument("give either a unit's id or a machine to trace from");
  const Period period = Period::Of(request);
  if (period.end_ms <= period.start_ms) return InvalidArgument("the period must end after it starts");
  if (!request.id().empty() && !period.is_open())
    return InvalidArgument("a period goes with a machine, not a unit");
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  UnitStore::KnownWord kind;
  if (!request.kind().empty()) {
    ASSIGN_OR_RETURN(kind, store.RequireWord(Word::kKind, request.kind()));
  }
  Traced traced;
  if (request.id().empty()) {
    ASSIGN_OR_RETURN(const int untimed,
                     store.ForVisitors(request.equipment(), period, std::bind_front(&Traced::Add, &traced)));
    response.set_untimed_visits(untimed);
  } else {
    ASSIGN_OR_RETURN(const Unit unit, store.Require(request.id()));
    RETURN_IF_ERROR(traced.Add(unit.id(), unit.kind()));
  }
  RETURN_IF_ERROR(AddDescendants(store, call, traced));

  Ids listed;
  absl::flat_hash_map<std::string_view, v1::UnitCount*> counts;
  for (size_t i = 0; i < traced.ids.size(); ++i) {
    v1::UnitCount*& count = counts[traced.kinds[i]];
    if (count == nullptr) (count = response.add_kinds())->set_name(traced.kinds[i]);
    count->set_units(count->units() + 1);
    if (kind.key.empty() || kind.key == traced.kinds[i]) listed.push_back(std::move(traced.ids[i]));
  }
  if (request.as_table()) {
    RETURN_IF_ERROR(Summarise(store, listed, response));
    MoveToTable(response);
    return absl::OkStatus();
  }
  const int64_t end = page.End(listed.size());
  response.set_next_page_token(page.NextToken(listed.size()));
  return Summarise(store, std::span(listed).first(end).subspan(std::min(page.position, end)), response);
}

}  // namespace tundish::graph::units
