// Cuts a text into outermost entities and other words: a semi-Markov conditional random field.
#pragma once

#include "services/graph/text/model/features.h"

namespace tundish::graph {

// The rows of every span of up to `longest` tokens: [start, length - 1].
using SegmentRows = std::vector<std::vector<Linear::Rows>>;

SegmentRows RowsOfSegments(const TextView& text, int longest,
                           absl::FunctionRef<Linear::Rows(const Features&)> rows_of);

// The scores of all ways to cut one text. Class 0 is a single word that is in no entity.
class Lattice {
 public:
  // `steps` has the row of AfterType for each class. All three must outlive it.
  Lattice(const Linear& linear, const std::vector<Linear::Rows>& steps, const SegmentRows& segments);

  // The entities of the way that is expected to have the most right, each with its probability over all ways.
  std::vector<Span> Best() const;

  // One step towards `outermost` being the likeliest way.
  void Learn(const std::vector<Span>& outermost, Learner& learner) const;

 private:
  using ByClass = std::vector<float>;

  float Probability(int start, int length, int type) const;

  const std::vector<Linear::Rows>& step_rows_;
  const SegmentRows& segment_rows_;
  const int size_, classes_;
  // [from class]
  std::vector<ByClass> steps_;
  // [start, length - 1]
  std::vector<std::vector<ByClass>> segments_;
  // By place between tokens, logs of sums over ways: up to a segment that ends there, up to one that starts
  // there, from one that has ended there on, and from one that starts there on.
  std::vector<ByClass> ended_, entering_, remaining_, starting_;
  float total_ = 0;
};

}  // namespace tundish::graph
