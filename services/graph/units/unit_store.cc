#include "services/graph/units/unit_store.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <map>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::graph::units {
namespace {

using store::Row;

// `units` holds the truth, and the other tables index it. Equipment and defects are folded, and a time is 0
// where there is none.
constexpr std::string_view kMigrations[] = {R"(
  CREATE TABLE units (id TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL, time_ms BIGINT NOT NULL,
                      simulated BIGINT NOT NULL, unit BYTEA NOT NULL);
  CREATE INDEX units_by_time ON units (time_ms, id);
  CREATE INDEX units_by_kind ON units (kind, time_ms, id, simulated);
  CREATE TABLE unit_parents (parent TEXT NOT NULL, unit TEXT NOT NULL, kind TEXT NOT NULL,
                             PRIMARY KEY (parent, unit)) WITHOUT ROWID;
  CREATE TABLE unit_visits (equipment TEXT NOT NULL, time_ms BIGINT NOT NULL, unit TEXT NOT NULL,
                            end_ms BIGINT NOT NULL, kind TEXT NOT NULL,
                            PRIMARY KEY (equipment, time_ms, unit)) WITHOUT ROWID;
  CREATE TABLE unit_defects (defect TEXT NOT NULL, time_ms BIGINT NOT NULL, unit TEXT NOT NULL,
                             kind TEXT NOT NULL, simulated BIGINT NOT NULL,
                             PRIMARY KEY (defect, time_ms, unit)) WITHOUT ROWID;
  CREATE TABLE unit_words (type BIGINT NOT NULL, folded TEXT NOT NULL, name TEXT NOT NULL, units BIGINT NOT NULL,
                           longest_visit_ms BIGINT NOT NULL, PRIMARY KEY (type, folded)) WITHOUT ROWID;
)"};

// Lists come in few lengths, so that few statements are prepared.
constexpr size_t kListLengths[] = {1, 8, 128};

std::string_view NounOf(Word type) {
  return type == Word::kKind ? "kind of unit" : type == Word::kEquipment ? "machine" : "defect";
}

}  // namespace

absl::Status MigrateUnits(store::Database& database) { return database.Migrate("units", kMigrations); }

absl::Status UnitStore::QueryIn(std::string_view sql, std::span<const std::string_view> keys,
                                store::Transaction::RowReader read) {
  while (!keys.empty()) {
    const size_t length =
        *std::lower_bound(std::begin(kListLengths), std::end(kListLengths) - 1, keys.size());
    std::string whole(sql);
    std::vector<store::Value> values;
    for (size_t i = 0; i < length; ++i) {
      absl::StrAppend(&whole, i == 0 ? " ($" : ", $", i + 1);
      values.emplace_back(keys[std::min(i, keys.size() - 1)]);
    }
    RETURN_IF_ERROR(transaction_.Query(whole + ")", values, read));
    keys = keys.subspan(std::min(length, keys.size()));
  }
  return absl::OkStatus();
}

absl::Status UnitStore::Load(std::span<const std::string> ids, UnitsById& units) {
  std::vector<std::string_view> wanted;
  for (const std::string& id : ids) {
    if (!units.contains(id)) wanted.push_back(id);
  }
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  return QueryIn("SELECT id, unit FROM units WHERE id IN", wanted,
                 [&](const Row& row) { return row.Parse(1, units[row.Text(0)]); });
}

absl::StatusOr<Unit> UnitStore::Require(std::string_view id) {
  ASSIGN_OR_RETURN(const std::string typed, CleanName("the id", id));
  const Ids spellings = {typed, absl::AsciiStrToUpper(typed)};
  UnitsById found;
  RETURN_IF_ERROR(Load(spellings, found));
  for (const std::string& spelling : spellings) {
    if (found.contains(spelling)) return std::move(found[spelling]);
  }
  for (const std::string& start : spellings) {
    ASSIGN_OR_RETURN(
        Ids near, transaction_.QueryTexts("SELECT id FROM units WHERE id > $1 ORDER BY id LIMIT 8", {start}));
    std::erase_if(near, [&](const std::string& other) { return !other.starts_with(start); });
    if (!near.empty())
      return absl::NotFoundError(
          absl::StrCat("no unit ", Quoted(typed), "; these start so: ", ListChoices(near)));
  }
  return absl::NotFoundError(absl::StrCat("no unit ", Quoted(typed)));
}

