#pragma once

#include <torch/types.h>

#include <span>
#include <string>
#include <vector>

namespace tundish::link_prediction::kgtbrn {

// The n-grams of some labels, as rows of a table that has one row for each of `buckets`.
class LabelBags {
 public:
  // The buckets that any of the labels has, rising.
  static std::vector<int64_t> BucketsOf(std::span<const std::string> labels);

  LabelBags(std::span<const std::string> labels, std::span<const int64_t> buckets);

  // [labels, width]: the mean of the n-grams of the labels at those positions. An n-gram without a row counts
  // as zero. With `sparse`, the table's gradient holds only the rows that were used.
  torch::Tensor Embed(const torch::Tensor& table, std::span<const int64_t> labels, bool sparse = false) const;

 private:
  struct Bag {
    std::vector<int32_t> rows;
    float weight;
  };

  std::vector<Bag> bags_;
};

}  // namespace tundish::link_prediction::kgtbrn
