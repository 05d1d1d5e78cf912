#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tundish/graph/v1/resources.pb.h"

namespace tundish::snapshot {

// An ontology made quick to consult. Types and relations are places in its lists, and are found by their
// keys, which are their names Squeezed. Immutable.
class Schema {
 public:
  // A parent, domain or range that is not defined is passed over: `graph` refuses such an ontology.
  explicit Schema(graph::v1::Ontology ontology = {});

  const graph::v1::Ontology& ontology() const { return ontology_; }
  bool empty() const { return ontology_.types().empty() && ontology_.relations().empty(); }

  std::optional<int> FindType(std::string_view key) const;
  std::optional<int> FindRelation(std::string_view key) const;
  // The type itself, then its parent, and so on.
  const std::vector<int>& Lineage(int type) const { return lineages_[type]; }

  // False only if the type is defined and the relation's domain, or its range, leaves it out.
  bool FitsHead(int relation, std::string_view type_key) const { return Fits(domains_[relation], type_key); }
  bool FitsTail(int relation, std::string_view type_key) const { return Fits(ranges_[relation], type_key); }

 private:
  // By type; empty if any will do.
  using TypeSet = std::vector<bool>;

  TypeSet WithSubtypes(const google::protobuf::RepeatedPtrField<std::string>& names) const;
  bool Fits(const TypeSet& allowed, std::string_view type_key) const;

  graph::v1::Ontology ontology_;
  absl::flat_hash_map<std::string, int> types_;
  absl::flat_hash_map<std::string, int> relations_;
  std::vector<std::vector<int>> lineages_;
  std::vector<TypeSet> domains_;
  std::vector<TypeSet> ranges_;
};

}  // namespace tundish::snapshot
