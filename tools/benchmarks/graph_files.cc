#include "tools/benchmarks/graph_files.h"

#include "common/base/files.h"
#include "common/base/status.h"
#include "common/table_readers/read_table.h"
#include "tests/support/paths.h"

namespace tundish::bench {

absl::StatusOr<GraphFile> SimulatedGraph(const std::filesystem::path& folder) {
  constexpr int kTriples = 1'000'000;
  constexpr int kEntities = kTriples / 5;
  constexpr std::array kOtherRelations = {"remedy", "has feature"};
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform;
  const auto name = [](double place) {
    return absl::StrCat("plant condition ", static_cast<int>(place * kEntities));
  };
  GraphFile file{"a million simulated triples", folder / "simulated.tsv"};
  std::string text;
  for (int i = 0; i < kTriples; ++i) {
    const Triple& triple = file.triples.emplace_back(Triple{name(std::pow(uniform(random), 2)),
                                                            i % 10 < 2 ? kOtherRelations[i % 10] : "causes",
                                                            name(uniform(random))});
    absl::StrAppend(&text, absl::StrJoin(triple, "\t"), "\n");
  }
  RETURN_IF_ERROR(WritePrivateFile(file.path, text));
  return file;
}

absl::StatusOr<GraphFile> RealGraph(const std::string& set) {
  GraphFile file{set, test::DataPath("kg") / set / "train.tsv.gz"};
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTableFile(file.path));
  for (int row = 0; row < table.rows(); ++row) {
    file.triples.push_back(
        {std::string(table.Cell(row, 0)), std::string(table.Cell(row, 1)), std::string(table.Cell(row, 2))});
  }
  return file;
}

}  // namespace tundish::bench
