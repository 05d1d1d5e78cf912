#include "tools/benchmarks/link_sets.h"

#include <google/protobuf/util/json_util.h>

#include "common/base/status.h"
#include "common/table_readers/read_table.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {

std::string LinkFile(std::string_view set, std::string_view part) {
  return test::DataPath(absl::StrCat("kg/", set, "/", part, ".tsv.gz"));
}

absl::StatusOr<std::vector<Triple>> ReadLinkFile(std::string_view set, std::string_view part) {
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTableFile(LinkFile(set, part)));
  std::vector<Triple> triples(table.rows());
  for (int row = 0; row < table.rows(); ++row) {
    for (int column = 0; column < 3; ++column) triples[row][column] = table.Cell(row, column);
  }
  return triples;
}

absl::Status WriteTriples(const std::filesystem::path& file, std::span<const Triple> triples) {
  std::string text = "head\trelation\ttail\n";
  for (const Triple& triple : triples) absl::StrAppend(&text, absl::StrJoin(triple, "\t"), "\n");
  return WritePrivateFile(file, text);
}

absl::StatusOr<LinkScores> TrainAndEvaluate(const test::Stack& stack, const std::string& graph,
                                            const std::array<std::string, 3>& files,
                                            const std::vector<std::string>& flags) {
  RETURN_IF_ERROR(stack.Run({"graph", "import", graph, files[0]}).status());
  std::vector<std::string> train = {"links", "train", graph, "--valid", files[1]};
  train.insert(train.end(), flags.begin(), flags.end());
  LinkScores scores;
  ASSIGN_OR_RETURN(scores.training_seconds, Seconds([&] { return stack.Run(train).status(); }));
  ASSIGN_OR_RETURN(const std::string json,
                   stack.Run({"--format", "json", "links", "evaluate", graph, files[2]}));
  RETURN_IF_ERROR(google::protobuf::util::JsonStringToMessage(json, &scores.evaluation));
  return scores;
}

absl::StatusOr<LinkScores> TrainAndEvaluateSet(const test::Stack& stack, const std::string& set,
                                               const std::vector<std::string>& flags) {
  return TrainAndEvaluate(stack, set, {LinkFile(set, "train"), LinkFile(set, "valid"), LinkFile(set, "test")},
                          flags);
}

absl::StatusOr<double> PeerMrr(const std::string& set, const std::string& model, int seconds, int threads) {
  ASSIGN_OR_RETURN(
      const test::Ran peer,
      test::RunProgram({test::SourcePath("tools/benchmarks/peers/run"),
                        test::SourcePath("tools/benchmarks/peers/links.py"), test::DataPath("kg/" + set),
                        model, absl::StrCat(seconds), absl::StrCat(threads)}));
  if (double mrr = 0; absl::SimpleAtod(peer.output, &mrr)) return mrr;
  return absl::InternalError(absl::StrCat("the Python peer failed: ", peer.errors));
}

}  // namespace tundish::bench