absl::Status UnitStore::ForChildren(
    std::span<const std::string> parents,
    absl::FunctionRef<absl::Status(std::string_view, std::string_view)> found) {
  return QueryIn("SELECT unit, kind FROM unit_parents WHERE parent IN",
                 std::vector<std::string_view>(parents.begin(), parents.end()),
                 [&](const Row& row) { return found(row.Text(0), row.Text(1)); });
}

absl::StatusOr<int> UnitStore::ForVisitors(
    std::string_view equipment, Period period,
    absl::FunctionRef<absl::Status(std::string_view, std::string_view)> found) {
  ASSIGN_OR_RETURN(const KnownWord machine, RequireWord(Word::kEquipment, equipment));
  // No visit that began earlier than this can reach into the period.
  const int64_t earliest =
      period.is_open() ? 0 : std::max<int64_t>(1, period.start_ms - machine.longest_visit_ms);
  RETURN_IF_ERROR(
      transaction_.Query("SELECT unit, kind FROM unit_visits WHERE equipment = $1 AND time_ms >= $2 AND "
                         "time_ms < $3 AND end_ms >= $4 "
                         "ORDER BY time_ms, unit LIMIT 1000000",
                         {machine.key, earliest, period.end_ms, period.start_ms},
                         [&](const Row& row) { return found(row.Text(0), row.Text(1)); }));
  if (period.is_open()) return 0;
  ASSIGN_OR_RETURN(
      const auto untimed,
      transaction_.QueryInt("SELECT COUNT(*) FROM unit_visits WHERE equipment = $1 AND time_ms = 0",
                            {machine.key}));
  return untimed.value_or(0);
}

absl::Status UnitStore::List(const v1::ListUnitsRequest& request, v1::ListUnitsResponse& response) {
  ASSIGN_OR_RETURN(const int size, BoundedCount("page_size", request.page_size(), 100, kMaxAnswers));
  int64_t before_ms = INT64_MAX;
  const std::string_view token = request.page_token();
  const size_t space = token.find(' ');
  if (!token.empty() &&
      (space == std::string_view::npos || !absl::SimpleAtoi(token.substr(0, space), &before_ms)))
    return InvalidArgument("page_token is not one that this list gave");
  std::vector<store::Value> values = {before_ms, token.substr(space + 1), int64_t{size} + 1};
  // The defect "" is on every unit that has any.
  const bool by_defect = request.defective() || !request.defect().empty();
  const std::string_view id = by_defect ? "unit" : "id";
  std::string sql = absl::StrCat("SELECT ", id, " FROM ", by_defect ? "unit_defects" : "units",
                                 " WHERE (time_ms, ", id, ") < ($1, $2)");
  KnownWord defect, kind;
  if (!request.defect().empty()) {
    ASSIGN_OR_RETURN(defect, RequireWord(Word::kDefect, request.defect()));
  }
  if (by_defect) {
    values.emplace_back(defect.key);
    absl::StrAppend(&sql, " AND defect = $", values.size());
  }
  if (!request.kind().empty()) {
    ASSIGN_OR_RETURN(kind, RequireWord(Word::kKind, request.kind()));
    values.emplace_back(kind.key);
    absl::StrAppend(&sql, " AND kind = $", values.size());
  }
  absl::StrAppend(&sql, " ORDER BY time_ms DESC, ", id, " DESC LIMIT $3");
  ASSIGN_OR_RETURN(Ids ids, transaction_.QueryTexts(sql, values));
  const bool has_more = ids.size() > size;
  if (has_more) ids.pop_back();
  UnitsById units;
  RETURN_IF_ERROR(Load(ids, units));
  for (const std::string& one : ids) *response.add_units() = SummaryOf(units[one]);
  if (has_more) response.set_next_page_token(absl::StrCat(TimeOf(units[ids.back()]), " ", ids.back()));
  return absl::OkStatus();
}

