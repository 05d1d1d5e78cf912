#include "common/links/validation.h"

#include <algorithm>
#include <random>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/links/graph_data.h"
#include "common/links/ranking.h"
#include "common/links/triple_file.h"
#include "common/model_registry/card.h"

namespace tundish::links {
namespace {

// On fewer, the standard error of MRR is about as large as a typical gain over the baseline.
constexpr size_t kFewTriples = 20;

std::string Caution(size_t scored_triples, bool beats_baseline) {
  if (scored_triples < kFewTriples)
    return absl::StrCat("The model was checked on only ", Counted(scored_triples, "fact"),
                        ", so it may be no better than chance.");
  return beats_baseline ? "" : "On held-out facts the model was not clearly better than counting answers.";
}

}  // namespace

absl::StatusOr<TrainingInput> ReadTrainingInput(const snapshot::Snapshot& graph, const Table& valid) {
  TrainingInput input;
  ASSIGN_OR_RETURN(input.data, LinkDataOf(graph));
  if (valid.width() == 0) return input;
  ASSIGN_OR_RETURN(NumberedTriples file, NumberTriples(valid, input.data));
  input.data.valid = std::move(file.triples);
  RETURN_IF_ERROR(CheckValidation(input.data));
  if (!file.skipped.empty()) {
    input.note =
        absl::StrCat("Validation left out ", Counted(file.skipped.size(), "row"), " of ", valid.source(),
                     ", such as row ", file.skipped[0].source_row(), ": ", file.skipped[0].reason(), ".");
  }
  return input;
}

absl::Status CheckValidation(const LinkData& data) {
  const AnswerIndex valid({data.valid});
  if (!std::ranges::all_of(data.train, [&](const Triple& fact) { return valid.Contains(fact); }))
    return absl::OkStatus();
  return InvalidArgument(
      "the validation triples include every fact of the graph, which leaves none to train on");
}

std::vector<Triple> Sample(const std::vector<Triple>& triples, size_t count, uint32_t seed) {
  std::vector<Triple> sample;
  std::ranges::sample(triples, std::back_inserter(sample), count, std::mt19937_64(seed));
  return sample;
}

std::string AddRankScores(std::span<const double> own, std::span<const double> baseline,
                          common::v1::ModelCard& card) {
  model_registry::AddScore(card, "mrr", MeanReciprocalRank(own), MeanReciprocalRank(baseline));
  for (const int places : {1, 3, 10})
    model_registry::AddScore(card, absl::StrCat("hits_at_", places), HitsAt(places, own),
                             HitsAt(places, baseline));
  card.set_baseline("ranking answers by how often they occur with the relation");
  return Caution(own.size() / 2, ClearlyBetter(own, baseline));
}

}  // namespace tundish::links
