// A rule by names, as people write and read it.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <array>
#include <string>
#include <variant>
#include <vector>

#include "common/links/link_data.h"
#include "common/rules/rule.h"

namespace tundish::rules {

// A chain that concludes its relation from head to tail.
struct ChainRule {
  int32_t relation = 0;
  Body body;
};
using AnyRule = std::variant<ChainRule, EntityRule>;

// A variable or an entity.
struct Term {
  std::string name;
  bool is_entity = false;

  bool operator==(const Term&) const = default;
  // An entity is in double quotes.
  std::string Text() const;
};

struct Literal {
  Term head;
  std::string relation;
  Term tail;
};

using NameOf = absl::FunctionRef<std::string_view(int32_t)>;
using NumberOf = absl::FunctionRef<absl::StatusOr<int32_t>(std::string_view)>;

struct Statement {
  // relation(X, Y) <- relation(X, A), "other relation"(Y, A)   # a comment
  static absl::StatusOr<Statement> Parse(std::string_view line);
  // With the usual variables, and the conditions in the path's order.
  static Statement Of(const AnyRule& rule, NameOf entity, NameOf relation);

  // Fails, saying what the two forms are, if it has neither.
  absl::StatusOr<AnyRule> Numbered(NumberOf entity, NumberOf relation) const;

  // Parse reads it back.
  std::string Text() const;
  // If X causes A and A causes Y, then X causes Y.
  std::string Sentence() const;

  Literal conclusion;
  std::vector<Literal> conditions;
};

}  // namespace tundish::rules