absl::Status UnitStore::Commonest(Word type, google::protobuf::RepeatedPtrField<v1::UnitCount>& counts) {
  return transaction_.Query(
      "SELECT name, units FROM unit_words WHERE type = $1 AND units > 0 ORDER BY units DESC, name LIMIT 1000",
      {static_cast<int64_t>(type)}, [&](const Row& row) {
        v1::UnitCount& count = *counts.Add();
        count.set_name(row.Text(0));
        count.set_units(row.Int(1));
        return absl::OkStatus();
      });
}

absl::Status UnitStore::Count(v1::CountUnitsResponse& response) {
  RETURN_IF_ERROR(Commonest(Word::kKind, *response.mutable_kinds()));
  RETURN_IF_ERROR(Commonest(Word::kEquipment, *response.mutable_equipment()));
  return Commonest(Word::kDefect, *response.mutable_defects());
}

absl::StatusOr<UnitStore::KnownWord> UnitStore::RequireWord(Word type, std::string_view text) {
  ASSIGN_OR_RETURN(const std::string typed, CleanName(absl::StrCat("the ", NounOf(type)), text));
  KnownWord word{.key = type == Word::kKind ? absl::AsciiStrToLower(typed) : Folded(typed)};
  RETURN_IF_ERROR(transaction_.Query(
      "SELECT name, longest_visit_ms FROM unit_words WHERE type = $1 AND folded = $2 AND units > 0",
      {static_cast<int64_t>(type), word.key}, [&](const Row& row) {
        word.name = row.Text(0);
        word.longest_visit_ms = row.Int(1);
        return absl::OkStatus();
      }));
  if (!word.name.empty()) return word;
  google::protobuf::RepeatedPtrField<v1::UnitCount> counts;
  RETURN_IF_ERROR(Commonest(type, counts));
  std::vector<std::string> choices;
  std::ranges::transform(counts, std::back_inserter(choices), &v1::UnitCount::name);
  return NoSuch(NounOf(type), text, choices);
}

absl::StatusOr<UnitStore::Carriers> UnitStore::CarriersOf(const KnownWord& defect, std::string_view kind) {
  for (const bool simulated : {false, true}) {
    ASSIGN_OR_RETURN(
        const Ids kinds,
        transaction_.QueryTexts("SELECT kind FROM unit_defects WHERE defect = $1 AND simulated = $2 AND "
                                "($3 = '' OR kind = $3) ORDER BY time_ms DESC LIMIT 1000",
                                {defect.key, int64_t{simulated}, kind}));
    std::map<std::string, int> counts;
    for (const std::string& one : kinds) ++counts[one];
    if (!counts.empty())
      return Carriers{std::ranges::max_element(counts, {}, [](const auto& one) { return one.second; })->first,
                      simulated};
  }
  return FailedPrecondition("no ", kind, " has the defect ", Quoted(defect.name));
}

absl::StatusOr<Ids> UnitStore::Latest(const Carriers& like, Period period, int most) {
  return transaction_.QueryTexts(
      "SELECT id FROM units WHERE kind = $1 AND simulated = $2 AND time_ms >= $3 AND time_ms < $4 "
      "ORDER BY time_ms DESC, id DESC LIMIT $5",
      {like.kind, int64_t{like.simulated}, period.is_open() ? 0 : std::max<int64_t>(1, period.start_ms),
       period.end_ms, int64_t{most}});
}

}  // namespace tundish::graph::units
