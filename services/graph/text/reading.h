#pragma once

#include "services/graph/ontology/meanings.h"
#include "services/graph/text/model/text_model.h"
#include "services/graph/text/names.h"
#include "tundish/graph/v1/documents.pb.h"

namespace tundish::graph {

// Finds the entities and facts of sentences, in a graph's own names and relations where it has them. For one
// thread.
class SentenceReader {
 public:
  // `model` may be null.
  SentenceReader(const snapshot::Snapshot& graph, const TextModel* model);

  // Fills the mentions and findings from the text. `subject` names what the sentence is about, or is empty.
  void Read(std::string_view subject, v1::Sentence& sentence) const;

 private:
  // A relation of the graph, and whether the agent or the problem is its head.
  struct Wording {
    std::string relation;
    bool reversed = false;
  };
  class Sentence;

  const snapshot::Snapshot& graph_;
  const TextModel* const model_;
  const Meanings meanings_;
  // From a cause to its effect, from a problem to its remedy, and from a problem to its place.
  Wording cause_{"causes"}, remedy_{"remedy"}, place_{"occurs in"};
};

}  // namespace tundish::graph
