// How a TextModel learns.
#include <numeric>

#include "common/base/status.h"
#include "services/graph/text/model/segmenter.h"
#include "services/graph/text/model/text_model.h"

namespace tundish::graph {
namespace {

constexpr int kEpochs = 20;
constexpr int kLexiconFolds = 10;
constexpr int kLongestEntity = 8;
constexpr int64_t kMaxWeights = 100'000'000;

struct Case {
  Linear::Rows rows;
  int right;
};

// Calls `learn` for each of `count` things in each epoch.
void RunEpochs(Linear& linear, size_t count, std::mt19937& random,
               absl::FunctionRef<void(size_t, Learner&)> learn, absl::FunctionRef<void(double)> progress) {
  Learner learner(linear);
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int epoch = 1; epoch <= kEpochs; ++epoch) {
    std::ranges::shuffle(order, random);
    for (const size_t i : order) learn(i, learner);
    if (2 * epoch > kEpochs) learner.CountEpoch();
    progress(static_cast<double>(epoch) / kEpochs);
  }
  learner.Finish();
}

void Classify(const std::vector<Case>& cases, std::mt19937& random, Linear& linear) {
  std::vector<float> gradient(linear.classes());
  const auto learn = [&](size_t i, Learner& learner) {
    const Linear::Rows rows = Learner::Thinned(cases[i].rows, random);
    linear.Score(rows, gradient);
    Softmax(gradient);
    --gradient[cases[i].right];
    learner.Step(rows, gradient);
  };
  RunEpochs(linear, cases.size(), random, learn, [](double) {});
}

}  // namespace

class Trainer {
 public:
  Trainer(std::span<const Example> examples, TextModel& model)
      : examples_(examples), model_(model), segments_(examples.size()) {}

  absl::Status Prepare() {
    // The last fold leaves nothing out.
    for (int fold = 0; fold <= kLexiconFolds; ++fold) {
      std::vector<const Example*> others;
      for (size_t i = 0; i < examples_.size(); ++i) {
        if (i % kLexiconFolds != fold) others.push_back(&examples_[i]);
      }
      model_.lexicon_ = MakeLexicon(others, model_.longest_);
      for (size_t i = fold; fold < kLexiconFolds && i < examples_.size(); i += kLexiconFolds) {
        AddCases(i);
        if (model_.segments_.weight_count() + model_.nested_.weight_count() +
                model_.relations_.weight_count() >
            kMaxWeights)
          return InvalidArgument(
              "so many examples with so many types need over 100 million weights; give a smaller type depth");
      }
    }
    return absl::OkStatus();
  }

  void Learn(uint32_t seed, absl::FunctionRef<void(double)> progress) {
    std::mt19937 random(seed);
    Linear& linear = model_.segments_;
    std::vector<Linear::Rows> steps(linear.classes());
    for (int type = 0; type < linear.classes(); ++type) steps[type] = linear.Add({TextView::AfterType(type)});
    const auto learn = [&](size_t i, Learner& learner) {
      SegmentRows thinned = segments_[i];
      for (auto& from_start : thinned) {
        for (Linear::Rows& rows : from_start) rows = Learner::Thinned(rows, random);
      }
      Lattice(linear, steps, thinned)
          .Learn(Outermost(examples_[i].annotation.entities, model_.longest_), learner);
    };
    RunEpochs(linear, examples_.size(), random, learn, progress);
    Classify(nested_, random, model_.nested_);
    Classify(relations_, random, model_.relations_);
  }

 private:
  void AddCases(size_t example) {
    const auto& [entities, relations] = examples_[example].annotation;
    const TextView text(examples_[example].tokens, model_.lexicon_);
    segments_[example] = RowsOfSegments(
        text, model_.longest_, [&](const Features& features) { return model_.segments_.Add(features); });
    for (const Span& outer : Outermost(entities, model_.longest_)) {
      for (const Span& inner : TextModel::Within(outer)) {
        const auto same = std::ranges::find_if(
            entities, [&](const Span& span) { return span.Holds(inner) && inner.Holds(span); });
        nested_.push_back(
            {model_.nested_.Add(text.OfNested(outer, inner)), same == entities.end() ? 0 : same->type});
      }
    }
    for (const std::pair<int, int>& pair : TextModel::Pairs(entities)) {
      const auto same = std::ranges::find(
          relations, pair, [](const SpanLink& link) { return std::pair(link.head, link.tail); });
      relations_.push_back({model_.relations_.Add(text.OfPair(entities, pair.first, pair.second)),
                            same == relations.end() ? 0 : same->type});
    }
  }

  const std::span<const Example> examples_;
  TextModel& model_;
  // By example.
  std::vector<SegmentRows> segments_;
  std::vector<Case> nested_, relations_;
};

absl::StatusOr<TextModel> TextModel::Train(std::span<const Example> examples, Labels labels, uint32_t seed,
                                           absl::FunctionRef<void(double)> progress) {
  TextModel model;
  for (const Example& example : examples) {
    for (const Span& span : example.annotation.entities)
      model.longest_ = std::max(model.longest_, std::min(span.size(), kLongestEntity));
  }
  model.segments_ = model.nested_ = Linear(1 + labels.entities.size());
  model.relations_ = Linear(1 + labels.relations.size());
  model.labels_ = std::move(labels);
  Trainer trainer(examples, model);
  RETURN_IF_ERROR(trainer.Prepare());
  trainer.Learn(seed, progress);
  return model;
}

}  // namespace tundish::graph
