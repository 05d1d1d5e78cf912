#pragma once

#include <gtest/gtest.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "common/base/files.h"
#include "common/snapshot/snapshot.h"
#include "common/store/database.h"
#include "common/table/table.h"
#include "tests/support/matchers.h"
#include "tests/support/paths.h"
#include "tests/support/postgres.h"

// Skips a test that lacks what it needs, and says so. Under CI that is a failure.
#define SKIP_UNLESS(condition, lack)                    \
  do {                                                  \
    if (condition) break;                               \
    if (std::getenv("CI") != nullptr) FAIL() << (lack); \
    GTEST_SKIP() << (lack);                             \
  } while (false)

#define NEED_PROGRAM(name) \
  SKIP_UNLESS(::tundish::test::OnPath(name), std::string(name) + " is not on the PATH")
#define NEED_DATA(path)                                                 \
  SKIP_UNLESS(std::filesystem::exists(::tundish::test::DataPath(path)), \
              std::string(path) + " is not in the data folder")

namespace tundish::test {

bool OnPath(std::string_view program);

using Rows = std::vector<std::vector<std::string>>;

// As a reader gives it: no column names, and any header among the rows.
Table TableOf(const Rows& rows, std::string source = "test.csv");
Rows RowsOf(const Table& table);

// Revision 1 of graph "test", imported from "test.csv". A repeated triple has several sources. The relations
// "causes", "caused by", "remedy" and "cures" have their roles, and others describe.
snapshot::SnapshotPtr SnapshotOf(const std::vector<std::array<std::string, 3>>& triples);

// Polls until `done`, for a minute at most.
bool Eventually(absl::FunctionRef<bool()> done);

// Runs each test on an empty SQLite store and on an empty PostgreSQL one: see ON_BOTH_STORES.
class StoreTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  std::string location() const { return postgres_ ? postgres_->url() : folder_.path().string(); }
  // Another way into the same store, as a second replica has.
  std::unique_ptr<store::Database> OpenDatabase() const {
    return Must(store::Database::Open(location(), "test"));
  }

  TemporaryFolder folder_ = Must(TemporaryFolder::Make());
  std::unique_ptr<Postgres> postgres_;
  std::unique_ptr<store::Database> database_;
};

#define ON_BOTH_STORES(suite)                                                \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values("sqlite", "postgres"), \
                           [](const auto& info) { return info.param; })

}  // namespace tundish::test
