#include "services/graph/units/unit_writer.h"

#include <google/protobuf/util/message_differencer.h>

#include <deque>
#include <map>
#include <set>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::graph::units {
namespace {

constexpr size_t kMaxAncestors = 10'000;

// A unit's rows in the index tables, gathered for many units.
class IndexRows {
 public:
  // `sign` is 1 for a unit's new state, and -1 for its old one. The unit must outlive this.
  void Add(const Unit& unit, int sign) {
    const int64_t time = TimeOf(unit);
    const std::string_view id = unit.id(), kind = unit.kind();
    for (const std::string& parent : unit.parents()) Put(parents_, sign, {parent, id, kind});
    if (!kind.empty()) Tally(Word::kKind, kind, kind, sign);
    std::set<std::string_view> machines;
    for (const v1::EquipmentVisit& visit : unit.visits()) {
      const std::string_view machine = Key(visit.equipment());
      const int64_t start = Ms(visit.has_time() ? visit.time() : unit.time());
      const int64_t end = std::max(start, Ms(visit.end_time()));
      Put(visits_, sign, {machine, start, id, end, kind});
      Tally(Word::kEquipment, machine, visit.equipment(), machines.insert(machine).second ? sign : 0,
            end - start);
    }
    for (const std::string& defect : unit.defects()) {
      Put(defects_, sign, {Key(defect), time, id, kind, int64_t{unit.simulated()}});
      Tally(Word::kDefect, Key(defect), defect, sign);
    }
    if (!unit.defects().empty()) Put(defects_, sign, {"", time, id, kind, int64_t{unit.simulated()}});
  }

  absl::Status Write(store::Transaction& transaction) const {
    for (const Index* index : {&parents_, &visits_, &defects_}) {
      for (size_t i = 0; i < index->removed.size(); i += index->into.width())
        RETURN_IF_ERROR(
            transaction.Execute(index->remove, store::Values(index->removed).subspan(i, index->key_width)));
      if (!index->added.empty()) RETURN_IF_ERROR(transaction.InsertRows(index->into, index->added));
    }
    for (const auto& [key, word] : words_) {
      RETURN_IF_ERROR(transaction.Execute(
          "INSERT INTO unit_words VALUES ($1, $2, $3, $4, $5) ON CONFLICT (type, folded) DO UPDATE SET "
          "units = unit_words.units + $4, longest_visit_ms = CASE WHEN unit_words.longest_visit_ms < $5 THEN "
          "$5 "
          "ELSE unit_words.longest_visit_ms END",
          {static_cast<int64_t>(key.first), key.second, word.name, word.units, word.longest_visit_ms}));
    }
    return absl::OkStatus();
  }

 private:
  struct Index {
    store::TableColumns into;
    // Takes the first `key_width` columns.
    std::string_view remove;
    int key_width;
    std::vector<store::Value> added, removed;
  };
  struct WordChange {
    std::string_view name;
    int64_t units = 0, longest_visit_ms = 0;
  };

  static void Put(Index& index, int sign, store::Values row) {
    std::vector<store::Value>& values = sign > 0 ? index.added : index.removed;
    values.insert(values.end(), row.begin(), row.end());
  }

  std::string_view Key(std::string_view name) {
    const auto [place, is_new] = keys_.try_emplace(name);
    if (is_new) place->second = Folded(name);
    return place->second;
  }

  void Tally(Word type, std::string_view key, std::string_view name, int units, int64_t visit_ms = 0) {
    WordChange& word = words_.try_emplace({type, key}, WordChange{name}).first->second;
    word.units += units;
    word.longest_visit_ms = std::max(word.longest_visit_ms, visit_ms);
  }

  Index parents_{
      {"unit_parents", "parent,unit,kind"}, "DELETE FROM unit_parents WHERE parent = $1 AND unit = $2", 2};
  Index visits_{{"unit_visits", "equipment,time_ms,unit,end_ms,kind"},
                "DELETE FROM unit_visits WHERE equipment = $1 AND time_ms = $2 AND unit = $3",
                3};
  Index defects_{{"unit_defects", "defect,time_ms,unit,kind,simulated"},
                 "DELETE FROM unit_defects WHERE defect = $1 AND time_ms = $2 AND unit = $3",
                 3};
  absl::node_hash_map<std::string_view, std::string> keys_;
  std::map<std::pair<Word, std::string_view>, WordChange> words_;
};

}  // namespace

absl::Status UnitWriter::Fetch(const Ids& ids) {
  Ids wanted;
  std::ranges::copy_if(ids, std::back_inserter(wanted),
                       [&](const std::string& id) { return fetched_.insert(id).second; });
  return store_.Load(wanted, stored_);
}

