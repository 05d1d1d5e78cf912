#include "services/link_prediction/kgtbrn/settings.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace tundish::link_prediction::kgtbrn {
namespace {

// Up to these sizes, a step can afford to encode every entity.
constexpr int kSmallEntities = 3'000;
constexpr int kSmallFacts = 20'000;
// With fewer facts for each entity, its own embedding says little, and labels and neighbours have to help.
constexpr int kDenseFactsPerEntity = 10;

}  // namespace

std::vector<Settings> CandidateSettings(const LinkData& data) {
  const int facts = data.train.size();
  const bool small = data.seen <= kSmallEntities && facts <= kSmallFacts;
  const bool dense = facts >= kDenseFactsPerEntity * data.seen;

  Settings base{.joint_attention = small && !dense, .batch_queries = std::clamp(facts / 4, 8, 256)};
  if (dense) {
    base.relation_weight = small ? 1 : 0.25;
    base.patience = 10;
  }
  if (!small) {
    base.max_edges = 8;
    base.sampled_entities = data.seen <= kSmallEntities ? 0 : 2'048;
    base.batch_queries = 1'024;
    base.max_epochs = 20;
    base.patience = 2;
  }
  const auto with = [&](bool labels, double n3, double dropout) {
    Settings settings = base;
    settings.labels = labels;
    settings.n3 = n3;
    settings.dropout = dropout;
    return settings;
  };
  if (small && dense) return {with(false, 0.005, 0), with(false, 0.015, 0), with(true, 0.01, 0.5)};
  if (small) return {with(true, 0.02, 0.75), with(true, 0.05, 0.5), with(false, 0.05, 0)};
  if (dense) return {with(false, 0.05, 0)};
  return {with(true, 0.02, 0.75), with(false, 0.05, 0)};
}

std::string Summary(const Settings& settings) {
  return absl::StrCat(settings.labels ? "with" : "without", " labels, N3 ", settings.n3);
}

std::map<std::string, std::string> Describe(const Plan& plan) {
  const Settings& settings = plan.settings;
  return {
      {"width", absl::StrCat(settings.width)},
      {"labels", settings.labels ? "used" : "not used"},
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
