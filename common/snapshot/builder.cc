#include "common/snapshot/builder.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "common/base/status.h"

namespace tundish::snapshot {
namespace {

namespace v1 = graph::v1;

absl::Status Malformed(std::string_view what) {
  return absl::DataLossError(absl::StrCat("a graph change ", what));
}

const std::shared_ptr<const AdjacencyPage>& EmptyPage() {
  static const auto page = std::make_shared<const AdjacencyPage>();
  return page;
}

int CountExisting(const Snapshot& snapshot, uint32_t page) {
  int count = 0;
  for (EntityId entity = page * kPageSize; entity < std::min((page + 1) * kPageSize, snapshot.entity_ids());
       ++entity) {
    count += snapshot.Exists(entity) ? 1 : 0;
  }
  return count;
}

}  // namespace

v1::Entity Redescribed(v1::Entity earlier, const v1::EntityDescription& said) {
  if (said.replaces()) earlier.Clear();
  const v1::Entity& news = said.entity();
  if (!news.label().empty()) earlier.set_label(news.label());
  if (!news.type().empty()) earlier.set_type(news.type());
  for (const std::string& alias : news.aliases()) {
    if (std::ranges::find(earlier.aliases(), alias) == earlier.aliases().end()) earlier.add_aliases(alias);
  }
  for (const auto& [key, value] : news.attributes()) (*earlier.mutable_attributes())[key] = value;
  return earlier;
}

absl::Status Builder::Apply(const v1::GraphChange& change) {
  RETURN_IF_ERROR(BeginRevision(change.revision()));
  const int revision = next_->revision();
  AddEntities(change.new_entities());
  for (const v1::Relation& relation : change.new_relations()) {
    next_->relation_ids_[relation.name()] = next_->relations_.size();
    next_->relations_.push_back({relation.name(), relation.role(), relation.role()});
  }
  for (const auto& [relation, role] : change.roles()) {
    if (relation >= next_->relations_.size()) return Malformed("gives a role to an unknown relation");
    next_->chosen_roles_.push_back({revision, relation, role});
  }
  for (const v1::EntityDescription& said : change.descriptions()) {
    if (said.entity().id() >= next_->entity_ids_) return Malformed("describes an unknown entity");
    Describe(said.entity().id(), &said);
  }

  const v1::FactColumns& removed = change.removed();
  RETURN_IF_ERROR(CheckIds(removed));
  for (int i = 0; i < removed.heads_size(); ++i)
    removed_[{removed.heads(i), removed.relations(i), removed.tails(i)}] = revision;

  const v1::FactColumns& added = change.added();
  RETURN_IF_ERROR(CheckIds(added));
  if (added.rows_size() != added.heads_size() || added.weights_size() != added.heads_size())
    return Malformed("lacks rows or weights");
  added_outgoing_.resize(next_->pages());
  added_incoming_.resize(next_->pages());
  for (int i = 0; i < added.heads_size(); ++i) {
    const EntityId head = added.heads(i);
    const EntityId tail = added.tails(i);
    const Source source{revision, added.rows(i), added.weights(i)};
    added_outgoing_[head / kPageSize].push_back({head, added.relations(i), tail, source});
    added_incoming_[tail / kPageSize].push_back({tail, added.relations(i), head, source});
  }
  return absl::OkStatus();
}

absl::Status Builder::BeginRevision(const v1::Revision& revision) {
  if (revision.number() == next_->revision() && revision.number() > base_->revision())
    return absl::OkStatus();
  if (revision.number() != next_->revision() + 1) return Malformed("is out of order");
  next_->revisions_.push_back(std::make_shared<v1::Revision>(revision));
  if (revision.undoes() == 0) return absl::OkStatus();

  undone_.insert(revision.undoes());
  next_->undone_by_[revision.undoes()] = revision.number();
  std::erase_if(next_->chosen_roles_,
                [&](const auto& chosen) { return chosen.revision == revision.undoes(); });
  std::vector<EntityId> affected;
  for (const auto& page : next_->entities_) {
    for (const auto& [entity, described] : page->described) {
      if (std::ranges::any_of(described->history,
                              [&](const auto& said) { return said.first == revision.undoes(); })) {
        affected.push_back(entity);
      }
    }
  }
  for (const EntityId entity : affected) Describe(entity, nullptr);
  return absl::OkStatus();
}

void Builder::AddEntities(const google::protobuf::RepeatedPtrField<std::string>& names) {
  if (names.empty()) return;
  std::string_view block =
      *next_->name_blocks_.emplace_back(std::make_shared<std::string>(absl::StrJoin(names, "")));
  for (const std::string& text : names) {
    const std::string_view name = block.substr(0, text.size());
    block.remove_prefix(text.size());
    const EntityId entity = next_->entity_ids_++;
    OwnPage(entity / kPageSize).names.push_back(name);
    const int shard = Snapshot::ShardOf(name);
    if (own_shards_[shard] == nullptr) {
      const auto& shared = next_->ids_by_name_[shard];
      own_shards_[shard] =
          std::make_shared<Snapshot::NameShard>(shared == nullptr ? Snapshot::NameShard() : *shared);
      next_->ids_by_name_[shard] = own_shards_[shard];
    }
    own_shards_[shard]->emplace(name, entity);
  }
}

absl::Status Builder::CheckIds(const v1::FactColumns& facts) const {
  const auto fits = [&](const auto& ids, uint32_t bound) {
    return ids.size() == facts.heads_size() &&
           std::ranges::all_of(ids, [&](uint32_t id) { return id < bound; });
  };
  if (fits(facts.heads(), next_->entity_ids_) && fits(facts.tails(), next_->entity_ids_) &&
      fits(facts.relations(), next_->relations_.size())) {
    return absl::OkStatus();
  }
  return Malformed("has a fact with an unknown id");
}

Snapshot::EntityPage& Builder::OwnPage(int page) {
  std::shared_ptr<Snapshot::EntityPage>& own = own_pages_[page];
  if (own != nullptr) return *own;
  own = std::make_shared<Snapshot::EntityPage>();
  if (page == next_->pages()) {
    next_->entities_.push_back(own);
    next_->outgoing_.push_back(EmptyPage());
    next_->incoming_.push_back(EmptyPage());
  } else {
    own->names = next_->entities_[page]->names;
    own->described = next_->entities_[page]->described;
    next_->entities_[page] = own;
  }
  return *own;
}

void Builder::Describe(EntityId entity, const v1::EntityDescription* said) {
  auto& all = OwnPage(entity / kPageSize).described;
  auto described = std::make_shared<Snapshot::Described>();
  if (const auto found = all.find(entity); found != all.end()) described->history = found->second->history;
  std::erase_if(described->history, [&](const auto& entry) { return undone_.contains(entry.first); });
  if (said != nullptr) described->history.emplace_back(next_->revision(), *said);
  for (const auto& [revision, entry] : described->history)
    described->current = Redescribed(std::move(described->current), entry);
  if (described->history.empty()) {
    all.erase(entity);
  } else {
    all[entity] = std::move(described);
  }
}

void Builder::RebuildPages(bool outgoing, Additions& additions, Pages& pages) {
  std::vector<bool> has_removal(pages.size());
  for (const auto& [fact, revision] : removed_)
    has_removal[(outgoing ? std::get<0>(fact) : std::get<2>(fact)) / kPageSize] = true;
  const auto is_undone = [&](const Source& source) {
    return !undone_.empty() && undone_.contains(source.revision);
  };

  additions.resize(pages.size());
  for (uint32_t page = 0; page < pages.size(); ++page) {
    if (additions[page].empty() && !has_removal[page] &&
        (undone_.empty() || std::ranges::none_of(pages[page]->sources(), is_undone))) {
      continue;
    }
    const auto keep = [&](const NewSource& entry) {
      if (is_undone(entry.source)) return false;
      if (!has_removal[page]) return true;
      const auto removal = removed_.find(outgoing ? std::tuple(entry.entity, entry.relation, entry.other)
                                                  : std::tuple(entry.other, entry.relation, entry.entity));
      return removal == removed_.end() || removal->second <= entry.source.revision;
    };
    pages[page] =
        std::make_shared<AdjacencyPage>(page * kPageSize, *pages[page], std::move(additions[page]), keep);
  }
}

void Builder::Recount() {
  for (int page = 0; page < next_->pages(); ++page) {
    const bool is_new = page >= base_->pages();
    const auto& before = is_new ? EmptyPage() : base_->outgoing_[page];
    const auto& after = next_->outgoing_[page];
    if (before != after) {
      for (const Edge& edge : before->edges()) --next_->relations_[edge.relation].fact_count;
      for (const Edge& edge : after->edges()) ++next_->relations_[edge.relation].fact_count;
      next_->fact_count_ += std::ssize(after->edges()) - std::ssize(before->edges());
    }
    if (before != after || own_pages_.contains(page) || base_->incoming_[page] != next_->incoming_[page]) {
      next_->entity_count_ += CountExisting(*next_, page) - CountExisting(*base_, page);
    }
  }
}

SnapshotPtr Builder::Finish() && {
  RebuildPages(true, added_outgoing_, next_->outgoing_);
  RebuildPages(false, added_incoming_, next_->incoming_);
  Recount();
  for (Relation& relation : next_->relations_) relation.role = relation.default_role;
  for (const auto& chosen : next_->chosen_roles_) next_->relations_[chosen.relation].role = chosen.role;
  return std::move(next_);
}

}  // namespace tundish::snapshot
