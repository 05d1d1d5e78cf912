#include "services/graph/text/training_job.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/model_registry/card.h"

namespace tundish::graph {
namespace {

constexpr size_t kLeastExamples = 20;

void AddF1(std::string_view name, const v1::MatchScore& score, const v1::MatchScore& baseline,
           common::v1::ModelCard& card) {
  if (score.annotated() > 0) model_registry::AddScore(card, name, score.f1(), baseline.f1());
}

}  // namespace

absl::StatusOr<std::shared_ptr<const model_registry::Servable>> LoadTextModel(std::string_view bytes) {
  ASSIGN_OR_RETURN(TextModel model, TextModel::Load(bytes));
  return std::make_shared<ServedTextModel>(std::move(model));
}

absl::StatusOr<TrainingTexts> TrainingTexts::Of(const v1::TrainTextModelRequest& request) {
  TrainingTexts texts;
  ASSIGN_OR_RETURN(texts.labels.depth, BoundedCount("type_depth", request.type_depth(), 1, 10));
  ASSIGN_OR_RETURN(texts.examples, ParseExamples(request.examples(), texts.labels));
  if (texts.examples.size() < kLeastExamples)
    return InvalidArgument("a text model needs at least 20 examples, and there are ", texts.examples.size());
  if (texts.labels.entities.empty())
    return InvalidArgument("no example has \"entities\", each with \"start\", \"end\" and \"type\"");
  const absl::StatusOr<std::vector<Example>> valid = ParseExamples(request.valid_examples(), texts.labels);
  if (!valid.ok()) return WithContext(valid.status(), "the validation examples");
  if (valid->empty()) {
    // By the words, so that a text that comes twice is not on both sides.
    std::ranges::stable_sort(texts.examples, {}, [&](const Example& example) {
      return std::hash<std::string>()(absl::StrCat(request.seed(), absl::StrJoin(example.tokens, " ")));
    });
  }
  texts.held_out = valid->empty() ? texts.examples.size() / 10 : valid->size();
  texts.examples.insert(texts.examples.end(), valid->begin(), valid->end());
  return texts;
}

absl::Status RunTextTraining(const model_registry::Registry& registry, jobs::JobRun& run) {
  const absl::Time started = absl::Now();
  v1::TrainTextModelRequest request;
  RETURN_IF_ERROR(run.ReadSpec(request));
  ASSIGN_OR_RETURN(const TrainingTexts texts, TrainingTexts::Of(request));
  const std::span<const Example> all = texts.examples;
  ASSIGN_OR_RETURN(
      const TextModel trial,
      TextModel::Train(all.first(all.size() - texts.held_out), texts.labels, request.seed(),
                       [&](double done) { run.Report(done / 2, "learning without the held-out texts"); }));
  Matches matches, baseline;
  for (const Example& example : all.last(texts.held_out)) {
    matches.Add(example.annotation, trial.Annotate(example.tokens));
    baseline.Add(example.annotation, trial.Remembered(example.tokens));
  }
  ASSIGN_OR_RETURN(const TextModel model,
                   TextModel::Train(all, texts.labels, request.seed(), [&](double done) {
                     run.Report(0.5 + done / 2, "learning from all texts");
                   }));
  common::v1::ModelCard card;
  card.set_method("semi-Markov CRF and pair classifier");
  card.set_data(absl::StrCat(Counted(all.size(), "annotated text"), "; scored on ", texts.held_out,
                             " of them by a model that had not seen those"));
  card.set_seed(request.seed());
  card.set_baseline("every phrase that the examples mostly annotate, and no relation");
  card.set_device("cpu");
  (*card.mutable_settings())["entity types"] = Abbreviated(absl::StrJoin(texts.labels.entities, ", "), 1000);
  (*card.mutable_settings())["relations"] = Abbreviated(absl::StrJoin(texts.labels.relations, ", "), 1000);
  AddF1("entity F1", matches.entities(), baseline.entities(), card);
  AddF1("strict relation F1", matches.relations(), baseline.relations(), card);
  if (texts.held_out < 50) card.add_notes("With fewer than 50 held-out texts, the scores are rough.");
  card.set_training_seconds(absl::ToDoubleSeconds(absl::Now() - started));
  return registry.Publish(run, request.model(), model.Save(), card, !request.no_promote());
}

}  // namespace tundish::graph
