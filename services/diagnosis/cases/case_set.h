// Past cases with the values of one cause column.
#pragma once

#include <random>
#include <vector>

#include "common/learning/splits.h"
#include "common/learning/statistics.h"

namespace tundish::diagnosis {

using learning::Matrix;
using learning::Vector;

struct SignShape {
  // 0 for a reading.
  int states = 0;
  // Signs of one sensor share this, and tend to be missing together. It is the place of one of them.
  int sensor = 0;
  // The standard deviation of a reading's error in the field.
  float noise = 0;
};

struct CaseSet {
  CaseSet Select(const learning::Rows& rows) const;
  int size() const { return x.rows(); }

  // [cases, signs], as in an Observation.
  Matrix x;
  std::vector<SignShape> signs;
  // Below `classes`.
  std::vector<int> labels;
  int classes = 0;
  // Numbered from 0.
  std::vector<int> groups;
};

// The cases as they might come from the field: with the readings' noise, and with a share of the signs hidden
// that is drawn for each case between `least` and `most`. Half of the cases lose whole sensors, the others
// single signs.
Matrix Disturbed(const CaseSet& cases, double least, double most, std::mt19937& random);

}  // namespace tundish::diagnosis
