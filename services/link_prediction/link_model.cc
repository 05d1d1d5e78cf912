#include "services/link_prediction/link_model.h"

#include "common/base/status.h"
#include "services/link_prediction/kgtbrn/kgtbrn.h"
#include "services/link_prediction/stored_model.pb.h"

namespace tundish::link_prediction {
namespace {

constexpr int kFormatVersion = 1;

using Numbers = google::protobuf::RepeatedField<uint32_t>;

absl::Status Damaged() { return absl::DataLossError("the stored link model is damaged"); }

void Store(const std::vector<Triple>& triples, Numbers& numbers) {
  for (const auto& [head, relation, tail] : triples) {
    for (const int32_t number : {head, relation, tail}) numbers.Add(number);
  }
}

absl::StatusOr<std::vector<Triple>> ReadTriples(const Numbers& numbers, uint32_t entities,
                                                uint32_t relations) {
  if (numbers.size() % 3 != 0) return Damaged();
  std::vector<Triple> triples;
  for (int i = 0; i < numbers.size(); i += 3) {
    if (numbers[i] >= entities || numbers[i + 1] >= relations || numbers[i + 2] >= entities) return Damaged();
    triples.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
  }
  return triples;
}

absl::StatusOr<LinkData> ReadData(const StoredModel& stored) {
  if (stored.labels_size() != stored.entities_size()) return Damaged();
  LinkData data{.seen = stored.seen()};
  for (int i = 0; i < stored.entities_size(); ++i)
    data.AddEntity(stored.entities(i), stored.labels(i).empty() ? stored.entities(i) : stored.labels(i));
  for (const std::string& relation : stored.relations()) data.relations.Add(relation);
  if (data.seen < 1 || data.seen > data.entities.size()) return Damaged();
  ASSIGN_OR_RETURN(data.train, ReadTriples(stored.train(), data.seen, data.relations.size()));
  ASSIGN_OR_RETURN(data.valid, ReadTriples(stored.valid(), data.entities.size(), data.relations.size()));
  return data;
}

}  // namespace

absl::StatusOr<std::string> SaveLinkModel(const LinkModel& model) {
  StoredModel stored;
  stored.set_format_version(kFormatVersion);
  stored.set_method(model.method);
  stored.set_graph_revision(model.graph_revision);
  stored.set_caution(model.caution);
  const LinkData& data = model.data;
  for (int32_t id = 0; id < data.entities.size(); ++id) {
    stored.add_entities(data.entities[id]);
    stored.add_labels(data.labels[id] == data.entities[id] ? "" : data.labels[id]);
  }
  stored.set_seen(data.seen);
  stored.mutable_relations()->Add(data.relations.all().begin(), data.relations.all().end());
  Store(data.train, *stored.mutable_train());
  Store(data.valid, *stored.mutable_valid());
  ASSIGN_OR_RETURN(*stored.mutable_scorer(), model.scorer->Save());
  return stored.SerializeAsString();
}

absl::StatusOr<std::shared_ptr<const LinkModel>> LoadLinkModel(std::string_view bytes) {
  StoredModel stored;
  if (!stored.ParseFromString(bytes) || stored.format_version() < 1) return Damaged();
  if (stored.format_version() > kFormatVersion || stored.method() != kKgtbrn) {
    return FailedPrecondition("a newer Tundish stored this model (method ", Quoted(stored.method()),
                              ", format ", stored.format_version(), "); upgrade this one");
  }
  auto model = std::make_shared<LinkModel>();
  model->method = stored.method();
  model->graph_revision = stored.graph_revision();
  model->caution = stored.caution();
  ASSIGN_OR_RETURN(model->data, ReadData(stored));
  ASSIGN_OR_RETURN(model->scorer, kgtbrn::Load(stored.scorer(), model->data));
  return model;
}

}  // namespace tundish::link_prediction
