// Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, 1997): each sign depends on the class and on
// one other sign. Readings are cut into bins.
#pragma once

#include <absl/status/statusor.h>

#include <span>

#include "services/diagnosis/cases/case_set.h"
#include "services/diagnosis/reasoner.h"
#include "services/diagnosis/stored_model.pb.h"

namespace tundish::diagnosis {

// Of more than 256 signs it takes those that tell most.
stored::Tan FitTan(const CaseSet& cases);

// Immutable.
class Tan {
 public:
  static absl::StatusOr<Tan> Load(stored::Tan stored, int signs, int classes);

  // For each class, ln P(class, observed signs). The others are summed out.
  Eigen::ArrayXd LogJoint(std::span<const float> signs) const { return LogJointOfBins(BinsOf(signs)); }
  Eigen::ArrayXd LogPriors() const;
  // How many of the signs that it uses were observed, and how many it uses.
  std::pair<int, int> Observed(std::span<const float> signs) const;

  // Adds to each unobserved sign the information that it holds about classes with these probabilities.
  void AddInformation(std::span<const float> signs, const Eigen::ArrayXd& classes,
                      std::span<double> bits) const;

 private:
  // -1 where a node's sign was not observed.
  std::vector<int> BinsOf(std::span<const float> signs) const;
  Eigen::ArrayXd LogJointOfBins(const std::vector<int>& bins) const;

  stored::Tan stored_;
  // Where each node's bins start, among those of all nodes.
  std::vector<int> starts_ = {0};
};

}  // namespace tundish::diagnosis
