#include "services/diagnosis/unit_causes/cause_ranker.h"

#include <absl/strings/str_format.h>

#include <numeric>
#include <set>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/cause_chains.h"
#include "common/snapshot/name_search.h"
#include "common/table/table.h"

namespace tundish::diagnosis {
namespace {

using snapshot::EntityId;

constexpr size_t kMostReadings = 200, kLeastMeasured = 10;
constexpr int kMostEvidence = 8, kMostRemedies = 5;
// In standard deviations. Beyond it a reading is as likely a broken sensor.
constexpr double kFarthest = 4;
// Learnt evidence whose factor is nearer to 1 than this, as a logarithm, is not shown.
constexpr double kLeastShown = 0.2;

std::string FindingOf(const LimitSign& sign, double value) {
  const auto limit = [&](double number) {
    return absl::StrCat(NumberText(number), sign.unit.empty() ? "" : " ", sign.unit);
  };
  if (sign.above && value > *sign.above) return "above the limit of " + limit(*sign.above);
  if (sign.below && value < *sign.below) return "below the limit of " + limit(*sign.below);
  if (sign.above && sign.below)
    return absl::StrCat("between ", NumberText(*sign.below), " and ", limit(*sign.above));
  return sign.above ? "not above " + limit(*sign.above) : "not below " + limit(*sign.below);
}

}  // namespace

absl::StatusOr<EntityId> ResolveCause(const snapshot::Snapshot& graph, EntityId defect,
                                      std::string_view words) {
  const absl::StatusOr<EntityId> meant = snapshot::Resolve(graph, words);
  std::vector<std::string> choices;
  for (const snapshot::Support& cause : snapshot::DirectCauses(graph, defect)) {
    if (meant.ok() && cause.entity == *meant) return cause.entity;
    choices.emplace_back(graph.DisplayName(cause.entity));
  }
  return InvalidArgument(Quoted(words), " is no direct cause of ", Quoted(graph.DisplayName(defect)),
                         "; add that fact to the graph first",
                         choices.empty() ? "" : ", or choose from: ", ListChoices(choices));
}

CauseRanker::CauseRanker(snapshot::SnapshotPtr graph, EntityId defect,
                         std::span<const v1::DefectCase> confirmed)
    : graph_(std::move(graph)), defect_(defect), explanations_(Explanations::Of(*graph_, defect)) {
  const std::vector<Candidate>& candidates = explanations_.causes;
  std::vector<Readings> cases;
  std::vector<int> causes;
  absl::flat_hash_map<std::string_view, size_t> places;
  for (const v1::DefectCase& one : confirmed) {
    const auto [place, is_new] = places.try_emplace(one.cause());
    if (is_new) {
      // A cause that was merged into another is found by its alias.
      const EntityId entity = snapshot::Resolve(*graph_, one.cause()).value_or(defect);
      place->second = std::ranges::find(candidates, entity, &Candidate::entity) - candidates.begin();
    }
    if (place->second == candidates.size()) continue;
    causes.push_back(place->second);
    cases.push_back(ReadingsOf(one.values()));
  }
  cases_ = cases.size();
  scales_ = ScalesOf(cases);
  Eigen::VectorXd priors(candidates.size());
  std::ranges::transform(candidates, priors.begin(), &Candidate::prior);
  Eigen::MatrixXd evidence(cases.size(), candidates.size()), readings(cases.size(), scales_.size());
  for (size_t i = 0; i < cases.size(); ++i) {
    evidence.row(i) = Evidence(SignValues(cases[i]));
    readings.row(i) = Standardised(cases[i]);
  }
  sharpening_ = Sharpening::Fit(priors, evidence, readings, causes);
}

CauseRanker::Readings CauseRanker::ReadingsOf(const common::v1::Record& values) {
  Readings readings;
  for (const auto& [name, value] : values.numbers()) {
    if (!std::isfinite(value)) continue;
    // A map has no order, so between two spellings the names decide.
    Measured& known = readings.try_emplace(Squeezed(name), Measured{name, value}).first->second;
    if (name < known.name) known = {name, value};
  }
  return readings;
}

std::vector<CauseRanker::Scale> CauseRanker::ScalesOf(std::span<const Readings> cases) {
  absl::flat_hash_map<std::string_view, std::vector<double>> by_key;
  for (const Readings& readings : cases) {
    for (const auto& [key, measured] : readings) by_key[key].push_back(measured.value);
  }
  std::vector<std::pair<int, std::string_view>> commonest;
  commonest.reserve(by_key.size());
  for (const auto& [key, values] : by_key) commonest.emplace_back(-static_cast<int>(values.size()), key);
  std::ranges::sort(commonest);
  std::vector<Scale> scales;
  for (const auto& [count, key] : commonest) {
    std::vector<double>& values = by_key[key];
    if (values.size() < kLeastMeasured || scales.size() == kMostReadings) break;
    // A sensor's 9999 must not set the scale.
    std::ranges::sort(values);
    const size_t tail = 1 + values.size() / 100;
    const Eigen::ArrayXd kept = Eigen::Map<Eigen::ArrayXd>(values.data(), values.size())
                                    .max(values[tail])
                                    .min(values[values.size() - 1 - tail]);
    const double deviation = std::sqrt((kept - kept.mean()).square().mean());
    if (kept.minCoeff() < kept.maxCoeff() && std::isnormal(deviation))
      scales.push_back({std::string(key), kept.mean(), deviation});
  }
  return scales;
}

const CauseRanker::Measured* CauseRanker::Find(const Readings& readings, const LimitSign& sign) {
  for (const std::string& key : sign.keys) {
    if (const auto found = readings.find(key); found != readings.end()) return &found->second;
  }
  return nullptr;
}

std::vector<double> CauseRanker::SignValues(const Readings& readings) const {
  std::vector<double> values;
  for (const LimitSign& sign : explanations_.signs) {
    const Measured* const measured = Find(readings, sign);
    values.push_back(measured == nullptr ? NAN : measured->value);
  }
  return values;
}

Eigen::VectorXd CauseRanker::Evidence(std::span<const double> sign_values) const {
  Eigen::VectorXd evidence(explanations_.causes.size());
  std::ranges::transform(explanations_.causes, evidence.begin(), [&](const Candidate& cause) {
    return std::log(explanations_.Likelihood(cause, sign_values));
  });
  return evidence;
}

Eigen::VectorXd CauseRanker::Standardised(const Readings& readings) const {
  Eigen::VectorXd standardised(scales_.size());
  std::ranges::transform(scales_, standardised.begin(), [&](const Scale& scale) {
    const auto found = readings.find(scale.key);
    return found == readings.end()
               ? 0
               : std::clamp((found->second.value - scale.mean) / scale.deviation, -kFarthest, kFarthest);
  });
  return standardised;
}

void CauseRanker::AddSigns(const Candidate& cause, const Readings& readings, std::vector<double> sign_values,
                           v1::UnitCause& out) const {
  std::set<int> own;
  for (const Explanation& explanation : cause.explanations) {
    for (const Explanation::Link& link : explanation.links) own.insert(link.sign);
  }
  const double with_all = explanations_.Likelihood(cause, sign_values);
  for (const int index : own) {
    const LimitSign& sign = explanations_.signs[index];
    const Measured* const measured = Find(readings, sign);
    if (measured == nullptr) {
      if (std::ranges::count(out.not_measured(), sign.reading) == 0) out.add_not_measured(sign.reading);
      continue;
    }
    v1::ReadingEvidence& evidence = *out.add_evidence();
    evidence.set_reading(measured->name);
    evidence.set_value(measured->value);
    evidence.set_sign(sign.name);
    evidence.set_finding(FindingOf(sign, measured->value));
    sign_values[index] = NAN;
    evidence.set_factor(std::pow(with_all / explanations_.Likelihood(cause, sign_values), sharpening_.trust));
    sign_values[index] = measured->value;
  }
}

void CauseRanker::AddLearnt(int cause, const Readings& readings, const Eigen::VectorXd& standardised,
                            v1::UnitCause& out) const {
  for (int r = 0; r < standardised.size(); ++r) {
    const double log_factor = sharpening_.weights(cause, r) * standardised[r];
    if (log_factor == 0) continue;
    const Measured& measured = readings.at(scales_[r].key);
    const auto shown =
        std::ranges::find(*out.mutable_evidence(), measured.name, &v1::ReadingEvidence::reading);
    if (shown != out.mutable_evidence()->end()) {
      shown->set_factor(shown->factor() * std::exp(log_factor));
    } else if (std::abs(log_factor) >= kLeastShown) {
      v1::ReadingEvidence& evidence = *out.add_evidence();
      evidence.set_reading(measured.name);
      evidence.set_value(measured.value);
      evidence.set_finding(absl::StrFormat("%s the confirmed cases' mean of %.4g",
                                           standardised[r] > 0 ? "above" : "below", scales_[r].mean));
      evidence.set_factor(std::exp(log_factor));
    }
  }
}

void CauseRanker::AddChain(const Candidate& cause, std::span<const double> sign_values,
                           v1::UnitCause& out) const {
  const Explanation* best = &cause.explanations.front();
  const double alone = explanations_.Likelihood(*best, sign_values);
  double best_mass = 0;
  for (const Explanation& explanation : cause.explanations) {
    const double likelihood = explanations_.Likelihood(explanation, sign_values);
    if (likelihood <= alone || explanation.share * likelihood <= best_mass) continue;
    best = &explanation;
    best_mass = explanation.share * likelihood;
  }
  for (const EntityId reason : best->behind) out.add_behind(graph_->DisplayName(reason));
  std::vector<EntityId> problems(best->behind.rbegin(), best->behind.rend());
  problems.push_back(cause.entity);
  for (const EntityId problem : problems) {
    for (const snapshot::Support& remedy : snapshot::Remedies(*graph_, problem)) {
      const std::string_view name = graph_->DisplayName(remedy.entity);
      if (out.remedies_size() < kMostRemedies && std::ranges::count(out.remedies(), name) == 0)
        out.add_remedies(name);
    }
  }
}

absl::Status CauseRanker::Rank(const common::v1::Record& values, int most, v1::CauseRanking& ranking) const {
  ranking.set_defect(graph_->Name(defect_));
  if (explanations_.causes.empty())
    return FailedPrecondition("the graph records no cause of ", Quoted(graph_->DisplayName(defect_)));
  for (const auto& [name, value] : values.numbers()) {
    if (std::isinf(value)) return InvalidArgument("the reading ", Quoted(name), " is infinite");
  }
  const Readings readings = ReadingsOf(values);
  const std::vector<double> sign_values = SignValues(readings);
  const Eigen::VectorXd standardised = Standardised(readings);
  const Eigen::VectorXd probabilities = sharpening_.Probabilities(Evidence(sign_values), standardised);
  ranking.set_signs_read(std::ranges::count_if(sign_values, [](double value) { return !std::isnan(value); }));
  ranking.set_confirmed_cases(cases_);
  ranking.mutable_notes()->Assign(explanations_.notes.begin(), explanations_.notes.end());
  for (const auto& [name, text] : values.texts()) {
    const auto is_its = [key = Squeezed(name)](const LimitSign& sign) {
      return std::ranges::count(sign.keys, key) > 0;
    };
    if (!text.empty() && std::ranges::any_of(explanations_.signs, is_its))
      ranking.add_notes(
          absl::StrCat(Quoted(name), " is given as the word ", Quoted(text), ", and counts as not measured"));
  }
  std::vector<int> order(probabilities.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int c) { return probabilities[c]; });
  for (const int c : std::span(order).first(std::min<size_t>(most, order.size()))) {
    const Candidate& cause = explanations_.causes[c];
    v1::UnitCause& out = *ranking.add_causes();
    out.set_name(graph_->Name(cause.entity));
    if (graph_->DisplayName(cause.entity) != out.name()) out.set_label(graph_->DisplayName(cause.entity));
    out.set_probability(probabilities[c]);
    out.set_prior(sharpening_.priors[c]);
    AddSigns(cause, readings, sign_values, out);
    AddLearnt(c, readings, standardised, out);
    auto& evidence = *out.mutable_evidence();
    std::ranges::stable_sort(evidence, std::greater(),
                             [](const auto& one) { return std::abs(std::log(one.factor())); });
    while (evidence.size() > kMostEvidence) evidence.RemoveLast();
    AddChain(cause, sign_values, out);
  }
  return absl::OkStatus();
}

}  // namespace tundish::diagnosis
