#include "services/link_prediction/kgtbrn/batches.h"

#include <numeric>

#include "services/link_prediction/kgtbrn/neighbourhoods.h"
#include "services/link_prediction/kgtbrn/tensors.h"

namespace tundish::link_prediction::kgtbrn {

Batches::Batches(const LinkData& data, const TrainingFacts& facts, const Settings& settings,
                 torch::Device device, std::mt19937_64& random)
    : data_(data),
      facts_(facts),
      sampled_entities_(settings.sampled_entities),
      group_queries_(settings.group_queries),
      device_(device),
      random_(random),
      order_(2 * data.train.size()) {
  std::iota(order_.begin(), order_.end(), 0);
}

void Batches::Shuffle() {
  std::ranges::shuffle(order_, random_);
  if (group_queries_ == 1) return;
  // A query joins the last group of its kind while that has room.
  struct Open {
    int32_t group = 0, size = 0;
  };
  absl::flat_hash_map<std::pair<int32_t, int32_t>, Open> open;
  std::vector<uint64_t> places(order_.size());
  for (const int32_t number : order_) {
    const Query query = QueryAt(number);
    Open& last = open[{query.entity, query.directed_relation()}];
    if (last.size++ % group_queries_ == 0) last.group = number;
    places[number] = last.group == number ? random_() : places[last.group];
  }
  std::ranges::stable_sort(order_, {}, [&](int32_t number) { return places[number]; });
}

Batch Batches::Next(int queries, bool spare_known) {
  Positions entities(data_.seen);
  std::uniform_int_distribution<int32_t> any_entity(0, data_.seen - 1);
  for (int i = 0; i < (sampled_entities_ > 0 ? sampled_entities_ : data_.seen); ++i)
    entities.Add(sampled_entities_ > 0 ? any_entity(random_) : i);
  Batch batch{.pool = std::ssize(entities.ids())};

  std::vector<int64_t> given;
  std::vector<int64_t> answers;
  std::vector<int64_t> relations;
  std::vector<int64_t> many_answers;
  std::vector<int64_t> groups;
  std::vector<int64_t> leaders;
  std::vector<int64_t> not_wrong;
  for (int64_t row = 0; row < queries; ++row, next_ = (next_ + 1) % order_.size()) {
    if (next_ == 0) Shuffle();
    const Triple& triple = data_.train[order_[next_] / 2];
    const Query query = QueryAt(order_[next_]);
    const RelationType& type = facts_.types[query.relation];
    batch.triples.insert(order_[next_] / 2);
    given.push_back(entities.Add(query.entity));
    answers.push_back(entities.Add(triple.Answer(query.wants_head)));
    relations.push_back(query.directed_relation());
    many_answers.push_back(facts_.HasManyAnswers(query));
    if (row == 0 || row - leaders.back() == group_queries_ || given[row] != given[row - 1] ||
        relations[row] != relations[row - 1])
      leaders.push_back(row);
    groups.push_back(leaders.size() - 1);

    const auto spare = [&](int64_t position) {
      if (position >= 0 && position < batch.pool) not_wrong.push_back(groups.back() * batch.pool + position);
    };
    spare(answers.back());
    // Serving rules the entity itself out, so there is nothing to learn about it.
    if (!type.has_loops) spare(given.back());
    if (!spare_known) continue;
    for (const int32_t known : facts_.answers.AnswersTo(query)) spare(entities.Find(known));
  }
  batch.entities = entities.ids();
  batch.given = Indices(given, device_);
  batch.answers = Indices(answers, device_);
  batch.directed_relations = Indices(relations, device_);
  batch.many_answers = Indices(many_answers, device_).to(torch::kBool);
  batch.groups = Indices(groups, device_);
  batch.leaders = Indices(leaders, device_);
  batch.not_wrong = Indices(not_wrong, device_);
  return batch;
}

}  // namespace tundish::link_prediction::kgtbrn
