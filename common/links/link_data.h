// Triples as numbers, with the names that the numbers stand for.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tundish::links {

// A triple with one end missing.
struct Query {
  // The end that is given.
  int32_t entity;
  int32_t relation;
  bool wants_head;

  // Numbers each relation and its inverse.
  int32_t directed_relation() const { return 2 * relation + (wants_head ? 1 : 0); }
};

struct Triple {
  int32_t head;
  int32_t relation;
  int32_t tail;

  Query Ask(bool for_head) const { return {for_head ? tail : head, relation, for_head}; }
  int32_t Answer(bool for_head) const { return for_head ? head : tail; }

  // The fact that `answer` makes of a query.
  static Triple Of(const Query& query, int32_t answer) {
    return query.wants_head ? Triple{answer, query.relation, query.entity}
                            : Triple{query.entity, query.relation, answer};
  }

  auto operator<=>(const Triple&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Triple& triple) {
    return Hash::combine(std::move(hash), triple.head, triple.relation, triple.tail);
  }
};

// Distinct names, numbered from 0 in the order in which they came.
class Names {
 public:
  int32_t Add(std::string_view name);
  std::optional<int32_t> Find(std::string_view name) const;

  int size() const { return names_.size(); }
  const std::string& operator[](int32_t id) const { return names_[id]; }
  const std::vector<std::string>& all() const { return names_; }

 private:
  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, int32_t> ids_;
};

// What a model is trained and validated on.
struct LinkData {
  // The first `seen` entities are those of the training triples. The others are known only by their labels.
  Names entities;
  std::vector<std::string> labels;
  int seen = 0;
  Names relations;
  // Each without repeats.
  std::vector<Triple> train;
  std::vector<Triple> valid;
  // Of its graph's first revision, which tells that graph from a later one of the same name.
  std::string graph_uid;

  // An entity that is there already keeps its label.
  int32_t AddEntity(std::string_view name, std::string_view label);

  std::span<const std::string> unseen_labels() const { return std::span(labels).subspan(seen); }
};

// The same data without the training triples that are also validation triples. Entities are numbered anew.
LinkData WithValidationHeldOut(const LinkData& data);

}  // namespace tundish::links
