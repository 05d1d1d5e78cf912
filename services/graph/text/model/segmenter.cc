#include "services/graph/text/model/segmenter.h"

#include <algorithm>
#include <cmath>

namespace tundish::graph {
namespace {

constexpr float kNever = -1e30F;
// What an entity must be worth: F1 is best a little under a half.
constexpr float kLeast = 0.4F;

float LogSum(float a, float b) {
  const auto [low, high] = std::minmax(a, b);
  return high - low > 20 ? high : high + std::log1p(std::exp(low - high));
}

}  // namespace

SegmentRows RowsOfSegments(const TextView& text, int longest,
                           absl::FunctionRef<Linear::Rows(const Features&)> rows_of) {
  SegmentRows rows(text.size());
  for (int start = 0; start < text.size(); ++start) {
    for (int end = start + 1; end <= std::min(text.size(), start + longest); ++end)
      rows[start].push_back(rows_of(text.OfSegment(start, end)));
  }
  return rows;
}

Lattice::Lattice(const Linear& linear, const std::vector<Linear::Rows>& steps, const SegmentRows& segments)
    : step_rows_(steps),
      segment_rows_(segments),
      size_(segments.size()),
      classes_(linear.classes()),
      segments_(size_),
      ended_(size_ + 1, ByClass(classes_, kNever)),
      entering_(ended_),
      remaining_(ended_),
      starting_(ended_) {
  for (const Linear::Rows& rows : steps) linear.Score(rows, steps_.emplace_back(classes_));
  ended_[0][0] = 0;
  for (int start = 0; start < size_; ++start) {
    for (int from = 0; from < classes_; ++from) {
      for (int to = 0; to < classes_; ++to)
        entering_[start][to] = LogSum(entering_[start][to], ended_[start][from] + steps_[from][to]);
    }
    for (int end = start + 1; const Linear::Rows& rows : segments[start]) {
      ByClass& scores = segments_[start].emplace_back(classes_);
      linear.Score(rows, scores);
      if (end > start + 1) scores[0] = kNever;
      for (int type = 0; type < classes_; ++type)
        ended_[end][type] = LogSum(ended_[end][type], entering_[start][type] + scores[type]);
      ++end;
    }
  }
  std::ranges::fill(remaining_[size_], 0);
  for (int start = size_ - 1; start >= 0; --start) {
    for (int type = 0; type < classes_; ++type) {
      for (int end = start + 1; const ByClass& scores : segments_[start])
        starting_[start][type] = LogSum(starting_[start][type], scores[type] + remaining_[end++][type]);
      for (int from = 0; from < classes_; ++from)
        remaining_[start][from] =
            LogSum(remaining_[start][from], steps_[from][type] + starting_[start][type]);
    }
  }
  total_ = remaining_[0][0];
}

float Lattice::Probability(int start, int length, int type) const {
  return std::min(1.0F, std::exp(entering_[start][type] + segments_[start][length - 1][type] +
                                 remaining_[start + length][type] - total_));
}

std::vector<Span> Lattice::Best() const {
  std::vector<float> gains(size_ + 1);
  std::vector<Span> first(size_);
  for (int start = size_ - 1; start >= 0; --start) {
    gains[start] = gains[start + 1];
    first[start] = {start, start + 1, 0};
    for (int length = 1; length <= segments_[start].size(); ++length) {
      for (int type = 1; type < classes_; ++type) {
        const float probability = Probability(start, length, type);
        const float gain = probability - kLeast + gains[start + length];
        if (gain <= gains[start]) continue;
        gains[start] = gain;
        first[start] = {start, start + length, type, probability};
      }
    }
  }
  std::vector<Span> entities;
  for (int start = 0; start < size_; start = first[start].end) {
    if (first[start].type != 0) entities.push_back(first[start]);
  }
  return entities;
}

void Lattice::Learn(const std::vector<Span>& outermost, Learner& learner) const {
  std::vector<ByClass> step_gradients(classes_, ByClass(classes_));
  ByClass gradient(classes_);
  auto entity = outermost.begin();
  Span right;
  for (int start = 0; start < size_; ++start) {
    if (start == right.end) {
      const int before = right.type;
      right = entity != outermost.end() && entity->start == start ? *entity++ : Span{start, start + 1, 0};
      --step_gradients[before][right.type];
    }
    for (int length = 1; length <= segments_[start].size(); ++length) {
      for (int type = 0; type < classes_; ++type) gradient[type] = Probability(start, length, type);
      if (right.start == start && right.size() == length) --gradient[right.type];
      learner.Step(segment_rows_[start][length - 1], gradient);
    }
    for (int from = 0; from < classes_; ++from) {
      for (int to = 0; to < classes_; ++to)
        step_gradients[from][to] +=
            std::exp(ended_[start][from] + steps_[from][to] + starting_[start][to] - total_);
    }
  }
  for (int from = 0; from < classes_; ++from) learner.Step(step_rows_[from], step_gradients[from]);
}

}  // namespace tundish::graph
