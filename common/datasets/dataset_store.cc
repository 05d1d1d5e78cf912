#include "common/datasets/dataset_store.h"

#include <absl/strings/numbers.h>

#include <deque>

#include "common/base/paging.h"
#include "common/base/status.h"
#include "common/base/time.h"
#include "common/store/batch.h"
#include "common/store/requests.h"

namespace tundish::datasets {
namespace {

namespace v1 = common::v1;
using store::Bytes;
using store::Row;
using store::Transaction;

// `body` is a Dataset. A chunk is a Table whose number columns hold every cell that is a number.
constexpr std::string_view kMigrations[] = {R"sql(
  CREATE TABLE datasets (id BIGINT PRIMARY KEY, model TEXT NOT NULL, body BYTEA NOT NULL);
  CREATE TABLE dataset_files (
    dataset BIGINT NOT NULL, position BIGINT NOT NULL, batch BIGINT NOT NULL, sha256 TEXT NOT NULL,
    PRIMARY KEY (dataset, position));
  CREATE TABLE dataset_chunks (
    batch BIGINT NOT NULL, position BIGINT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (batch, position));
)sql"};

constexpr store::TableColumns kChunks = {"dataset_chunks", "batch, position, data"};

// A file's rows, on their way into a dataset.
class Upload {
 public:
  Upload(store::Database& database, const Frame& frame, std::string_view sha256)
      : batch_(database), frame_(frame), sha256_(sha256) {}

