// Diagnosis from past cases with signs hidden, beside the best reference model of each cell.
#include "common/base/status.h"
#include "tests/services/diagnosis/reference_cases.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {
namespace {

absl::Status Accuracy() {
  for (const test::ReferenceCases& set : test::AllReferenceCases()) {
    ASSIGN_OR_RETURN(const datasets::Frame frame, test::ReadReferenceCases(set));
    test::HiddenTallies tallies;
    for (int fold = 0; fold < 5; ++fold) RETURN_IF_ERROR(test::ScoreFold(set, frame, fold, tallies));
    for (size_t share = 0; share < tallies.size(); ++share) {
      const diagnosis::v1::HiddenSignScores scores = tallies[share].Scores(diagnosis::kHiddenShares[share]);
      const std::string cell = absl::StrCat(set.name, ", ", 100 * scores.hidden(), " % hidden: ");
      Report({.what = cell + "top-1",
              .unit = "%",
              .tundish = 100 * scores.top_1(),
              .peer_name = "best reference",
              .peer = set.top_1_percent[share],
              .higher_is_better = true,
              .bound = set.top_1_percent[share] - 1});
      Report({.what = cell + "log-loss",
              .tundish = scores.log_loss(),
              .peer_name = "best reference",
              .peer = set.log_loss[share],
              .bound = set.log_loss[share] + 0.03});
    }
  }
  return absl::OkStatus();
}

const bool registered = Register("diagnosis-accuracy", Accuracy);

}  // namespace
}  // namespace tundish::bench
