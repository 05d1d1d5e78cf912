// Texts with their entities and relations, as people annotate them and as a model finds them.
#pragma once

#include <absl/status/statusor.h>

#include <span>
#include <string>
#include <vector>

#include "tundish/graph/v1/documents.pb.h"

namespace tundish::graph {

// Tokens from `start` up to `end`.
struct Span {
  int start = 0;
  int end = 0;
  // From 1; 0 is no entity.
  int type = 0;
  float probability = 1;

  int size() const { return end - start; }
  bool Holds(const Span& other) const { return start <= other.start && other.end <= end; }
  auto Identity() const { return std::tuple(start, end, type); }
};

struct SpanLink {
  // Places among the entities.
  int head = 0;
  int tail = 0;
  // From 1; 0 is no relation.
  int type = 0;
  float probability = 1;
};

struct Annotation {
  std::vector<Span> entities;
  std::vector<SpanLink> relations;
};

struct Example {
  std::vector<std::string> tokens;
  Annotation annotation;
};

// Type 1 is the first of each list.
struct Labels {
  std::vector<std::string> entities;
  std::vector<std::string> relations;
  // Parts of an entity's type path that count.
  int depth = 1;
};

// Reads AnnotatedTexts as JSON Lines or a JSON array, and adds the types that `labels` lacks.
absl::StatusOr<std::vector<Example>> ParseExamples(std::string_view lines, Labels& labels);

// Adds up the matches of some texts.
class Matches {
 public:
  void Add(const Annotation& annotated, const Annotation& found);

  const v1::MatchScore& entities() const { return entities_; }
  const v1::MatchScore& relations() const { return relations_; }

 private:
  v1::MatchScore entities_;
  v1::MatchScore relations_;
};

}  // namespace tundish::graph
