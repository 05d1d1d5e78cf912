#include "services/link_prediction/training.h"

#include <random>

#include "common/base/deadline.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "services/link_prediction/blend/cross_fitting.h"
#include "services/link_prediction/validation.h"

namespace tundish::link_prediction {
namespace {

// Validation triples that each epoch is scored on.
constexpr size_t kScoredTriples = 2'000;
constexpr int kJudgeUnits = 32, kJudgeEpochs = 8;
constexpr float kJudgeRate = 0.003;

// A part of the work. It has a share of the time that is left, and the same share of what is left of the
// progress bar.
class Part {
 public:
  explicit Part(const TrainingOptions& options) : options_(options), deadline_(options.deadline) {}

  // The next `share` of this one.
  Part Take(std::string name, double share) {
    Part part(options_);
    part.name_ = std::move(name);
    part.deadline_ = PartWay(deadline_, share);
    part.from_ = from_;
    part.to_ = from_ = std::lerp(from_, to_, share);
    options_.progress(part.from_, part.name_);
    return part;
  }

  absl::Time deadline() const { return deadline_; }
  blend::Progress progress() const {
    return [part = *this](double done) { part.Report(done, part.name_); };
  }
  kgtbrn::Run run() const {
    const auto observe = [part = *this](neural::EpochReport report, double done) {
      const std::string stage = absl::StrCat(part.name_, ": ", report.stage);
      report.stage = stage;
      part.options_.observe(report);
      part.Report(done, absl::StrCat(stage, ", epoch ", report.epoch));
    };
    return {options_.seed, options_.device, deadline_, options_.checkpoints.Under(name_), observe};
  }

 private:
  void Report(double done, std::string_view stage) const {
    options_.progress(std::lerp(from_, to_, std::min(done, 1.0)), stage);
  }

  const TrainingOptions& options_;
  std::string name_;
  absl::Time deadline_;
  double from_ = 0, to_ = 1;
};

std::string CountRelationTypes(const LinkData& data) {
  std::map<std::string_view, int> counts;
  for (const RelationType& type : ClassifyRelations(data)) ++counts[type.name()];
  return absl::StrJoin(counts, "; ", absl::PairFormatter(": "));
}

class Training {
 public:
  Training(LinkData data, bool validation_given, const TrainingOptions& options)
      : options_(options),
        validation_given_(validation_given),
        data_(std::move(data)),
        split_(WithValidationHeldOut(data_)),
        held_out_(data_.train.size() - split_.train.size()) {
    // So that the first of them are a sample.
    std::ranges::shuffle(split_.valid, std::mt19937_64(options.seed));
    model_.method = options.method;
    model_.graph_revision = options.graph_revision;
    model_.members.reads_labels = options.labels;
  }

  absl::StatusOr<TrainedModel> Run() && {
    Part whole(options_);
    const bool small = kgtbrn::IsSmall(split_);
    // The rest is for the second training, and for what follows it.
    Part first = whole.Take("starting", held_out_ == 0 ? 0.92 : small ? 0.85 : 0.55);
    const Validation validation(split_, kScoredTriples, options_.seed);
    if (IsBlend()) {
      const Part part = first.Take("rules", small ? 0.1 : 0.4);
      ASSIGN_OR_RETURN(model_.members.rules, FitRules(split_, part));
    }
    std::vector<kgtbrn::Settings> candidates = kgtbrn::CandidateSettings(split_, options_.labels);
    // Among many entities the branches would take most of each answer's time, and the judge does their work.
    if (IsBlend() && !small) {
      for (kgtbrn::Settings& settings : candidates) settings.branches = kgtbrn::BranchUse::kNone;
    }
    ASSIGN_OR_RETURN(kgtbrn::Trained tuned,
                     kgtbrn::Tune(split_, candidates, std::bind_front(&Validation::Mrr, &validation),
                                  first.Take("tuning", !IsBlend() ? 0.9
                                                       : small    ? 0.3
                                                                  : 0.55)
                                      .run()));
    model_.members.network = std::move(tuned.scorer);
    plan_ = tuned.plan;
    RETURN_IF_ERROR(IsBlend() ? WeighMembers(validation, first) : ScoreNetwork(validation));
    ASSIGN_OR_RETURN(const std::vector<Guess> relations, validation.RelationGuesses(*model_.members.network));
    model_.relation_calibration = Calibration::Fit(relations);
    if (held_out_ > 0) RETURN_IF_ERROR(Refit(whole.Take("final training", 0.85)));
    model_.data = held_out_ > 0 ? data_ : split_;
    RETURN_IF_ERROR(ScoreFacts());
    Describe();
    return TrainedModel{std::make_unique<LinkModel>(std::move(model_)), std::move(card_)};
  }

