#include "services/link_prediction/kgtbrn/label_embedding.h"

#include <bitset>

#include "services/link_prediction/kgtbrn/label_grams.h"
#include "services/link_prediction/kgtbrn/neighbourhoods.h"
#include "services/link_prediction/kgtbrn/tensors.h"

namespace tundish::link_prediction::kgtbrn {

std::vector<int64_t> LabelBags::BucketsOf(std::span<const std::string> labels) {
  std::bitset<kGramBuckets> used;
  for (const std::string& label : labels) {
    for (const int32_t bucket : GramBuckets(label)) used.set(bucket);
  }
  std::vector<int64_t> buckets;
  for (int bucket = 0; bucket < kGramBuckets; ++bucket) {
    if (used[bucket]) buckets.push_back(bucket);
  }
  return buckets;
}

LabelBags::LabelBags(std::span<const std::string> labels, std::span<const int64_t> buckets)
    : bags_(labels.size()) {
  if (buckets.empty()) return;
  for (size_t i = 0; i < labels.size(); ++i) {
    const std::vector<int32_t> own = GramBuckets(labels[i]);
    bags_[i].weight = 1.0F / std::max<size_t>(own.size(), 1);
    for (const int32_t bucket : own) {
      const auto found = std::ranges::lower_bound(buckets, bucket);
      if (found != buckets.end() && *found == bucket) bags_[i].rows.push_back(found - buckets.begin());
    }
  }
}

torch::Tensor LabelBags::Embed(const torch::Tensor& table, std::span<const int64_t> labels,
                               bool sparse) const {
  // A sparse gradient has a row for each use of a row, so for one the used rows are gathered first, once
  // each.
  Positions used(sparse ? table.size(0) : 0);
  std::vector<int64_t> rows;
  std::vector<int64_t> starts;
  std::vector<float> weights;
  for (const int64_t label : labels) {
    starts.push_back(rows.size());
    weights.push_back(bags_[label].weight);
    for (const int32_t row : bags_[label].rows) rows.push_back(sparse ? used.Add(row) : row);
  }
  const torch::Device device = table.device();
  if (rows.empty()) return torch::zeros({std::ssize(labels), table.size(1)}, device);
  const torch::Tensor source =
      sparse ? torch::embedding(table, Indices(used.ids(), device), -1, false, true) : table;
  const torch::Tensor sums =
      std::get<0>(torch::embedding_bag(source, Indices(rows, device), Indices(starts, device)));
  return sums * torch::tensor(weights).to(device).unsqueeze(1);
}

}  // namespace tundish::link_prediction::kgtbrn
