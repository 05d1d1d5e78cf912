#include "services/link_prediction/kgtbrn/settings.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace tundish::link_prediction::kgtbrn {
namespace {

constexpr int kSmallEntities = 3'000;
constexpr int kSmallFacts = 20'000;
constexpr int kDenseFactsPerEntity = 10;
// From here on, embeddings are half as wide, to bound the memory.
constexpr int kManyEntities = 60'000;

}  // namespace

bool IsSmall(const LinkData& data) { return data.seen <= kSmallEntities && data.train.size() <= kSmallFacts; }

bool IsSparse(const LinkData& data) {
  return std::ssize(data.train) < int64_t{kDenseFactsPerEntity} * data.seen;
}

std::vector<Settings> CandidateSettings(const LinkData& data, bool labels) {
  const int facts = data.train.size();
  const bool small = IsSmall(data);
  const bool dense = !IsSparse(data);

  Settings base{.joint_attention = small && !dense, .batch_queries = std::clamp(facts / 4, 8, 256)};
  if (dense) {
    base.relation_weight = small ? 1 : 0.25;
    base.patience = 10;
  }
  if (!small) {
    base.max_edges = 8;
    base.sampled_entities = data.seen <= kSmallEntities ? 0 : 2'048;
    base.batch_queries = 1'024;
    base.group_queries = 8;
    base.max_epochs = 40;
    base.patience = 2;
    if (data.seen > kManyEntities) base.width /= 2;
  }
  const auto with = [&](bool reads_labels, double n3, double dropout) {
    Settings settings = base;
    settings.labels = reads_labels;
    settings.n3 = n3;
    settings.dropout = dropout;
    return settings;
  };
  std::vector<Settings> candidates = {with(true, 0.02, 0.75), with(false, 0.05, 0)};
  if (small) candidates.insert(candidates.begin() + 1, with(true, 0.05, 0.5));
  if (dense) candidates = {with(false, 0.05, 0)};
  if (small && dense) candidates = {with(false, 0.005, 0), with(false, 0.015, 0), with(true, 0.01, 0.5)};
  std::erase_if(candidates, [&](const Settings& settings) { return settings.labels && !labels; });
  return candidates;
}

std::string Summary(const Settings& settings) {
  return absl::StrCat(settings.labels ? "with" : "without", " labels, N3 ", settings.n3);
}

std::map<std::string, std::string> Describe(const Plan& plan) {
  const Settings& settings = plan.settings;
  return {
      {"width", absl::StrCat(settings.width)},
      {"label_embeddings", settings.labels ? "used" : "not used"},
      {"dropout", absl::StrCat(settings.dropout)},
      {"n3", absl::StrCat(settings.n3)},
      {"relation_weight", absl::StrCat(settings.relation_weight)},
      {"max_edges", absl::StrCat(settings.max_edges)},
      {"softmax_entities", settings.sampled_entities == 0 ? "all" : absl::StrCat(settings.sampled_entities)},
      {"batch_queries", absl::StrCat(settings.batch_queries)},
      {"embedding_epochs", absl::StrCat(plan.epochs.embeddings)},
      {"attention_epochs",
       settings.joint_attention ? "with the embeddings" : absl::StrCat(plan.epochs.attention)},
      {"branch_epochs", absl::StrCat(plan.epochs.branches)}};
}

}  // namespace tundish::link_prediction::kgtbrn
