#include "common/links/stored_data.h"

#include "common/base/status.h"
#include "common/links/stored_data.pb.h"

namespace tundish::links {
namespace {

using Numbers = google::protobuf::RepeatedField<uint32_t>;

absl::Status Damaged() { return absl::DataLossError("the model's stored triples are damaged"); }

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

}  // namespace

std::string SaveLinkData(const LinkData& data) {
  StoredData stored;
  for (int32_t id = 0; id < data.entities.size(); ++id) {
    stored.add_entities(data.entities[id]);
    stored.add_labels(data.labels[id] == data.entities[id] ? "" : data.labels[id]);
  }
  stored.set_seen(data.seen);
  stored.set_graph_uid(data.graph_uid);
  stored.mutable_relations()->Add(data.relations.all().begin(), data.relations.all().end());
  Store(data.train, *stored.mutable_train());
  Store(data.valid, *stored.mutable_valid());
  return stored.SerializeAsString();
}

absl::StatusOr<LinkData> LoadLinkData(std::string_view bytes) {
  StoredData stored;
  if (!stored.ParseFromString(bytes) || stored.labels_size() != stored.entities_size()) return Damaged();
  LinkData data{.seen = stored.seen(), .graph_uid = stored.graph_uid()};
  for (int i = 0; i < stored.entities_size(); ++i)
    data.AddEntity(stored.entities(i), stored.labels(i).empty() ? stored.entities(i) : stored.labels(i));
  for (const std::string& relation : stored.relations()) data.relations.Add(relation);
  if (data.seen < 1 || data.seen > data.entities.size()) return Damaged();
  ASSIGN_OR_RETURN(data.train, ReadTriples(stored.train(), data.seen, data.relations.size()));
  ASSIGN_OR_RETURN(data.valid, ReadTriples(stored.valid(), data.entities.size(), data.relations.size()));
  return data;
}

}  // namespace tundish::links
