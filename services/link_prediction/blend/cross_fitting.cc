#include "services/link_prediction/blend/cross_fitting.h"

#include <random>

#include "common/base/deadline.h"
#include "common/base/status.h"
#include "common/rules/mining/round.h"

namespace tundish::link_prediction::blend {
namespace {

// The more folds, the more is each one's graph like the whole. Past some thousand facts that matters little.
constexpr size_t kManyFolds = 8, kFewFolds = 4, kFactsForFewFolds = 4'000;
// A path network has parameters for each pair of relations, and learns nothing from a few facts.
constexpr int kMostPathRelations = 50, kLeastPathFacts = 200;
constexpr size_t kFactsAtOnce = 128;
constexpr absl::Duration kWorthACheckpoint = absl::Seconds(5);

}  // namespace

absl::StatusOr<rules::RuleSet> FitRules(const LinkData& data, const rules::RuleModel* live,
                                        const kgtbrn::Run& run, const Progress& progress) {
  constexpr std::string_view kName = "rules";
  ASSIGN_OR_RETURN(const std::string saved, run.checkpoints.load(kName));
  if (auto set = rules::RuleSet::Load(saved, data.entities.size(), data.relations.size()); set.ok())
    return set;
  const absl::Time start = absl::Now();
  const rules::FactIndex facts(data.train, data.entities.size(), data.relations.size());
  const rules::RuleSet offered = live == nullptr ? rules::RuleSet() : live->For(data);
  ASSIGN_OR_RETURN(rules::RuleSet set, rules::FitRules(facts, live == nullptr ? nullptr : &offered, run.seed,
                                                       run.deadline, progress));
  if (absl::Now() - start > kWorthACheckpoint) RETURN_IF_ERROR(run.checkpoints.save(kName, set.Save()));
  return set;
}

absl::StatusOr<Trials> HoldTrials(const Members& members, const LinkData& data, absl::Time deadline,
                                  const Progress& progress) {
  ASSIGN_OR_RETURN(const auto blend, Blend::Make(members, std::nullopt, Context::Of(data)));
  const AnswerIndex known({data.train, data.valid});
  Trials held;
  const size_t count = std::min(data.valid.size(), kMostTrialFacts);
  while (held.facts.size() < count && (held.facts.empty() || absl::Now() < deadline)) {
    const auto facts =
        std::span(data.valid).subspan(held.facts.size(), std::min(kFactsAtOnce, count - held.facts.size()));
    const std::vector<Query> queries = links::BothEnds(facts);
    RETURN_IF_ERROR(blend->Consider(
        queries, [&](size_t i, const Blend::Shortlist& list, std::span<float> scores) -> absl::Status {
          ASSIGN_OR_RETURN(held.trials.emplace_back(),
                           rules::TrialOf(list, scores, facts[i / 2].Answer(queries[i].wants_head),
                                          known.AnswersTo(queries[i])));
          return absl::OkStatus();
        }));
    held.facts.insert(held.facts.end(), facts.begin(), facts.end());
    progress(1.0 * held.facts.size() / count);
  }
  return held;
}

Folds::Folds(const LinkData& data, uint64_t seed) : data_(data) {
  std::vector<Triple> facts = data.train;
  if (facts.size() < kManyFolds) return;
  std::ranges::shuffle(facts, std::mt19937_64(seed));
  folds_.resize(facts.size() < kFactsForFewFolds ? kManyFolds : kFewFolds);
  for (size_t i = 0; i < facts.size(); ++i) folds_[i % folds_.size()].push_back(facts[i]);
}

absl::StatusOr<std::vector<PathNetwork>> Folds::TrainPathNetworks(bool reads_labels,
                                                                  const kgtbrn::Run& run) const {
  std::vector<PathNetwork> networks;
  if (!kgtbrn::IsSparse(data_) || data_.relations.size() > kMostPathRelations ||
      data_.train.size() < kLeastPathFacts)
    return networks;
  const rules::FactIndex facts(data_.train, data_.seen, data_.relations.size());
  const LabelIndex labels(std::span(data_.labels).first(data_.seen), data_.seen);
  for (const int half : {0, 1}) {
    std::vector<Triple> taught;
    for (size_t fold = 1 - half; fold < folds_.size(); fold += 2)
      taught.insert(taught.end(), folds_[fold].begin(), folds_[fold].end());
    const auto observe = [&](const neural::EpochReport& report, double done) {
      if (run.observe) run.observe(report, (half + done) / 2);
    };
    ASSIGN_OR_RETURN(PathNetwork network,
                     PathNetwork::Train(facts, reads_labels ? &labels : nullptr, taught,
                                        {run.seed + half, run.device, PartWay(run.deadline, 1.0 / (2 - half)),
                                         run.checkpoints.Under(absl::StrCat("half ", half)), observe}));
    networks.push_back(std::move(network));
  }
  return networks;
}

absl::Status Folds::AddTrials(const Members& whole, const kgtbrn::Plan& plan, const rules::RuleModel* live,
                              const kgtbrn::Run& run, const Progress& progress, Trials& all) const {
  const auto quiet = [](double) {};
  // The branches take most of a small network's time, and change its scores too little to matter to the
  // judge.
  kgtbrn::Plan quick = plan;
  quick.epochs.branches = 0;
  absl::Duration took;
  for (size_t fold = 0; fold < folds_.size() && absl::Now() + took < run.deadline; ++fold) {
    const absl::Time start = absl::Now();
    LinkData part = data_;
    part.valid = folds_[fold];
    part = WithValidationHeldOut(part);
    const kgtbrn::Run own = {run.seed + fold, run.device, run.deadline,
                             run.checkpoints.Under(absl::StrCat("fold ", fold))};
    Members members{.reads_labels = whole.reads_labels};
    ASSIGN_OR_RETURN(kgtbrn::Trained trained, kgtbrn::Fit(part, quick, own));
    members.network = std::move(trained.scorer);
    ASSIGN_OR_RETURN(members.rules, FitRules(part, live, own, quiet));
    // Members that were cut short would teach the judge to distrust them.
    if (absl::Now() > run.deadline) break;
    if (!whole.path_networks.empty()) members.path_networks = {whole.path_networks[fold % 2]};
    ASSIGN_OR_RETURN(Trials held, HoldTrials(members, part, run.deadline, quiet));
    all.facts.insert(all.facts.end(), folds_[fold].begin(), folds_[fold].begin() + held.facts.size());
    std::ranges::move(held.trials, std::back_inserter(all.trials));
    progress((fold + 1.0) / folds_.size());
    took = absl::Now() - start;
  }
  return absl::OkStatus();
}

}  // namespace tundish::link_prediction::blend
