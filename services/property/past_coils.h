#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <span>
#include <string>
#include <vector>

#include "services/property/method/training_set.h"
#include "services/property/stored_model.pb.h"

namespace tundish::property {

// Real coils from training, to compare with. Immutable.
class PastCoils {
 public:
  struct Near {
    int coil;
    float distance;
  };

  // At most 20,000 of the set's rows. `importance` has a weight for each input.
  static stored::PastCoils Sample(const TrainingSet& set, std::span<const double> importance,
                                  absl::FunctionRef<std::string(int row)> id_of);

  static absl::StatusOr<PastCoils> Load(const stored::PastCoils& past, const std::vector<Input>& inputs,
                                        int targets);

  int size() const { return x_.rows(); }
  const Matrix& x() const { return x_; }
  const Matrix& y() const { return y_; }
  const std::string& id(int coil) const { return ids_[coil]; }
  float usual_distance() const { return usual_distance_; }

  // Nearest first. An input that is missing from `coil` does not count.
  std::vector<Near> Nearest(const float* coil, int count) const;

 private:
  PastCoils() = default;
  Eigen::ArrayXf SquaredDistances(const float* coil) const;

  Matrix x_;
  Matrix y_;
  // [coils, inputs], an input's values side by side.
  Eigen::ArrayXXf by_input_;
  std::vector<std::string> ids_;
  std::vector<float> scales_;
  std::vector<bool> is_category_;
  float usual_distance_ = 0;
};

}  // namespace tundish::property
