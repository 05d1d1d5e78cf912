// Linear scores of classes from sparse features, learnt by AdaGrad.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <random>
#include <span>
#include <vector>

#include "services/graph/text/model/stored.pb.h"

namespace tundish::graph {

using Features = std::vector<uint64_t>;

// Turns scores into probabilities, and returns the log of their sum of exponentials.
float Softmax(std::span<float> scores);

class Linear {
 public:
  // Features as their places in the weights.
  using Rows = std::vector<uint32_t>;

  explicit Linear(int classes = 0) : classes_(classes) {}
  static absl::StatusOr<Linear> Load(const stored::Weights& stored, int classes);
  void Save(stored::Weights& stored) const;

  int classes() const { return classes_; }
  int64_t weight_count() const { return values_.size(); }

  // Leaves out those that it has no weights for.
  Rows Find(const Features& features) const;
  // Gives each new feature weights of zero.
  Rows Add(const Features& features);

  // `scores` has one for each class.
  void Score(const Rows& rows, std::span<float> scores) const;
  std::vector<float> Probabilities(const Features& features) const;

 private:
  friend class Learner;

  int classes_;
  absl::flat_hash_map<uint64_t, uint32_t> places_;
  // [features, classes]
  std::vector<float> values_;
};

// Changes a Linear, which must have all its features, and leaves it with the mean of its later epochs.
class Learner {
 public:
  explicit Learner(Linear& linear)
      : linear_(linear), squares_(linear.values_.size()), sums_(linear.values_.size()) {}

  // Some of the rows, at random: no weight can then lean on another that an unseen text may lack.
  static Linear::Rows Thinned(const Linear::Rows& rows, std::mt19937& random);

  // `gradient` is of the loss, by the score of each class.
  void Step(const Linear::Rows& rows, std::span<const float> gradient);
  void CountEpoch();
  void Finish();

 private:
  Linear& linear_;
  std::vector<float> squares_;
  std::vector<float> sums_;
  int epochs_ = 0;
};

}  // namespace tundish::graph
