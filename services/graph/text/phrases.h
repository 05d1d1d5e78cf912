// What a sentence says with phrases such as "due to", "leads to" and "is prevented by".
#pragma once

#include "services/graph/text/names.h"

namespace tundish::graph {

struct Statement {
  enum class Kind { kCause, kRemedy };

  Kind kind;
  // The cause or the remedy, and what it causes or cures. One without entities is a name that the graph
  // lacks.
  NameSpan agent;
  NameSpan problem;
  std::string cue;
  bool denied = false;
  // With "may", "probably" or the like.
  bool hedged = false;
};

// `names` do not overlap, and are in order. A question states nothing.
std::vector<Statement> FindStatements(std::span<const Token> tokens, std::span<const NameSpan> names);

// "no", "not", "without", "isn't".
bool IsNegation(const Token& token);

// True if the sentence says that what the name stands for is not there, or is only to be looked for.
bool IsDenied(std::span<const Token> tokens, const NameSpan& name);

}  // namespace tundish::graph
