#include "services/link_prediction/training.h"

#include <absl/strings/str_format.h>
#include <absl/time/clock.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/link_prediction/kgtbrn/kgtbrn.h"
#include "services/link_prediction/shared.h"

namespace tundish::link_prediction {
namespace {

constexpr size_t kMaxScoredTriples = 2'000;
// The part of the progress bar that tuning takes when a second training follows.
constexpr double kTuningShare = 0.75;

// The only place where the validation triples are read.
class Validation {
 public:
  Validation(const LinkData& split, uint32_t seed)
      : split_(split),
        scored_(Sample(split.valid, kMaxScoredTriples, seed)),
        known_({split.train, split.valid}) {}

  size_t size() const { return scored_.size(); }

  absl::StatusOr<double> Mrr(const LearnedScorer& model) const {
    ASSIGN_OR_RETURN(const auto scorer, model.WithUnseen(split_.unseen_labels()));
    ASSIGN_OR_RETURN(const std::vector<double> ranks, RankEntities(*scorer, scored_, known_));
    return MeanReciprocalRank(ranks);
  }

  // Returns the caution that the scores call for, or "".
  absl::StatusOr<std::string> AddScores(const LearnedScorer& model, common::v1::ModelCard& card) const {
    ASSIGN_OR_RETURN(const auto scorer, model.WithUnseen(split_.unseen_labels()));
    const FrequencyScorer counting(split_);
    ASSIGN_OR_RETURN(const auto own, RankEntities(*scorer, scored_, known_));
    ASSIGN_OR_RETURN(const auto baseline, RankEntities(counting, scored_, known_));
    ASSIGN_OR_RETURN(const auto own_relations, RankRelations(*scorer, scored_, known_));
    ASSIGN_OR_RETURN(const auto baseline_relations, RankRelations(counting, scored_, known_));
    std::string caution = links::AddRankScores(own, baseline, card);
    common::v1::Score& relations = *card.add_scores();
    relations.set_name("relation_mrr");
    relations.set_value(MeanReciprocalRank(own_relations));
    relations.set_baseline(MeanReciprocalRank(baseline_relations));
    return caution;
  }

 private:
  const LinkData& split_;
  const std::vector<Triple> scored_;
  const AnswerIndex known_;
};

kgtbrn::Observer Between(double from, double to, const TrainingOptions& options) {
  return [from, to, &options](const neural::EpochReport& report, double fraction) {
    if (options.observe) options.observe(report, from + (to - from) * fraction);
  };
}

std::string CountRelationTypes(const LinkData& data) {
  std::map<std::string_view, int> counts;
  for (const RelationType& type : ClassifyRelations(data)) ++counts[type.name()];
  return absl::StrJoin(counts, "; ", absl::PairFormatter(": "));
}

}  // namespace

absl::StatusOr<TrainedModel> TrainLinkModel(LinkData data, const TrainingOptions& options) {
  const absl::Time start = absl::Now();
  const bool given = !data.valid.empty();
  if (!given)
    data.valid =
        Sample(data.train, std::clamp<size_t>(data.train.size() / 10, 1, kMaxScoredTriples), options.seed);
  RETURN_IF_ERROR(CheckValidation(data));
  LinkData split = WithValidationHeldOut(data);
  const size_t held_out = data.train.size() - split.train.size();

  TrainedModel result{std::make_unique<LinkModel>()};
  common::v1::ModelCard& card = result.card;
  const Validation validation(split, options.seed);
  ASSIGN_OR_RETURN(kgtbrn::Trained trained,
                   kgtbrn::Tune(split, std::bind_front(&Validation::Mrr, &validation), options.seed,
                                Between(0, held_out > 0 ? kTuningShare : 1, options)));
  ASSIGN_OR_RETURN(result.model->caution, validation.AddScores(*trained.scorer, card));
  card.set_data(absl::StrCat(Counted(data.train.size(), "fact"), ", ",
                             Counted(data.seen, "entity", "entities"), ", ",
                             Counted(data.relations.size(), "relation"), "; scored on ",
                             Counted(validation.size(), given ? "validation triple" : "held-out fact")));
  card.add_notes("The settings were chosen on the triples that are scored, so the scores are no test.");
  if (held_out > 0) {
    card.add_notes(
        absl::StrCat("The scores are those of a first training without ", held_out,
                     " of the facts. This version was then trained on all, with the same settings."));
    ASSIGN_OR_RETURN(trained,
                     kgtbrn::Fit(data, trained.plan, options.seed, Between(kTuningShare, 1, options)));
  }

  LinkModel& model = *result.model;
  model.method = kKgtbrn;
  model.graph_revision = options.graph_revision;
  model.data = held_out > 0 ? std::move(data) : std::move(split);
  model.scorer = std::move(trained.scorer);

  if (!model.caution.empty()) card.add_notes(model.caution);
  card.set_method(model.method);
  card.set_graph_revision(options.graph_revision);
  card.set_seed(options.seed);
  card.set_device(trained.device);
  for (const auto& [name, value] : kgtbrn::Describe(trained.plan)) (*card.mutable_settings())[name] = value;
  (*card.mutable_settings())["relation_types"] = CountRelationTypes(model.data);
  card.set_training_seconds(absl::ToDoubleSeconds(absl::Now() - start));
  return result;
}

}  // namespace tundish::link_prediction
