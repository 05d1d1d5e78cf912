#include "services/graph/ontology/validation.h"

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/schema.h"
#include "services/graph/draft.h"

namespace tundish::graph {
namespace {

constexpr int kMaxTypes = 1'000;
constexpr size_t kMaxDepth = 32;
constexpr size_t kMaxBytes = 4 << 20;

class Names {
 public:
  explicit Names(std::string_view kind) : kind_(kind) {}

  template <typename Definitions>
  absl::Status DefineAll(const Definitions& definitions) {
    for (const auto& definition : definitions) {
      const std::string key = Squeezed(definition.name());
      if (key.empty()) return InvalidArgument("every ", kind_, " needs a name");
      RETURN_IF_ERROR(CheckName(definition.name()));
      if (!keys_.insert(key).second)
        return InvalidArgument("the ", kind_, " ", Quoted(definition.name()), " is defined twice");
      names_.push_back(definition.name());
    }
    return absl::OkStatus();
  }

  absl::Status Require(std::string_view name) const {
    return keys_.contains(Squeezed(name)) ? absl::OkStatus()
                                          : InvalidArgument(NoSuch(kind_, name, names_).message());
  }

 private:
  const std::string_view kind_;
  absl::flat_hash_set<std::string> keys_;
  std::vector<std::string> names_;
};

absl::Status Validate(const v1::TypeDefinition& type, const Names& types) {
  if (!type.parent().empty()) RETURN_IF_ERROR(types.Require(type.parent()));
  if (!v1::Category_IsValid(type.category())) return InvalidArgument("its category is not known");
  RETURN_IF_ERROR(Names("attribute").DefineAll(type.attributes()));
  for (const v1::AttributeDefinition& attribute : type.attributes()) {
    if (!v1::ValueKind_IsValid(attribute.kind()))
      return InvalidArgument("the kind of ", Quoted(attribute.name()), " is not known");
    if ((attribute.has_minimum() || attribute.has_maximum()) && attribute.kind() != v1::VALUE_KIND_NUMBER)
      return InvalidArgument(Quoted(attribute.name()), " has a limit, so its kind must be number");
    if (attribute.has_minimum() && attribute.has_maximum() && !(attribute.minimum() <= attribute.maximum()))
      return InvalidArgument("the minimum of ", Quoted(attribute.name()), " is above its maximum");
  }
  return absl::OkStatus();
}

absl::Status Validate(const v1::RelationDefinition& relation, const Names& types, const Names& relations) {
  for (const auto* ends : {&relation.domain(), &relation.range()}) {
    for (const std::string& type : *ends) RETURN_IF_ERROR(types.Require(type));
  }
  for (const std::string& other : relation.contradicts()) {
    RETURN_IF_ERROR(relations.Require(other));
    if (Squeezed(other) == Squeezed(relation.name())) return InvalidArgument("it cannot contradict itself");
  }
  if (relation.required() && relation.domain().empty())
    return InvalidArgument("it is required, so it needs a domain");
  if (!v1::RelationRole_IsValid(relation.role()) || !v1::Meaning_IsValid(relation.meaning()))
    return InvalidArgument("its role or its meaning is not known");
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateOntology(const v1::Ontology& ontology) {
  if (ontology.types_size() > kMaxTypes || ontology.relations_size() > kMaxRelations ||
      ontology.ByteSizeLong() > kMaxBytes)
    return InvalidArgument("an ontology can have at most 1,000 types, 10,000 relations and 4 MiB");
  Names types("type"), relations("relation");
  RETURN_IF_ERROR(types.DefineAll(ontology.types()));
  RETURN_IF_ERROR(relations.DefineAll(ontology.relations()));
  for (const v1::TypeDefinition& type : ontology.types()) {
    if (const absl::Status status = Validate(type, types); !status.ok())
      return WithContext(status, absl::StrCat("type ", Quoted(type.name())));
  }
  for (const v1::RelationDefinition& relation : ontology.relations()) {
    if (const absl::Status status = Validate(relation, types, relations); !status.ok())
      return WithContext(status, absl::StrCat("relation ", Quoted(relation.name())));
  }
  const snapshot::Schema schema(ontology);
  for (int type = 0; type < ontology.types_size(); ++type) {
    const v1::TypeDefinition& top = ontology.types(schema.Lineage(type).back());
    if (!top.parent().empty()) return InvalidArgument("type ", Quoted(top.parent()), " is a kind of itself");
    if (schema.Lineage(type).size() > kMaxDepth)
      return InvalidArgument("types can be at most 32 levels deep");
  }
  return absl::OkStatus();
}

}  // namespace tundish::graph