  absl::Status Stage() {
    const int step = std::max<int>(1, 250'000 / std::max<size_t>(frame_.columns().size(), 1));
    for (int begin = 0; begin < frame_.rows(); begin += step) {
      chunks_.push_back(frame_.ToProto(begin, std::min(begin + step, frame_.rows())).SerializeAsString());
      RETURN_IF_ERROR(batch_.Add(kChunks, {int64_t{begin}, Bytes{chunks_.back()}}));
    }
    return absl::OkStatus();
  }

  absl::Status AddTo(Transaction& transaction, int64_t id, v1::Dataset& dataset) {
    RETURN_IF_ERROR(CheckTableSize(int64_t{dataset.row_count()} + frame_.rows(), dataset.columns_size(), 0));
    ASSIGN_OR_RETURN(const int64_t batch, batch_.Publish(transaction));
    RETURN_IF_ERROR(transaction.Execute("INSERT INTO dataset_files VALUES ($1, $2, $3, $4)",
                                        {id, int64_t{dataset.files_size()}, batch, sha256_}));
    dataset.add_files(frame_.source());
    dataset.set_row_count(dataset.row_count() + frame_.rows());
    return transaction.Execute(
        "INSERT INTO datasets VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET body = $3",
        {id, dataset.model(), Bytes{dataset.SerializeAsString()}});
  }

 private:
  std::deque<std::string> chunks_;
  store::Batch batch_;
  const Frame& frame_;
  std::string_view sha256_;
};

}  // namespace

absl::StatusOr<DatasetStore> DatasetStore::Open(store::Database& database, std::string process) {
  RETURN_IF_ERROR(database.Migrate("datasets", kMigrations));
  return DatasetStore(database, std::move(process) + "/datasets/");
}

int64_t DatasetStore::IdOf(std::string_view name) const {
  int64_t id = 0;
  return IsName(name) && absl::SimpleAtoi(name.substr(prefix_.size()), &id) ? id : 0;
}

absl::StatusOr<v1::Dataset> DatasetStore::Get(Transaction& transaction, std::string_view name) const {
  v1::Dataset dataset;
  RETURN_IF_ERROR(transaction.Query("SELECT body FROM datasets WHERE id = $1", {IdOf(name)},
                                    [&](const Row& row) { return row.Parse(0, dataset); }));
  if (dataset.name().empty())
    return absl::NotFoundError(
        absl::StrCat("no dataset ", Quoted(name), "; `tundish datasets list` shows those that there are"));
  return dataset;
}

absl::StatusOr<v1::Dataset> DatasetStore::Get(std::string_view name) const {
  return database_->ReadValue([&](Transaction& transaction) { return Get(transaction, name); });
}

absl::Status DatasetStore::Create(const Call& call, std::string_view model, const Frame& frame,
                                  std::string_view sha256, Commit commit) const {
  Upload upload(*database_, frame, sha256);
  RETURN_IF_ERROR(upload.Stage());
  int64_t id = 0;
  RETURN_IF_ERROR(database_->Write([&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(id, transaction.NextId("datasets"));
    return absl::OkStatus();
  }));
  v1::Dataset dataset;
  dataset.set_name(absl::StrCat(prefix_, id));
  dataset.set_model(model);
  for (const Series& series : frame.columns()) dataset.add_columns(series.name);
  dataset.set_creator(call.caller);
  *dataset.mutable_create_time() = TimestampFromMs(NowMs());
  return commit(dataset.name(),
                [&](Transaction& transaction) { return upload.AddTo(transaction, id, dataset); });
}

absl::Status DatasetStore::Append(const Call& call, std::string_view name, const Frame& frame,
                                  std::string_view sha256, v1::AppendRowsResponse& response) const {
  Upload upload(*database_, frame, sha256);
  RETURN_IF_ERROR(upload.Stage());
  return store::WriteOnce(*database_, call, response, [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(*response.mutable_dataset(), Get(transaction, name));
    ASSIGN_OR_RETURN(
        const auto twin,
        transaction.QueryInt("SELECT position FROM dataset_files WHERE dataset = $1 AND sha256 = $2",
                             {IdOf(name), sha256}));
    if (twin) return absl::OkStatus();
    response.set_added_rows(frame.rows());
    return upload.AddTo(transaction, IdOf(name), *response.mutable_dataset());
  });
}

absl::Status DatasetStore::Delete(const Call& call, std::string_view name,
                                  absl::FunctionRef<absl::Status(Transaction&, const v1::Dataset&)> check,
                                  v1::DeleteDatasetResponse& response) const {
  return store::WriteOnce(*database_, call, response, [&](Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(*response.mutable_dataset(), Get(transaction, name));
    RETURN_IF_ERROR(check(transaction, response.dataset()));
    for (const char* sql :
         {"DELETE FROM dataset_chunks WHERE batch IN (SELECT batch FROM dataset_files WHERE dataset = $1)",
          "DELETE FROM dataset_files WHERE dataset = $1", "DELETE FROM datasets WHERE id = $1"})
      RETURN_IF_ERROR(transaction.Execute(sql, {IdOf(name)}));
    return absl::OkStatus();
  });
}

absl::StatusOr<Frame> DatasetStore::Load(std::string_view name) const {
  return database_->ReadValue([&](Transaction& transaction) -> absl::StatusOr<Frame> {
    ASSIGN_OR_RETURN(const v1::Dataset dataset, Get(transaction, name));
    std::vector<std::pair<int64_t, int64_t>> chunks;
    RETURN_IF_ERROR(transaction.Query(
        "SELECT c.batch, c.position FROM dataset_files f JOIN dataset_chunks c ON c.batch = f.batch "
        "WHERE f.dataset = $1 ORDER BY f.position, c.position",
        {IdOf(name)}, [&](const Row& row) {
          chunks.emplace_back(row.Int(0), row.Int(1));
          return absl::OkStatus();
        }));
    // One at a time, since PostgreSQL's client holds a whole result.
    Frame frame;
    for (const auto& [batch, position] : chunks) {
      v1::Table part;
      RETURN_IF_ERROR(transaction.Query("SELECT data FROM dataset_chunks WHERE batch = $1 AND position = $2",
                                        {batch, position},
                                        [&](const Row& row) { return row.Parse(0, part); }));
      frame.Append(Frame::FromProto(part));
    }
    if (frame.rows() != dataset.row_count())
      return absl::DataLossError(absl::StrCat(name, " lacks some of its rows"));
    return frame;
  });
}

absl::Status DatasetStore::List(const v1::ListDatasetsRequest& request,
                                v1::ListDatasetsResponse& response) const {
  ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  return database_->Read([&](Transaction& transaction) {
    return transaction.Query(
        "SELECT id, body FROM datasets WHERE id < $1 AND ($2 = '' OR model = $2) ORDER BY id DESC LIMIT $3",
        {page.KeyBound(), request.model(), int64_t{page.size + 1}}, [&](const Row& row) {
          if (response.datasets_size() < page.size) return row.Parse(1, *response.add_datasets());
          response.set_next_page_token(absl::StrCat(row.Int(0) + 1));
          return absl::OkStatus();
        });
  });
}

}  // namespace tundish::datasets
