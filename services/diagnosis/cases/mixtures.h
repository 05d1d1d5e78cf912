// A mixture of Gaussians for each class, over the normal scores of the readings.
#pragma once

#include <absl/status/statusor.h>

#include <span>

#include "services/diagnosis/cases/case_set.h"
#include "services/diagnosis/stored_model.pb.h"

namespace tundish::diagnosis {

// Empty if no sign is a reading. Of more than 96 readings it takes those whose classes differ most.
stored::Mixtures FitMixtures(const CaseSet& cases, uint32_t seed);

// A Gaussian that sums out the values that are NaN.
class Gaussian {
 public:
  struct Density {
    double log = 0;
    // Mahalanobis's, squared, over the observed values.
    double distance = 0;
  };
  // What a point with its missing values adds to a mean and a covariance.
  struct Completion {
    Eigen::VectorXd point;
    std::vector<int> missing;
    Eigen::MatrixXd covariance;
  };

  Gaussian(Eigen::VectorXd mean, const Eigen::MatrixXd& covariance);

  Density At(const Eigen::VectorXd& point, Completion* completion = nullptr) const;

 private:
  Eigen::VectorXd mean_;
  Eigen::MatrixXd precision_;
  double log_determinant_ = 0;
};

// Immutable.
class Mixtures {
 public:
  struct Fit {
    // For each class, ln p(class, observed readings), but for a constant. All 0 if the mixtures are empty.
    Eigen::ArrayXd log_joint;
    // How far the readings are from the nearest component, as a standard normal score; -∞ without readings.
    double strangeness = -INFINITY;
  };

  static absl::StatusOr<Mixtures> Load(const stored::Mixtures& stored, int signs, int classes);

  Fit Judge(std::span<const float> signs) const;

 private:
  struct Component {
    int label;
    double log_weight;
    Gaussian gaussian;
  };

  int classes_ = 0;
  std::vector<stored::NormalScale> scales_;
  std::vector<Component> components_;
};

}  // namespace tundish::diagnosis
