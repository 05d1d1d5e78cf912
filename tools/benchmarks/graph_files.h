#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace tundish::bench {

using Triple = std::array<std::string, 3>;

// A file of triples without a header, and what it holds.
struct GraphFile {
  std::string title;
  std::filesystem::path path;
  std::vector<Triple> triples;
};

// Simulated: facts in random order, five for each entity. Four in five are `causes`, and their heads are
// skewed, as a few causes are common in a plant.
absl::StatusOr<GraphFile> SimulatedGraph(const std::filesystem::path& folder);

// The training triples of a set in the data folder's kg/.
absl::StatusOr<GraphFile> RealGraph(const std::string& set);

}  // namespace tundish::bench
