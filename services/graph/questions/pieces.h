// A question cut into names and cues.
#pragma once

#include "services/graph/ontology/meanings.h"
#include "services/graph/questions/vocabulary.h"

namespace tundish::graph {

struct Piece {
  Cue cue = Cue::kUnknown;
  // Points into the question.
  std::string_view text;
  // Of a name: its entity, or several if it is ambiguous. Of a cue or of unknown words: any that is
  // named in them.
  std::vector<EntityId> entities;
  // An ordinal, a year, a relation's id, or how many are wanted.
  int number = 0;
  // Of a year, the word before it; of a type, a noun that is one, or an attribute, its key.
  std::string key;
};

// Marks are left out. Unknown words take the names beside them into one piece, since "low casting speed" must
// not be answered as "casting speed".
std::vector<Piece> CutQuestion(const Meanings& meanings, std::string_view question);

}  // namespace tundish::graph
