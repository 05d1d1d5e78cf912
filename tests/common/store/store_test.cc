#include "common/store/blobs.h"
#include "common/store/requests.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

using absl::StatusCode;
using store::Transaction;

constexpr std::string_view kScripts[] = {"CREATE TABLE t (n BIGINT, x DOUBLE PRECISION, s TEXT, b BYTEA)",
                                         "ALTER TABLE t ADD COLUMN later TEXT"};

class Store : public StoreTest {
 protected:
  int64_t Count(const std::string& table) {
    return *Must(
        database_->ReadValue([&](Transaction& t) { return t.QueryInt("SELECT COUNT(*) FROM " + table); }));
  }
  void MakeTable() { Must(database_->Migrate("test", absl::MakeSpan(kScripts, 1))); }
  static absl::Status AddRow(Transaction& t) { return t.Execute("INSERT INTO t (n) VALUES (1)"); }
};

TEST_P(Store, KeepsValuesExactlyWhetherWrittenOneByOneOrInBulk) {
  MakeTable();
  const std::string text = "'; DROP TABLE t; -- $1 \\N\t\n偏";
  const std::string bytes("\0\xFF\\x", 4);
  const std::vector<store::Value> row = {INT64_MIN, 0.1 + 0.2, text, store::Bytes{bytes}};
  Must(database_->Write([&](Transaction& t) {
    Must(t.Execute("INSERT INTO t VALUES ($1, $2, $3, $4)", row));
    return t.InsertRows({"t", "n, x, s, b"}, row);
  }));
  Must(database_->Read([&](Transaction& t) {
    return t.Query("SELECT * FROM t", {}, [&](const store::Row& read) {
      EXPECT_EQ(std::tuple(read.Int(0), read.Real(1), read.Text(2), read.Blob(3)),
                std::tuple(INT64_MIN, 0.1 + 0.2, text, bytes));
      return absl::OkStatus();
    });
  }));
  EXPECT_EQ(Count("t"), 2);
}

TEST_P(Store, LeavesNothingOfAWriteThatFails) {
  MakeTable();
  EXPECT_FALSE(database_
                   ->Write([](Transaction& t) {
                     Must(AddRow(t));
                     return t.Execute("INSERT INTO nowhere VALUES (1)");
                   })
                   .ok());
  EXPECT_EQ(Count("t"), 0);
}

TEST_P(Store, MigratesForwardsAndRefusesANewerStore) {
  MakeTable();
  Must(database_->Write(AddRow));
  ASSERT_OK(database_->Migrate("test", kScripts));
  EXPECT_EQ(Count("t WHERE later IS NULL"), 1);
  EXPECT_THAT(database_->Migrate("test", absl::MakeSpan(kScripts, 1)),
              FailsWith(StatusCode::kFailedPrecondition, "newer Tundish"));
}

TEST_P(Store, LosesNoUpdateWhenReplicasWriteAtOnce) {
  MakeTable();
  Must(database_->Write(AddRow));
  {
    std::vector<std::jthread> replicas(3);
    for (std::jthread& replica : replicas) {
      replica = std::jthread([database = OpenDatabase()] {
        for (int i = 0; i < 20; ++i) {
          EXPECT_OK(database->Write([](Transaction& t) {
            return t.Execute("UPDATE t SET n = $1", {*Must(t.QueryInt("SELECT n FROM t")) + 1});
          }));
        }
      });
    }
  }
  EXPECT_EQ(Count("t WHERE n = 61"), 1);
}

TEST_P(Store, KeepsALargeWriteOnlyIfItIsPublished) {
  std::string bytes(9 << 20, 'x');
  bytes.back() = 'y';
  {
    store::Batch dropped(*database_);
    Must(store::AddBlob(dropped, bytes));
    EXPECT_GT(Count("blob_chunks"), 0);
  }
  EXPECT_EQ(Count("blob_chunks"), 0);

  store::Batch kept(*database_);
  store::Batch stalled(*database_);
  Must(store::AddBlob(kept, bytes));
  Must(store::AddBlob(stalled, bytes));
  int64_t id = 0;
  Must(store::SweepBatches(*database_, absl::Hours(1)));
  Must(database_->Write([&](Transaction& t) {
    id = Must(kept.Publish(t));
    return absl::OkStatus();
  }));
  Must(store::SweepBatches(*database_, absl::ZeroDuration()));
  EXPECT_THAT(database_->Write([&](Transaction& t) { return stalled.Publish(t).status(); }),
              FailsWith(StatusCode::kAborted, "swept"));
  EXPECT_EQ(Count("blob_chunks"), 9);
  EXPECT_TRUE(Must(database_->ReadValue([&](Transaction& t) { return store::ReadBlob(t, id); })) == bytes);
}

TEST_P(Store, CarriesARequestOutOnceAndRepeatsItsAnswer) {
  MakeTable();
  Call call{.caller = "mes", .method = "S/M", .request_id = "1", .request_sha256 = "a"};
  const auto write = [&](const std::string& answer) -> absl::StatusOr<std::string> {
    common::v1::GetCallerResponse response;
    RETURN_IF_ERROR(store::WriteOnce(*database_, call, response, [&](Transaction& t) {
      response.set_name(answer);
      return AddRow(t);
    }));
    return response.name();
  };
  EXPECT_EQ(Must(write("first")), "first");
  EXPECT_EQ(Must(write("second")), "first");
  call.request_sha256 = "b";
  EXPECT_THAT(write("other"), FailsWith(StatusCode::kAlreadyExists, "another call"));
  call.caller = "lab";
  EXPECT_EQ(Must(write("lab's")), "lab's");
  EXPECT_EQ(Count("t"), 2);
}

ON_BOTH_STORES(Store);

TEST(Postgres, IsUnavailableWhileDownAndWorksAgainAfterwards) {
  NEED_PROGRAM("postgres");
  const auto postgres = Must(Postgres::Start());
  const auto database = Must(store::Database::Open(postgres->url(), "test"));
  const auto count = [](Transaction& t) { return t.NextId("n").status(); };
  postgres->Stop();
  EXPECT_THAT(database->Write(count), FailsWith(StatusCode::kUnavailable, "PostgreSQL"));
  Must(postgres->Restart());
  EXPECT_OK(database->Write(count));
}

TEST(Postgres, KeepsThePasswordOfABadUrlOutOfTheError) {
  for (const char* url : {"postgresql://u:secret@[::1/db", "postgresql://u:secret%zz@127.0.0.1/db"}) {
    const absl::Status status = store::Database::Open(url, "test").status();
    EXPECT_THAT(status, FailsWith(StatusCode::kInvalidArgument, "does not parse"));
    EXPECT_THAT(status.message(), testing::Not(testing::HasSubstr("secret")));
  }
}

}  // namespace
}  // namespace tundish::test