const Unit* UnitWriter::Current(const std::string& id) const {
  if (const auto found = written_.find(id); found != written_.end()) return found->second.get();
  const auto found = stored_.find(id);
  return found == stored_.end() ? nullptr : &found->second;
}

absl::Status UnitWriter::CheckAncestry(const Unit& unit) {
  absl::flat_hash_set<std::string> seen;
  for (Ids generation(unit.parents().begin(), unit.parents().end()); !generation.empty();) {
    RETURN_IF_ERROR(Fetch(generation));
    for (const std::string& id : std::exchange(generation, {})) {
      if (id == unit.id())
        return InvalidArgument("it would be made from itself; check its parents and theirs");
      const Unit* const ancestor = Current(id);
      if (ancestor == nullptr || !seen.insert(id).second) continue;
      generation.insert(generation.end(), ancestor->parents().begin(), ancestor->parents().end());
    }
    if (seen.size() > kMaxAncestors) return InvalidArgument("it would be past the limit of 10,000 ancestors");
  }
  return absl::OkStatus();
}

absl::Status UnitWriter::Add(const Unit& report, bool replace) {
  Ids ids;
  AddIdsOf(report, ids);
  RETURN_IF_ERROR(Fetch(ids));
  const Unit* const known = Current(report.id());
  absl::StatusOr<Unit> merged = Merged(known == nullptr || replace ? Unit() : *known, report);
  absl::Status status = merged.status();
  if (merged.ok() && (known == nullptr || !std::ranges::equal(known->parents(), merged->parents())))
    status = CheckAncestry(*merged);
  if (!status.ok()) return WithContext(status, "unit " + Quoted(report.id()));
  written_[report.id()] = std::make_unique<Unit>(*std::move(merged));
  for (const std::string& parent : report.parents()) {
    if (Current(parent) != nullptr) continue;
    Unit& stub = *(written_[parent] = std::make_unique<Unit>());
    stub.set_id(parent);
    stub.set_simulated(report.simulated());
  }
  return absl::OkStatus();
}

absl::StatusOr<int> UnitWriter::Delete(const Ids& ids) {
  RETURN_IF_ERROR(Fetch(ids));
  for (const std::string& id : ids) {
    if (stored_.contains(id)) written_[id] = nullptr;
  }
  RETURN_IF_ERROR(store_.ForChildren(ids, [&](std::string_view child, std::string_view) {
    return written_.contains(child) ? absl::OkStatus()
                                    : FailedPrecondition(Quoted(child),
                                                         " was made from one of these units; "
                                                         "delete it with them, or replace its parents first");
  }));
  return written_.size();
}

absl::Status UnitWriter::Flush(absl::FunctionRef<void(const std::string& id, Change)> tell) {
  IndexRows indexes;
  std::deque<std::string> blobs;
  std::vector<store::Value> rows;
  for (const auto& [id, unit] : written_) {
    const auto old = stored_.find(id);
    const bool is_new = old == stored_.end();
    if (!is_new && unit != nullptr &&
        google::protobuf::util::MessageDifferencer::Equals(old->second, *unit)) {
      tell(id, Change::kUnchanged);
      continue;
    }
    tell(id, is_new ? Change::kCreated : Change::kUpdated);
    if (!is_new) {
      indexes.Add(old->second, -1);
      RETURN_IF_ERROR(transaction_.Execute("DELETE FROM units WHERE id = $1", {id}));
    }
    if (unit == nullptr) continue;
    indexes.Add(*unit, 1);
    rows.insert(rows.end(), {id, unit->kind(), TimeOf(*unit), int64_t{unit->simulated()},
                             store::Bytes{blobs.emplace_back(unit->SerializeAsString())}});
  }
  if (!rows.empty())
    RETURN_IF_ERROR(transaction_.InsertRows({"units", "id,kind,time_ms,simulated,unit"}, rows));
  return indexes.Write(transaction_);
}

void AddIdsOf(const Unit& report, Ids& ids) {
  ids.push_back(report.id());
  ids.insert(ids.end(), report.parents().begin(), report.parents().end());
}

void Count(Change change, v1::UnitChanges& changes) {
  if (change == Change::kCreated) changes.set_created(changes.created() + 1);
  if (change == Change::kUpdated) changes.set_updated(changes.updated() + 1);
  if (change == Change::kUnchanged) changes.set_unchanged(changes.unchanged() + 1);
}

}  // namespace tundish::graph::units
