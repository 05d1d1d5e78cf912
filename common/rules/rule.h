// The two forms of rule. Entities and relations go by the numbers of some LinkData or graph.
#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

namespace tundish::rules {

// A relation and the way it is followed, as links::Query::directed_relation numbers them: twice the relation,
// plus 1 from tail to head.
using Step = int32_t;
inline Step Inverse(Step step) { return step ^ 1; }

inline constexpr int kMaxSteps = 8;
using Body = absl::InlinedVector<Step, 6>;

// The same path from its other end.
inline Body Reversed(Body body) {
  std::ranges::reverse(body);
  for (Step& step : body) step = Inverse(step);
  return body;
}

// A body from head to tail as `step` follows it, and the other way round.
inline Body AsAsked(const Body& body, Step step) { return step % 2 == 0 ? body : Reversed(body); }

// Conclusions that are counted as wrong before any is seen.
inline constexpr float kUnseenErrors = 5;

// How a chain did when facts were hidden from it, one at a time, and asked for.
struct ChainRecord {
  float Confidence() const { return hits / (hits + errors + kUnseenErrors); }
  // That the hidden answer is among what it reaches, when it reaches anything.
  float Reliability() const { return hits / (fired + kUnseenErrors); }

  int32_t fired = 0;
  int32_t hits = 0;
  // What it reached that is no answer. A query with several answers is asked for each, and counts once in
  // all.
  float errors = 0;
  // Edges that its last step followed.
  float work = 0;
};

// A path that leads from a query's entity to its answers.
struct Chain {
  Body body;
  ChainRecord record;
  float weight = 0;
  // What it gave the hidden answers, less what it gave the wrong candidates on average.
  float contribution = 0;
};

// "One `step` from X is `entity`."
struct Atom {
  static constexpr int32_t kAny = -1;

  Step step = 0;
  int32_t entity = kAny;

  auto operator<=>(const Atom&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Atom& atom) {
    return Hash::combine(std::move(hash), atom.step, atom.entity);
  }
};

// Whatever `body` holds for, `head` holds for. Only the body's entity may be kAny.
struct EntityRule {
  Atom head, body;
  int32_t support = 0;
  float confidence = 0;
};

// What is known of a candidate from the chains that reach it and from its facts: see ChainEvidence.
inline constexpr int kChainFeatures = 9;

// All that answers the queries of one step.
struct StepRules {
  std::vector<Chain> chains;
  // Of the features. These are what a step without facts keeps.
  std::array<float, kChainFeatures> weights = {0.6F, 0.15F, 0.1F, 0.3F, 0.4F, 0.2F, 0.3F, 0.1F, 0.3F};
  // The facts that the records come from.
  int32_t asked = 0;
};

}  // namespace tundish::rules
