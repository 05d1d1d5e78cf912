// Cleaned coils, as the method takes them.
#pragma once

#include <string>
#include <vector>

#include "common/learning/matrix.h"

namespace tundish::property {

using learning::Matrix;

enum class InputKind { kElement, kProcess, kCategory, kMetallurgy };

struct Input {
  std::string name;
  InputKind kind;
  // An element's symbol; "coiling temperature" (°C) or "thickness"; "A1", "A3", "DF" or "VF"; or "".
  std::string meaning;
  // Of an element: what turns its values into mass %.
  double to_mass_pct = 1;
  // Of a category: its values are codes below this, the commonest first. A word that is not known is NaN.
  int levels = 0;
};

struct TrainingSet {
  // In the file's order, which for process values is taken as the order of the process. None is constant.
  std::vector<Input> inputs;
  // [rows, inputs]
  Matrix x;
  std::vector<std::string> targets;
  // [rows, targets]. Each row has at least one; values need not be positive.
  Matrix y;
  // For each row, from 0 up. The rows of a group stay on one side of every split.
  std::vector<int> groups;
  // For each row, a position in `grade_names`, or -1.
  std::vector<int> grades;
  std::vector<std::string> grade_names;
};

// The least that each target has.
inline constexpr int kMinTrainingRows = 30;
inline constexpr int kMinTrainingGroups = 10;

}  // namespace tundish::property
