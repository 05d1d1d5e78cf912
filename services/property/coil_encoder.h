#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "common/datasets/frame.h"
#include "services/property/method/training_set.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::property {

// What tells a category's words apart: "s355 j2" is "S355J2", but "DC01+ZE" is not "DC01ZE".
std::string WordKey(std::string_view word);

// Turns rows into a model's inputs, and says where they leave its training data. Immutable.
class CoilEncoder {
 public:
  // The columns of a frame that hold the model's. The frame must outlive it.
  struct Binding {
    // One for each watched column; null for a constant one that the frame lacks.
    std::vector<const datasets::Series*> series;
  };

  explicit CoilEncoder(const v1::PropertyCard& card);

  const std::vector<Input>& inputs() const { return inputs_; }
  const v1::ColumnReport& ColumnOf(int input) const { return watched_[watched_of_input_[input]].column; }
  absl::StatusOr<int> InputCalled(std::string_view name) const;

  // A column is found by its name or by its meaning. Fails, naming them, if needed ones are lacking.
  absl::StatusOr<Binding> Bind(const datasets::Frame& frame) const;

  // Fills `inputs` and adds flags. Fails if the row has a word where a number belongs, or lacks a column.
  absl::Status Encode(const Binding& binding, int row, float* inputs,
                      google::protobuf::RepeatedPtrField<v1::Flag>& flags) const;

  // Without flags; what is unreadable is missing.
  absl::StatusOr<Matrix> EncodeRows(const datasets::Frame& frame, const std::vector<int>& rows) const;

  // The row's cells under the model's names.
  common::v1::Record Describe(const Binding& binding, int row) const;
  common::v1::Record Describe(const float* inputs) const;

  // The row's grade, or ""; its thickness, or NaN.
  std::string GradeOf(const Binding& binding, int row) const;
  double ThicknessOf(const Binding& binding, int row) const;

 private:
  // An input, or a column that would have been one had it varied.
  struct Watched {
    v1::ColumnReport column;
    // -1 if it is no input.
    int input = -1;
    double to_mass_pct = 1;
    bool may_be_missing = false;
    // By spelling and by key.
    absl::flat_hash_map<std::string, int> codes;

    float ValueAt(const datasets::Series& series, int row) const;
    std::string Objection(const datasets::Series& series, int row, float value) const;
  };

  std::vector<Watched> watched_;
  std::vector<Input> inputs_;
  std::vector<int> watched_of_input_;
  int grade_ = -1;
  int thickness_ = -1;
};

}  // namespace tundish::property
