#include "common/model_registry/registry.h"

#include <absl/strings/str_format.h>

#include "common/base/crypto.h"
#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/base/time.h"
#include "common/store/blobs.h"
#include "common/store/requests.h"

namespace tundish::model_registry {
namespace {

namespace v1 = common::v1;
using store::Row;
using store::Transaction;

constexpr std::string_view kMigrations[] = {R"sql(
  CREATE TABLE model_versions (
    model TEXT NOT NULL, version BIGINT NOT NULL, batch BIGINT NOT NULL, sha256 TEXT NOT NULL,
    size_bytes BIGINT NOT NULL, creator TEXT NOT NULL, create_ms BIGINT NOT NULL, card BYTEA NOT NULL,
    PRIMARY KEY (model, version));
  CREATE TABLE live_models (model TEXT PRIMARY KEY, version BIGINT NOT NULL, previous BIGINT NOT NULL);
)sql"};

absl::StatusOr<LivePointer> ReadLive(Transaction& transaction, std::string_view model) {
  LivePointer live;
  RETURN_IF_ERROR(transaction.Query("SELECT version, previous FROM live_models WHERE model = $1", {model},
                                    [&](const Row& row) {
                                      live = {static_cast<int>(row.Int(0)), static_cast<int>(row.Int(1))};
                                      return absl::OkStatus();
                                    }));
  return live;
}

absl::Status SetLive(Transaction& transaction, std::string_view model, int64_t version) {
  return transaction.Execute(
      "INSERT INTO live_models VALUES ($1, $2, 0) ON CONFLICT (model) "
      "DO UPDATE SET previous = live_models.version, version = $2 WHERE live_models.version <> $2",
      {model, version});
}

// In words, or "" if it does not lose.
std::string LossToBaseline(const v1::ModelCard& card) {
  if (card.scores().empty()) return "";
  const v1::Score& score = card.scores(0);
  if (!score.has_value() || !score.has_baseline()) return "";
  if (score.lower_is_better() ? score.value() <= score.baseline() : score.value() >= score.baseline())
    return "";
  return absl::StrFormat("its %s of %.4g loses to the baseline's %.4g", score.name(), score.value(),
                         score.baseline());
}

}  // namespace

absl::StatusOr<Registry> Registry::Open(store::Database& database, std::string process) {
  RETURN_IF_ERROR(database.Migrate("model_registry", kMigrations));
  return Registry(database, std::move(process));
}

absl::Status Registry::Select(Transaction& transaction, std::string_view condition, store::Values parameters,
                              absl::FunctionRef<void(int64_t, v1::ModelVersion)> take) const {
  const std::string sql = absl::StrCat(
      "SELECT v.model, v.version, sha256, size_bytes, creator, create_ms, card, l.version, batch "
      "FROM model_versions v LEFT JOIN live_models l ON l.model = v.model WHERE ",
      condition);
  return transaction.Query(sql, parameters, [&](const Row& row) -> absl::Status {
    v1::ModelVersion version;
    version.set_name(absl::StrCat(process_, "/models/", row.Text(0), "/versions/", row.Int(1)));
    version.set_model(row.Text(0));
    version.set_version(row.Int(1));
    version.set_sha256(row.Text(2));
    version.set_size_bytes(row.Int(3));
    version.set_creator(row.Text(4));
    *version.mutable_create_time() = TimestampFromMs(row.Int(5));
    RETURN_IF_ERROR(row.Parse(6, *version.mutable_card()));
    version.set_live(row.Int(7) == row.Int(1));
    take(row.Int(8), std::move(version));
    return absl::OkStatus();
  });
}

absl::StatusOr<v1::ModelVersion> Registry::Get(Transaction& transaction, std::string_view model,
                                               int version) const {
  std::optional<v1::ModelVersion> found;
  RETURN_IF_ERROR(
      Select(transaction, "v.model = $1 AND (v.version = $2 OR ($2 = 0 AND v.version = l.version))",
             {model, int64_t{version}}, [&](int64_t, v1::ModelVersion row) { found = std::move(row); }));
  if (found) return *std::move(found);
  ASSIGN_OR_RETURN(const auto latest,
                   transaction.QueryInt("SELECT MAX(version) FROM model_versions WHERE model = $1", {model}));
  if (latest) {
    return absl::NotFoundError(absl::StrCat("model ", Quoted(model), " has no ",
                                            version == 0 ? "live version" : absl::StrCat("version ", version),
                                            "; its latest is version ", *latest));
  }
  ASSIGN_OR_RETURN(const auto models,
                   transaction.QueryTexts("SELECT DISTINCT model FROM model_versions ORDER BY model"));
  return NoSuch("trained model", model, models);
}

absl::Status Registry::Publish(jobs::JobRun& run, std::string_view model, std::string_view bytes,
                               const v1::ModelCard& card, bool promote) const {
  const std::string sha256 = Sha256Hex(bytes);
  store::Batch batch(*database_);
  RETURN_IF_ERROR(store::AddBlob(batch, bytes));
  return run.Finish([&](Transaction& transaction) -> absl::StatusOr<jobs::Outcome> {
    ASSIGN_OR_RETURN(const int64_t blob, batch.Publish(transaction));
    ASSIGN_OR_RETURN(const int64_t number, transaction.NextId(absl::StrCat("models/", model)));
    RETURN_IF_ERROR(
        transaction.Execute("INSERT INTO model_versions VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
                            {model, number, blob, sha256, static_cast<int64_t>(bytes.size()),
                             run.job().creator(), NowMs(), store::Bytes{card.SerializeAsString()}}));
    ASSIGN_OR_RETURN(const LivePointer live, ReadLive(transaction, model));
    const std::string loss = LossToBaseline(card);
    jobs::Outcome outcome{absl::StrCat("version ", number, " of ", model)};
    if (!promote) {
      outcome.message += " is stored and, as asked, not live";
    } else if (!loss.empty() && live.version != 0) {
      absl::StrAppend(&outcome.message, " is stored but not live, because ", loss, "; version ", live.version,
                      " stays live");
    } else {
      absl::StrAppend(&outcome.message, " is live", loss.empty() ? "" : " as there is no other, although ",
                      loss);
      RETURN_IF_ERROR(SetLive(transaction, model, number));
    }
    ASSIGN_OR_RETURN(const v1::ModelVersion version, Get(transaction, model, number));
    outcome.result.PackFrom(version);
    return outcome;
  });
}

absl::StatusOr<LivePointer> Registry::Live(std::string_view model) const {
  return database_->ReadValue([&](Transaction& transaction) { return ReadLive(transaction, model); });
}

absl::StatusOr<v1::ModelVersion> Registry::Get(std::string_view model, int version) const {
  return database_->ReadValue([&](Transaction& transaction) { return Get(transaction, model, version); });
}

absl::StatusOr<std::string> Registry::ReadBytes(const v1::ModelVersion& version) const {
  ASSIGN_OR_RETURN(
      std::string bytes, database_->ReadValue([&](Transaction& transaction) -> absl::StatusOr<std::string> {
        ASSIGN_OR_RETURN(
            const auto batch,
            transaction.QueryInt("SELECT batch FROM model_versions WHERE model = $1 AND version = $2",
                                 {version.model(), int64_t{version.version()}}));
        return store::ReadBlob(transaction, batch.value_or(0));
      }));
  if (Sha256Hex(bytes) != version.sha256())
    return absl::DataLossError(absl::StrCat(version.name(), " does not match its checksum"));
  return bytes;
}

absl::Status Registry::List(const v1::ListModelVersionsRequest& request,
                            v1::ListModelVersionsResponse& response) const {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  int64_t last = 0;
  return database_->Read([&](Transaction& transaction) {
    return Select(transaction, "batch < $1 AND ($2 = '' OR v.model = $2) ORDER BY batch DESC LIMIT $3",
                  {page.KeyBound(), request.model(), int64_t{page.size + 1}},
                  [&](int64_t batch, v1::ModelVersion version) {
                    if (response.versions_size() == page.size)
                      return response.set_next_page_token(absl::StrCat(last));
                    *response.add_versions() = std::move(version);
                    last = batch;
                  });
  });
}

absl::Status Registry::Promote(const Call& call, std::string_view model, int version,
                               v1::PromoteModelVersionResponse& response) const {
  return store::WriteOnce(*database_, call, response, [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(*response.mutable_version(), Get(transaction, model, version));
    response.mutable_version()->set_live(true);
    return SetLive(transaction, model, response.version().version());
  });
}

}  // namespace tundish::model_registry
