#include "services/property/specifications.h"

#include <cmath>

#include "common/base/status.h"
#include "common/base/time.h"
#include "common/store/requests.h"
#include "services/property/coil_encoder.h"

namespace tundish::property {
namespace {

using store::Transaction;

constexpr std::string_view kMigrations[] = {R"sql(
  CREATE TABLE specifications (
    model TEXT NOT NULL, version BIGINT NOT NULL, body BYTEA NOT NULL, PRIMARY KEY (model, version));
)sql"};

absl::StatusOr<int64_t> LatestVersion(Transaction& transaction, const std::string& model) {
  ASSIGN_OR_RETURN(const auto latest,
                   transaction.QueryInt("SELECT MAX(version) FROM specifications WHERE model = $1", {model}));
  return latest.value_or(0);
}

bool Holds(const v1::Specification& band, double thickness) {
  return (!band.has_thickness_over() || thickness > band.thickness_over() ||
          (band.includes_start() && thickness == band.thickness_over())) &&
         (!band.has_thickness_up_to() || thickness <= band.thickness_up_to());
}

}  // namespace

Specifications::Specifications(v1::SpecificationSet set) : set_(std::move(set)) {
  for (int i = 0; i < set_.specifications_size(); ++i) {
    const v1::Specification& band = set_.specifications(i);
    bands_[WordKey(band.grade())][band.limit().target()].push_back(i);
  }
}

v1::Conformance Specifications::Find(std::string_view grade, double thickness) const {
  v1::Conformance found;
  found.set_specification_version(version());
  const auto without_limits = [&](const auto&... why) {
    found.clear_limits();
    found.set_specification(absl::StrCat(why..., " (version ", version(), ")"));
    return found;
  };
  const auto own = grade.empty() ? bands_.end() : bands_.find(WordKey(grade));
  const auto any = bands_.find("");
  // A grade that the sheet does not know may have stricter limits than those for any grade.
  if (own == bands_.end() && bands_.size() > (any == bands_.end() ? 0 : 1)) {
    return grade.empty() ? without_limits("none: the coil's grade is not given")
                         : without_limits("none for grade ", Quoted(grade));
  }
  std::string name = "any grade";
  std::pair<double, std::string> start = {-INFINITY, ""};
  std::pair<double, std::string> end = {INFINITY, ""};
  for (const auto& family : {own, any}) {
    if (family == bands_.end()) continue;
    for (const auto& [target, bands] : family->second) {
      if (std::ranges::find(found.limits(), target, &v1::Limit::target) != found.limits().end()) continue;
      const auto fitting =
          std::ranges::find_if(bands, [&](int i) { return Holds(set_.specifications(i), thickness); });
      if (fitting == bands.end()) {
        return std::isnan(thickness)
                   ? without_limits("none: the coil's thickness is not given")
                   : without_limits("none for ", Quoted(target), " at a thickness of ", thickness);
      }
      const v1::Specification& band = set_.specifications(*fitting);
      *found.add_limits() = band.limit();
      if (family == own) name = band.grade();
      if (band.has_thickness_over())
        start = std::max(start,
                         {band.thickness_over(),
                          absl::StrCat(band.includes_start() ? " from " : " over ", band.thickness_over())});
      if (band.has_thickness_up_to())
        end = std::min(end, {band.thickness_up_to(), absl::StrCat(" up to ", band.thickness_up_to())});
    }
  }
  found.set_specification(absl::StrCat(name, start.second.empty() && end.second.empty() ? "" : ",",
                                       start.second, end.second, " (version ", version(), ")"));
  return found;
}

absl::StatusOr<std::unique_ptr<SpecificationStore>> SpecificationStore::Open(store::Database& database) {
  RETURN_IF_ERROR(database.Migrate("specifications", kMigrations));
  return std::unique_ptr<SpecificationStore>(new SpecificationStore(database));
}

absl::Status SpecificationStore::Add(const Call& call, const std::string& model, v1::SpecificationSet set,
                                     v1::ImportSpecificationsResponse& response) {
  return store::WriteOnce(database_, call, response, [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const int64_t latest, LatestVersion(transaction, model));
    set.set_version(latest + 1);
    set.set_creator(call.caller);
    *set.mutable_create_time() = TimestampFromMs(NowMs());
    *response.mutable_specifications() = set;
    return transaction.Execute("INSERT INTO specifications VALUES ($1, $2, $3)",
                               {model, latest + 1, store::Bytes{set.SerializeAsString()}});
  });
}

absl::StatusOr<v1::SpecificationSet> SpecificationStore::Get(const std::string& model, int version) const {
  return database_.ReadValue([&](Transaction& transaction) -> absl::StatusOr<v1::SpecificationSet> {
    ASSIGN_OR_RETURN(const int64_t latest, LatestVersion(transaction, model));
    if (latest == 0)
      return absl::NotFoundError(absl::StrCat("model ", Quoted(model), " has no specifications"));
    if (version < 0 || version > latest)
      return absl::NotFoundError(absl::StrCat("its specifications have versions 1 to ", latest));
    v1::SpecificationSet set;
    RETURN_IF_ERROR(transaction.Query("SELECT body FROM specifications WHERE model = $1 AND version = $2",
                                      {model, version == 0 ? latest : version},
                                      [&](const store::Row& row) { return row.Parse(0, set); }));
    return set;
  });
}

absl::StatusOr<std::shared_ptr<const Specifications>> SpecificationStore::InForce(const std::string& model) {
  const absl::StatusOr<int64_t> latest =
      database_.ReadValue([&](Transaction& transaction) { return LatestVersion(transaction, model); });
  const std::lock_guard lock(mutex_);
  if (!latest.ok() && !in_force_.contains(model)) return latest.status();
  std::shared_ptr<const Specifications>& known = in_force_[model];
  if (latest.ok() && *latest > (known == nullptr ? 0 : known->version())) {
    ASSIGN_OR_RETURN(v1::SpecificationSet set, Get(model, *latest));
    known = std::make_shared<Specifications>(std::move(set));
  }
  return known;
}

}  // namespace tundish::property
