#include "common/snapshot/builder.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/snapshot/schema.h"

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
  if (!news.type().empty() && (earlier.type().empty() || !said.default_type())) earlier.set_type(news.type());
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

  if (change.has_ontology()) next_->schema_ = std::make_shared<Schema>(change.ontology());
  added_outgoing_.resize(next_->pages());
  added_incoming_.resize(next_->pages());
  RETURN_IF_ERROR(AddReview(change));
  RETURN_IF_ERROR(AddMerges(change));

  const v1::FactColumns& removed = change.removed();
  RETURN_IF_ERROR(CheckIds(removed));
  for (int i = 0; i < removed.heads_size(); ++i)
    removed_[Shown({removed.heads(i), removed.relations(i), removed.tails(i)})] = revision;

  const v1::FactColumns& added = change.added();
  RETURN_IF_ERROR(CheckIds(added));
  if (added.rows_size() != added.heads_size() || added.weights_size() != added.heads_size())
    return Malformed("lacks rows or weights");
  for (int i = 0; i < added.heads_size(); ++i) {
    AddSource({added.heads(i), added.relations(i), added.tails(i)},
              {.revision = revision, .row = added.rows(i), .weight = added.weights(i)});
  }
  return absl::OkStatus();
}

absl::Status Builder::AddReview(const v1::GraphChange& change) {
  const v1::FactColumns& rejected = change.rejected();
  if (change.bases().empty() && rejected.heads().empty()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckIds(rejected));
  auto review = std::make_shared<Snapshot::Review>();
  review->bases.assign(change.bases().begin(), change.bases().end());
  for (int i = 0; i < rejected.heads_size(); ++i)
    review->rejected.emplace_back(rejected.heads(i), rejected.relations(i), rejected.tails(i));
  rejections_changed_ = rejections_changed_ || !review->rejected.empty();
  next_->reviews_[next_->revision()] = std::move(review);
  return absl::OkStatus();
}

absl::Status Builder::AddMerges(const v1::GraphChange& change) {
  if (change.merges().empty() && change.unmerged().empty()) return absl::OkStatus();
  std::vector<Merges::Entry> entries = next_->merges_->entries();
  std::erase_if(entries, [&](const Merges::Entry& entry) {
    return std::ranges::count(change.unmerged(), entry.merged) > 0;
  });
  for (const v1::Merge& merge : change.merges()) {
    if (std::max(merge.kept(), merge.merged()) >= next_->entity_ids_)
      return Malformed("merges an unknown entity");
    entries.push_back({next_->revision(), merge.kept(), merge.merged()});
  }
  ChangeMerges(std::move(entries));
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
  rejections_changed_ = next_->reviews_.erase(revision.undoes()) > 0 || rejections_changed_;
  std::vector<Merges::Entry> merges = next_->merges_->entries();
  if (std::erase_if(merges, [&](const auto& merge) { return merge.revision == revision.undoes(); }) > 0)
    ChangeMerges(std::move(merges));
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

Snapshot::History Builder::HistoryOf(EntityId entity) const {
  const auto& all = next_->PageOf(entity).described;
  const auto found = all.find(entity);
  Snapshot::History history = found == all.end() ? Snapshot::History() : found->second->history;
  std::erase_if(history, [&](const auto& entry) { return next_->UndoneBy(entry.first) != 0; });
  return history;
}

v1::Entity Builder::Summed(const Snapshot::History& history) {
  v1::Entity sum;
  for (const auto& [revision, said] : history) sum = Redescribed(std::move(sum), said);
  return sum;
}

void Builder::Describe(EntityId entity, const v1::EntityDescription* said) {
  auto described = std::make_shared<Snapshot::Described>();
  described->history = HistoryOf(entity);
  if (said != nullptr) described->history.emplace_back(next_->revision(), *said);
  described->current = Summed(described->history);
  AddMembers(entity, described->current);
  described->type_key = Squeezed(described->current.type());
  const EntityId survivor = next_->Survivor(entity);
  described->merged_away = survivor != entity;
  auto& all = OwnPage(entity / kPageSize).described;
  if (described->history.empty() && next_->MergedInto(entity).empty()) {
    all.erase(entity);
  } else {
    all[entity] = std::move(described);
  }
  if (survivor != entity) Describe(survivor, nullptr);
}

bool Builder::Stands(const Snapshot::FactIds& fact, const Source& source, bool may_be_removed) const {
  if (!undone_.empty() && undone_.contains(source.revision)) return false;
  if (!may_be_removed) return true;
  const auto removal = removed_.find(fact);
  return removal == removed_.end() || removal->second <= source.revision;
}

void Builder::Flush() {
  RebuildPages(true, added_outgoing_, next_->outgoing_);
  RebuildPages(false, added_incoming_, next_->incoming_);
  if (!next_->moved_->empty() && (!removed_.empty() || !undone_.empty())) {
    std::erase_if(OwnMoved(),
                  [&](const auto& moved) { return !Stands(Shown(moved.given), moved.source, true); });
  }
  removed_.clear();
  undone_.clear();
}

void Builder::RebuildPages(bool outgoing, Additions& additions, Pages& pages) {
  std::vector<bool> has_removal(pages.size());
  for (const auto& [fact, revision] : removed_)
    has_removal[(outgoing ? std::get<0>(fact) : std::get<2>(fact)) / kPageSize] = true;
  const auto is_undone = [&](const Source& source) { return undone_.contains(source.revision); };

  additions.resize(pages.size());
  for (uint32_t page = 0; page < pages.size(); ++page) {
    if (additions[page].empty() && !has_removal[page] &&
        (undone_.empty() || std::ranges::none_of(pages[page]->sources(), is_undone))) {
      continue;
    }
    const auto keep = [&](const NewSource& entry) {
      return Stands(outgoing ? std::tuple(entry.entity, entry.relation, entry.other)
                             : std::tuple(entry.other, entry.relation, entry.entity),
                    entry.source, has_removal[page]);
    };
    pages[page] = std::make_shared<AdjacencyPage>(page * kPageSize, *pages[page],
                                                  std::exchange(additions[page], {}), keep);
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

void Builder::SettleRelations() {
  const Schema& schema = next_->schema();
  const size_t settled = next_->schema_ == base_->schema_ ? base_->relations_.size() : 0;
  for (size_t id = 0; id < next_->relations_.size(); ++id) {
    Relation& relation = next_->relations_[id];
    if (id >= settled) relation.definition = schema.FindRelation(Squeezed(relation.name));
    const v1::RelationRole defined = relation.definition
                                         ? schema.ontology().relations(*relation.definition).role()
                                         : v1::RELATION_ROLE_UNSPECIFIED;
    relation.role = defined == v1::RELATION_ROLE_UNSPECIFIED ? relation.default_role : defined;
  }
  for (const auto& chosen : next_->chosen_roles_) next_->relations_[chosen.relation].role = chosen.role;
}

void Builder::SettleRejections() {
  auto rejected = std::make_shared<absl::flat_hash_set<Snapshot::FactIds>>();
  for (const auto& [revision, review] : next_->reviews_) {
    for (const Snapshot::FactIds& fact : review->rejected) rejected->insert(Shown(fact));
  }
  next_->rejected_ = std::move(rejected);
}

SnapshotPtr Builder::Finish() && {
  Flush();
  Recount();
  SettleRelations();
  if (rejections_changed_) SettleRejections();
  return std::move(next_);
}

}  // namespace tundish::snapshot
