// Attribute values, which are stored as text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tundish/graph/v1/resources.pb.h"

namespace tundish::graph {

bool IsOfKind(std::string_view value, v1::ValueKind kind);

// What is wrong with a value, as in "is above 20 mm"; "" if nothing is.
std::string Objection(std::string_view value, const v1::AttributeDefinition& definition);

// The entity's attribute whose name, Squeezed, is `key`.
const std::string* FindAttribute(const v1::Entity& entity, std::string_view key);

}  // namespace tundish::graph
