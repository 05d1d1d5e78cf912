// What is known of a unit at a fork, as numbers.
#pragma once

#include "services/route/method/oblique_tree.h"
#include "services/route/units.h"

namespace tundish::route {

// Where an input's cells are.
struct InputSource {
  // The row of the latest filled cell that is known when the unit leaves its `visit`, or -1.
  int RowAt(const Unit& unit, int visit) const;

  // Null for the path, and if the table lacks the column.
  const datasets::Series* series = nullptr;
  bool words = false;
  // Names::kNone: any step's.
  int aggregate = Names::kNone;
  // Whether the unit's first step tells what was true before it.
  bool describes_unit = false;
};

// One of the numbers: an input's value, or whether it has one of its levels.
struct Feature {
  std::string input;
  std::optional<std::string> level;
};

// Immutable.
class ForkEncoder {
 public:
  explicit ForkEncoder(const v1::Fork& fork);

  const std::vector<Feature>& features() const { return features_; }
  // The method needs a column even if nothing is known, and then gets one of zeros.
  int width() const { return std::max<int>(1, features_.size()); }

  // Each writes its input's part of `row`, and returns false if the value is unlike the history's.
  bool PutNumber(int input, double value, float* row) const;
  bool PutWord(int input, std::string_view word, float* row) const;
  void PutTypical(int input, float* row) const;

 private:
  struct Input {
    v1::ForkInput message;
    Names levels;
    int first_feature;
  };

  std::vector<Input> inputs_;
  std::vector<Feature> features_;
};

// Each fills in the input from the values of the units at a fork, where NaN or "" is missing. They return
// false if it is of no use: mostly missing, or the same for all.
bool DescribeNumbers(std::span<const double> values, v1::ForkInput& input);
bool DescribeWords(std::span<const std::string> words, v1::ForkInput& input);

}  // namespace tundish::route