 private:
  bool IsBlend() const { return options_.method == kBlend; }

  absl::StatusOr<rules::RuleSet> FitRules(const LinkData& data, const Part& part) const {
    return blend::FitRules(data, options_.live_rules.get(), part.run(), part.progress());
  }

  absl::Status Record(const Validation& validation, std::span<const Triple> scored,
                      std::span<const double> ranks, std::span<const Guess> guesses) {
    scored_ = scored.size();
    ASSIGN_OR_RETURN(model_.caution, validation.AddScores(scored, ranks, *model_.members.network, card_));
    model_.calibration = Calibration::Fit(guesses);
    model_.calibration.AddReliability(guesses, details_);
    return absl::OkStatus();
  }

  absl::Status ScoreNetwork(const Validation& validation) {
    ASSIGN_OR_RETURN(const std::vector<double> ranks, validation.Ranks(*model_.members.network));
    ASSIGN_OR_RETURN(const std::vector<Guess> guesses, validation.EntityGuesses(*model_.members.network));
    return Record(validation, validation.triples(), ranks, guesses);
  }

  // Teaches the judge on the validation triples and, in a small graph, on each fold of the facts.
  absl::Status WeighMembers(const Validation& validation, Part& rest) {
    std::optional<blend::Folds> folds;
    if (kgtbrn::IsSmall(split_)) {
      ASSIGN_OR_RETURN(model_.members.path_networks,
                       folds.emplace(split_, options_.seed)
                           .TrainPathNetworks(options_.labels, rest.Take("paths", 0.2).run()));
    }
    const Part trying = rest.Take("trying the members", folds ? 0.1 : 0.6);
    ASSIGN_OR_RETURN(blend::Trials held,
                     blend::HoldTrials(model_.members, split_, trying.deadline(), trying.progress()));
    const size_t validated = held.facts.size();
    if (folds) {
      const Part part = rest.Take("training without each fold", 0.8);
      RETURN_IF_ERROR(folds->AddTrials(model_.members, plan_, options_.live_rules.get(), part.run(),
                                       part.progress(), held));
    }
    ASSIGN_OR_RETURN(
        const rules::TrainedJudge trained,
        rules::TrainJudge(held.trials, {.start = blend::Blend::UntrainedJudge(),
                                        .units = kJudgeUnits,
                                        .epochs = kJudgeEpochs,
                                        .rate = kJudgeRate,
                                        .seed = options_.seed,
                                        .deadline = rest.Take("weighing the members", 1).deadline()}));
    model_.judge = trained.judge;

    std::vector<Guess> guesses;
    for (size_t i = 0; i < held.trials.size(); ++i)
      AddGuesses(trained.scores[i], held.trials[i].answer, guesses);
    RETURN_IF_ERROR(Record(validation, std::span(held.facts).first(validated),
                           std::span(trained.ranks).first(2 * validated), guesses));
    for (size_t i = 0; i < held.trials.size(); ++i) {
      const int row = held.trials[i].answer;
      // An answer that no member named ranks by where the network puts it.
      const double log_share = row < 0 ? kUnnamedLogShare - std::log(held.trials[i].rank)
                                       : trained.scores[i][row] - LogTotal(trained.scores[i]);
      plausibilities_.try_emplace(held.facts[i / 2], 1).first->second *=
          std::sqrt(model_.calibration.Probability(log_share));
    }
    // On the same facts as the card's scores.
    const auto add_member = [&](std::string_view name, std::span<const double> ranks) {
      v1::MemberScore& score = *details_.add_members();
      score.set_name(name);
      score.set_mrr(MeanReciprocalRank(ranks.first(2 * validated)));
    };
    for (const auto& [name, column] : blend::Blend::MemberColumns(model_.members)) {
      std::vector<double> ranks;
      ranks.reserve(held.trials.size());
      for (const rules::Trial& trial : held.trials)
        ranks.push_back(rules::RankOf(trial, trial.features.col(column)));
      add_member(name, ranks);
    }
    add_member(kBlend, trained.ranks);
    (*card_.mutable_settings())["judge_facts"] = absl::StrCat(held.facts.size());
    return absl::OkStatus();
  }

