// What a question asks for.
#pragma once

#include <absl/status/statusor.h>

#include <span>

#include "services/graph/questions/pieces.h"

namespace tundish::graph {

enum class Intent {
  kDescribe,
  kCauses,
  kRootCauses,
  kUpstream,
  kEffects,
  kRemedies,
  kSigns,
  kIndicates,
  kDetection,
  kPlaces,
  kStandard,
  kWholes,
  kParts,
  kMaker,
  kModel,
  kRelation,
  kAttribute,
  kOfType,
  // Between two entities.
  kConnection,
  kDoesCause,
  // Over records.
  kFaults,
  kCount,
  kFamily,
};

// What a count is by.
struct Grouping {
  v1::Category category = v1::CATEGORY_UNSPECIFIED;
  std::string type_key;
};

struct Query {
  Intent intent = Intent::kDescribe;
  // In the order of the question, but for kDoesCause: the cause, then the effect.
  std::vector<EntityId> subjects;
  // It can be answered with yes or no.
  bool closed = false;
  // Of kRelation; and whether the subject stands before it.
  RelationId relation = 0;
  bool subject_first = false;
  // Of kAttribute.
  std::string attribute_key;
  Grouping by;
  // Type keys: of the answers, as in "which alarms does X cause", and of what a count is limited to, as in
  // "which faults do pumps have".
  std::string wanted_type, scope_type;
  // Of kFamily: the maker or the model.
  v1::Meaning kinship = v1::MEANING_UNSPECIFIED;
  // Of a count, both included.
  std::optional<int> first_year, last_year;
  std::optional<int> top;
};

// Every name among the pieces has one entity, and none is unknown. Fails, with a sentence for the user, if
// they do not make one question. The query may lack subjects that it needs: see SubjectsNeeded.
absl::StatusOr<Query> Interpret(std::span<const Piece> pieces);

int SubjectsNeeded(const Query& query);

}  // namespace tundish::graph
