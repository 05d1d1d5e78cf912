// Which rows belong together, and so stay on one side of every split.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/datasets/frame.h"
#include "tundish/property/v1/card.pb.h"

namespace tundish::property {

struct Heats {
  // For each row of the frame.
  std::vector<int> of_row;
  std::string in_words;
};

// By the chosen group column. Without one, rows that share their chemistry or a heat number are one heat, as
// far as that leaves enough heats to split by.
Heats FindHeats(const datasets::Frame& frame, std::span<const v1::ColumnReport> columns);

// For each row, the first row with the same cells in all of `columns`.
std::vector<int> FirstTwins(const datasets::Frame& frame, const std::vector<int>& columns);

}  // namespace tundish::property
