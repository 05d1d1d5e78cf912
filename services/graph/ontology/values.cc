#include "services/graph/ontology/values.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <absl/time/civil_time.h>

#include <cmath>

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/numbers.h"

namespace tundish::graph {
namespace {

// NaN if it is none.
double NumberIn(std::string_view value) {
  if (double plain = 0; absl::SimpleAtod(value, &plain)) return plain;
  Column cell;
  cell.AddText(value);
  const absl::StatusOr<Table> table = Table::Make("", {cell});
  if (!table.ok()) return NAN;
  const absl::StatusOr<NumberColumn> numbers = ParseNumbers(*table, 0, 0);
  return numbers.ok() ? numbers->values[0] : NAN;
}

}  // namespace

bool IsOfKind(std::string_view value, v1::ValueKind kind) {
  if (kind == v1::VALUE_KIND_NUMBER) return std::isfinite(NumberIn(value));
  if (bool truth = false; kind == v1::VALUE_KIND_BOOLEAN) return absl::SimpleAtob(value, &truth);
  absl::CivilDay day;
  return kind != v1::VALUE_KIND_DATE ||
         (value.size() >= 10 && value[4] == '-' && absl::ParseCivilTime(value.substr(0, 10), &day));
}

std::string Objection(std::string_view value, const v1::AttributeDefinition& definition) {
  value = Trimmed(absl::StripSuffix(value, definition.unit()));
  if (!IsOfKind(value, definition.kind())) return absl::StrCat("is not a ", EnumWord(definition.kind()));
  const std::string unit = definition.unit().empty() ? "" : " " + definition.unit();
  if (definition.has_minimum() && NumberIn(value) < definition.minimum())
    return absl::StrCat("is below ", NumberText(definition.minimum()), unit);
  if (definition.has_maximum() && NumberIn(value) > definition.maximum())
    return absl::StrCat("is above ", NumberText(definition.maximum()), unit);
  if (!definition.choices().empty() && std::ranges::count(definition.choices(), Folded(value), Folded) == 0)
    return absl::StrCat("is none of ",
                        ListChoices({definition.choices().begin(), definition.choices().end()}));
  return "";
}

const std::string* FindAttribute(const v1::Entity& entity, std::string_view key) {
  if (const auto exact = entity.attributes().find(key); exact != entity.attributes().end())
    return &exact->second;
  for (const auto& [name, value] : entity.attributes()) {
    if (Squeezed(name) == key) return &value;
  }
  return nullptr;
}

}  // namespace tundish::graph