  absl::Status Refit(Part rest) {
    if (IsBlend()) {
      ASSIGN_OR_RETURN(model_.members.rules, FitRules(data_, rest.Take("final rules", 0.5)));
    }
    model_.members.network.reset();
    ASSIGN_OR_RETURN(kgtbrn::Trained trained,
                     kgtbrn::Fit(data_, plan_, rest.Take("final training", 1).run()));
    model_.members.network = std::move(trained.scorer);
    plan_ = trained.plan;
    return absl::OkStatus();
  }

  // Each fact as it was judged when held out, if all were; or else by the network.
  absl::Status ScoreFacts() {
    const LinkData& data = model_.data;
    const auto in_split = [&](int32_t entity) { return *split_.entities.Find(data.entities[entity]); };
    for (const Triple& fact : data.train) {
      const auto found = plausibilities_.find({in_split(fact.head), fact.relation, in_split(fact.tail)});
      if (found == plausibilities_.end()) break;
      model_.plausibilities.push_back(found->second);
    }
    model_.facts_were_held_out = model_.plausibilities.size() == data.train.size();
    if (model_.facts_were_held_out) return absl::OkStatus();
    ASSIGN_OR_RETURN(model_.plausibilities, model_.members.network->Shares(data.train));
    return absl::OkStatus();
  }

  void Describe() {
    card_.set_data(absl::StrCat(Counted(data_.train.size(), "fact"), ", ",
                                Counted(data_.seen, "entity", "entities"), ", ",
                                Counted(data_.relations.size(), "relation"), "; scored on ",
                                Counted(scored_, validation_given_ ? "validation triple" : "held-out fact")));
    card_.add_notes("The settings were chosen on the triples that are scored, so the scores are no test.");
    if (held_out_ > 0) {
      card_.add_notes(
          absl::StrCat("The scores are those of a first training without ", held_out_,
                       " of the facts. This version was then trained on all, with the same settings."));
    }
    if (!model_.caution.empty()) card_.add_notes(model_.caution);
    card_.set_method(model_.method);
    card_.set_graph_revision(options_.graph_revision);
    card_.set_seed(options_.seed);
    card_.set_device(options_.device);
    auto& settings = *card_.mutable_settings();
    for (const auto& [name, value] : kgtbrn::Describe(plan_)) settings[name] = value;
    settings["labels"] = model_.ReadsLabels() ? "used" : "not used";
    settings["relation_types"] = CountRelationTypes(model_.data);
    card_.mutable_details()->PackFrom(details_);
  }

  static constexpr double kUnnamedLogShare = -8;

  const TrainingOptions& options_;
  const bool validation_given_;
  const LinkData data_;
  // Without the facts that are validation triples.
  LinkData split_;
  const size_t held_out_;

  LinkModel model_;
  kgtbrn::Plan plan_;
  // Of held-out facts, in the split's numbers.
  absl::flat_hash_map<Triple, float> plausibilities_;
  size_t scored_ = 0;
  common::v1::ModelCard card_;
  v1::LinkModelCard details_;
};

}  // namespace

absl::StatusOr<TrainedModel> TrainLinkModel(LinkData data, const TrainingOptions& options) {
  const absl::Time start = absl::Now();
  const bool given = !data.valid.empty();
  if (!given)
    data.valid = Sample(data.train, std::clamp<size_t>(data.train.size() / 10, 1, blend::kMostTrialFacts),
                        options.seed);
  RETURN_IF_ERROR(CheckValidation(data));
  ASSIGN_OR_RETURN(TrainedModel trained, Training(std::move(data), given, options).Run());
  trained.card.set_training_seconds(absl::ToDoubleSeconds(absl::Now() - start));
  return trained;
}

}  // namespace tundish::link_prediction
