#include "services/diagnosis/explanation.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::diagnosis {
namespace {

constexpr size_t kCausesExplained = 5;
// For a cause, and as many against it.
constexpr int kEvidenceShown = 6;
constexpr size_t kChecksShown = 3;
constexpr int kSimilarShown = 3;
constexpr double kLeastWeight = 0.01, kLeastBits = 0.001;

double LogOdds(double probability) {
  probability = std::clamp(probability, 1e-12, 1 - 1e-12);
  return std::log(probability / (1 - probability));
}

void KeepStrongest(google::protobuf::RepeatedPtrField<v1::Evidence>& all) {
  std::ranges::stable_sort(all, std::greater(),
                           [](const v1::Evidence& one) { return std::abs(one.weight()); });
  std::array<int, 2> counts = {};
  const auto dropped = std::ranges::remove_if(
      all, [&](const v1::Evidence& one) { return ++counts[one.weight() > 0] > kEvidenceShown; });
  all.erase(dropped.begin(), dropped.end());
}

// Leaves each sign out in turn.
absl::Status AddEvidence(const Call& call, const DiagnosisModel& model, Observation seen,
                         std::span<const Chance> ranked, v1::Diagnosis& answer) {
  std::vector<int> causes;
  std::ranges::transform(ranked, std::back_inserter(causes), &Chance::cause);
  seen.only = causes;
  for (int sign = 0; sign < seen.signs.size(); ++sign) {
    if (std::isnan(seen.signs[sign])) continue;
    RETURN_IF_ERROR(call.CheckWanted());
    v1::Observed& observed = *answer.add_observed();
    observed.set_sign(model.catalogue.signs(sign).name());
    observed.set_value(model.reader.Describe(sign, seen.signs[sign]));
    const float value = std::exchange(seen.signs[sign], NAN);
    ASSIGN_OR_RETURN(const Belief without, model.reasoner->Infer(seen));
    seen.signs[sign] = value;
    const std::vector<double> before = without.ByCause(model.catalogue.causes_size());
    for (size_t i = 0; i < ranked.size(); ++i) {
      const double weight = LogOdds(ranked[i].probability) - LogOdds(before[ranked[i].cause]);
      if (std::abs(weight) < kLeastWeight) continue;
      v1::Evidence& evidence = *answer.mutable_causes(i)->add_evidence();
      evidence.set_sign(observed.sign());
      evidence.set_value(observed.value());
      evidence.set_weight(weight);
    }
  }
  for (v1::RankedCause& cause : *answer.mutable_causes()) KeepStrongest(*cause.mutable_evidence());
  return absl::OkStatus();
}

}  // namespace

absl::Status Explain(const Call& call, const DiagnosisModel& model, const Observation& seen,
                     const Belief& belief, std::span<const Chance> ranked, v1::Diagnosis& answer) {
  ranked = ranked.first(std::min(ranked.size(), kCausesExplained));
  RETURN_IF_ERROR(AddEvidence(call, model, seen, ranked, answer));
  for (size_t i = 0; i < ranked.size() && model.graph != nullptr; ++i) {
    const Match match = MatchOf(*model.graph, ranked[i].cause, seen);
    v1::RankedCause& cause = *answer.mutable_causes(i);
    for (const int node : match.path) cause.add_path(model.catalogue.signs(node).name());
    cause.set_path_score(match.path_score);
    cause.set_match(match.cosine);
  }
  std::vector<Check> checks = model.reasoner->Checks(seen, belief);
  std::ranges::stable_sort(checks, std::greater(), &Check::bits);
  for (const auto& [sign, bits] : std::span(checks).first(std::min(checks.size(), kChecksShown))) {
    if (bits < kLeastBits) break;
    v1::NextCheck& next = *answer.add_next_checks();
    next.set_sign(model.catalogue.signs(sign).name());
    next.set_point(model.catalogue.signs(sign).point());
    next.set_bits(bits);
  }
  for (v1::SimilarCase& similar : model.past.Nearest(seen.signs, model.catalogue, kSimilarShown))
    *answer.add_similar() = std::move(similar);
  return absl::OkStatus();
}

std::string WhyImpossible(const Call& call, const DiagnosisModel& model, Observation seen) {
  std::vector<std::string> needed;
  for (int sign = 0; sign < seen.signs.size(); ++sign) {
    const float value = std::exchange(seen.signs[sign], NAN);
    if (std::isnan(value) || (!call.abandoned() && !model.reasoner->Infer(seen).ok())) continue;
    seen.signs[sign] = value;
    needed.push_back(
        absl::StrCat(model.catalogue.signs(sign).name(), "=", model.reader.Describe(sign, value)));
  }
  return absl::StrCat("the evidence is impossible in this network: ", ListChoices(needed),
                      needed.size() == 1 ? " cannot occur" : " cannot occur together");
}

}  // namespace tundish::diagnosis
