// What the benchmarks of link models share.
#pragma once

#include "common/links/link_data.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/graph_files.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::bench {

// `part` is "train", "valid" or "test".
std::string LinkFile(std::string_view set, std::string_view part);
absl::StatusOr<std::vector<Triple>> ReadLinkFile(std::string_view set, std::string_view part);
absl::Status WriteTriples(const std::filesystem::path& file, std::span<const Triple> triples);

struct LinkScores {
  link_prediction::v1::Evaluation evaluation;
  double training_seconds = 0;

  double mrr() const { return evaluation.rows(0).mrr(); }
};

// Imports, trains and evaluates through the command line. `files` are those of the three parts.
absl::StatusOr<LinkScores> TrainAndEvaluate(const test::Stack& stack, const std::string& graph,
                                            const std::array<std::string, 3>& files,
                                            const std::vector<std::string>& flags = {});
absl::StatusOr<LinkScores> TrainAndEvaluateSet(const test::Stack& stack, const std::string& set,
                                               const std::vector<std::string>& flags = {});

// The test MRR of one of the models in peers/link_networks.py.
absl::StatusOr<double> PeerMrr(const std::string& set, const std::string& model, int seconds, int threads);

}  // namespace tundish::bench
