// KGTBRN's settings. They follow from the size and density of a graph, and from validation.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "services/link_prediction/shared.h"

namespace tundish::link_prediction::kgtbrn {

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
  // Whether attention is trained with the embeddings, or after them.
  bool joint_attention = true;
  // Edges that an entity attends to.
  int max_edges = 32;
  // Entities drawn for the softmax of each batch, or 0 for all.
  int sampled_entities = 0;
  int batch_queries = 256;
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

// The settings among which validation chooses.
std::vector<Settings> CandidateSettings(const LinkData& data);

// What tells one candidate from another.
std::string Summary(const Settings& settings);

// For the model's card.
std::map<std::string, std::string> Describe(const Plan& plan);

}  // namespace tundish::link_prediction::kgtbrn
