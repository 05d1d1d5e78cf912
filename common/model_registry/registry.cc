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
    automatic BIGINT NOT NULL, PRIMARY KEY (model, version));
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

absl::Status DropOldAutomatic(Transaction& transaction, std::string_view model, LivePointer live,
                              int64_t keep) {
  std::vector<int64_t> batches;
  RETURN_IF_ERROR(
      transaction.Query("DELETE FROM model_versions WHERE model = $1 AND version IN (SELECT version FROM "
                        "model_versions WHERE model = $1 AND "
                        "automatic = 1 AND version <> $2 AND version <> $3 ORDER BY version DESC LIMIT 1000 "
                        "OFFSET $4) RETURNING batch",
                        {model, int64_t{live.version}, int64_t{live.previous}, keep}, [&](const Row& row) {
                          batches.push_back(row.Int(0));
                          return absl::OkStatus();
                        }));
  for (const int64_t batch : batches) RETURN_IF_ERROR(store::DeleteBlob(transaction, batch));
  return absl::OkStatus();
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

absl::Status Registry::Store(jobs::JobRun& run, std::string_view model, std::string_view bytes,
                             const v1::ModelCard& card, Decide decide) const {
  const std::string sha256 = Sha256Hex(bytes);
  store::Batch batch(*database_);
  RETURN_IF_ERROR(store::AddBlob(batch, bytes));
  return run.Finish([&](Transaction& transaction) -> absl::StatusOr<jobs::Outcome> {
    ASSIGN_OR_RETURN(const int64_t blob, batch.Publish(transaction));
    ASSIGN_OR_RETURN(const int64_t number, transaction.NextId(absl::StrCat("models/", model)));
    RETURN_IF_ERROR(transaction.Execute(
        "INSERT INTO model_versions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        {model, number, blob, sha256, static_cast<int64_t>(bytes.size()), run.job().creator(), NowMs(),
         store::Bytes{card.SerializeAsString()}, int64_t{card.automatic()}}));
    ASSIGN_OR_RETURN(const LivePointer live, ReadLive(transaction, model));
    ASSIGN_OR_RETURN(const auto decision, decide(transaction, live));
    if (decision.first) RETURN_IF_ERROR(SetLive(transaction, model, number));
    jobs::Outcome outcome{absl::StrCat("version ", number, " of ", model, decision.second)};
    ASSIGN_OR_RETURN(const v1::ModelVersion version, Get(transaction, model, number));
    outcome.result.PackFrom(version);
    return outcome;
  });
}

absl::Status Registry::Publish(jobs::JobRun& run, std::string_view model, std::string_view bytes,
                               const v1::ModelCard& card, bool promote) const {
  return Store(run, model, bytes, card, [&](Transaction&, LivePointer live) -> std::pair<bool, std::string> {
    const std::string loss = LossToBaseline(card);
    if (!promote) return {false, " is stored and, as asked, not live"};
    if (loss.empty()) return {true, " is live"};
    if (live.version == 0) return {true, " is live as there is no other, although " + loss};
    return {false, absl::StrCat(" is stored but not live, because ", loss, "; version ", live.version,
                                " stays live")};
  });
}

absl::Status Registry::PublishAutomatic(jobs::JobRun& run, std::string_view model, std::string_view bytes,
                                        const v1::ModelCard& card, const Contest& contest) const {
  return Store(
      run, model, bytes, card,
      [&](Transaction& transaction, LivePointer live) -> absl::StatusOr<std::pair<bool, std::string>> {
        RETURN_IF_ERROR(DropOldAutomatic(transaction, model, live, contest.keep));
        if (live.version != contest.against)
          return std::pair(
              false, absl::StrCat(" is not live, because version ", live.version, " went live meanwhile"));
        return std::pair(contest.no_worse,
                         absl::StrCat(contest.no_worse ? " is live: " : " is not live: ", contest.in_words));
      });
}

absl::StatusOr<std::vector<std::string>> Registry::LiveNames() const {
  return database_->ReadValue([](Transaction& transaction) {
    return transaction.QueryTexts("SELECT model FROM live_models ORDER BY model");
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

absl::Status Registry::Delete(const Call& call, std::string_view model, int version,
                              v1::DeleteModelVersionResponse& response) const {
  return store::WriteOnce(*database_, call, response, [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(*response.mutable_version(), Get(transaction, model, version));
    if (response.version().live())
      return FailedPrecondition(response.version().name(), " is live; promote another first");
    ASSIGN_OR_RETURN(
        const auto batch,
        transaction.QueryInt("DELETE FROM model_versions WHERE model = $1 AND version = $2 RETURNING batch",
                             {model, int64_t{version}}));
    RETURN_IF_ERROR(transaction.Execute(
        "UPDATE live_models SET previous = 0 WHERE model = $1 AND previous = $2", {model, int64_t{version}}));
    return store::DeleteBlob(transaction, *batch);
  });
}

}  // namespace tundish::model_registry
