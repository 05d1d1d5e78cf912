// KGTBRN's settings. They follow from the size and density of a graph, and from validation.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "services/link_prediction/shared.h"

namespace tundish::link_prediction::kgtbrn {

// Which branch a query goes through. The middle two are for comparison, and are not stored with a model.
enum class BranchUse { kBySide, kConnectionOnly, kCapsuleOnly, kNone };

struct Settings {
  // Real numbers in an embedding.
  int width = 256;
  // Whether an entity is also the n-grams of its label.
  bool labels = true;
  // With labels, the share of an entity's own embedding that training drops, so that labels learn to stand
  // in.
  double dropout = 0.5;
  // The weights of the N3 penalty and of the loss of predicting relations.
  double n3 = 0.05;
  double relation_weight = 0.05;
  // Whether there is attention, and whether it is trained with the embeddings or after them.
  bool attention = true;
  bool joint_attention = true;
  BranchUse branches = BranchUse::kBySide;
  // Edges that an entity attends to.
  int max_edges = 32;
  // Entities drawn for the softmax of each batch, or 0 for all.
  int sampled_entities = 0;
  int batch_queries = 256;
  // Queries with the same entity and relation that may share one row of the softmax.
  int group_queries = 1;
  // An epoch of the first stage is one pass over the queries, or this many if that is less.
  int max_epoch_queries = 131'072;
  int max_epochs = 60;
  int patience = 5;
};

// The epochs that each stage runs, or after which it was best.
struct Epochs {
  int embeddings = 0;
  int attention = 0;
  int branches = 0;
};

// All that it takes to train a model again without validation.
struct Plan {
  Settings settings;
  Epochs epochs;
};

// Whether a training step can afford to encode every entity.
bool IsSmall(const LinkData& data);
// With few facts for each entity, its own embedding says little, and labels and neighbours have to help.
bool IsSparse(const LinkData& data);

// The settings among which validation chooses.
std::vector<Settings> CandidateSettings(const LinkData& data, bool labels);

// What tells one candidate from another.
std::string Summary(const Settings& settings);

// For the model's card.
std::map<std::string, std::string> Describe(const Plan& plan);

}  // namespace tundish::link_prediction::kgtbrn
