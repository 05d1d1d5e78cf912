// What each release stored gives the answers that it gave then. The script `write` records a release.
#include "common/table_readers/read_table.h"
#include "tests/support/fixtures.h"
#include "tests/support/stack.h"

namespace tundish::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;

// Processors round differently.
bool Agree(const std::string& recorded, const std::string& given) {
  double old_number = 0, new_number = 0;
  return recorded == given || (absl::StrContains(recorded, '.') && absl::SimpleAtod(recorded, &old_number) &&
                               absl::SimpleAtod(given, &new_number) &&
                               std::abs(new_number - old_number) <= 1e-5 + 1e-3 * std::abs(old_number));
}

// Between two answers in CSV. A later version may add columns, and reword sentences.
std::vector<std::string> Differences(std::string_view recorded_csv, std::string_view given_csv) {
  constexpr std::string_view kSentences[] = {"why",   "message",  "sentence", "text",    "filter",
                                             "flags", "evidence", "summary",  "classes", "notes"};
  const Rows recorded = RowsOf(Must(table_readers::ReadTable("recorded", recorded_csv, {.delimiter = ","})));
  const Rows given = RowsOf(Must(table_readers::ReadTable("given", given_csv, {.delimiter = ","})));
  if (recorded.size() != given.size()) return {absl::StrCat(given.size(), " rows, not ", recorded.size())};
  std::vector<std::string> differences;
  for (size_t c = 0; c < recorded[0].size(); ++c) {
    const std::string& name = recorded[0][c];
    const size_t place = std::ranges::find(given[0], name) - given[0].begin();
    if (place == given[0].size()) return {"no column " + name};
    for (size_t row = 1; row < recorded.size() && std::ranges::count(kSentences, name) == 0; ++row) {
      if (!Agree(recorded[row][c], given[row][place]))
        differences.push_back(absl::StrCat(name, " is ", given[row][place], ", not ", recorded[row][c]));
    }
  }
  return differences;
}

TEST(Answers, MayDifferOnlyByRoundingWordingAndNewColumns) {
  const std::string recorded = "id,p,why\n007,0.5,so\n";
  EXPECT_THAT(Differences(recorded, "new,p,id,why\n1,0.50001,007,thus\n"), IsEmpty());
  for (const char* other :
       {"id,p,why\n7,0.5,so\n", "id,p,why\n007,0.502,so\n", "id,why\n007,so\n", "id,p,why\n"})
    EXPECT_EQ(Differences(recorded, other).size(), 1) << other;
}

class Releases : public StoreTest {
 protected:
  // In the folder with the release's files.
  std::string Run(std::string_view command) const {
    const Ran ran = Must(RunProgram(
        {"bash", "-c", absl::StrCat("cd \"$0\" && tundish ", command), folder_.path()},
        {"TUNDISH_DATA=" + data_.string(), "TUNDISH_DATABASE=", "TUNDISH_TOKEN=", "TUNDISH_CONFIG="}));
    EXPECT_EQ(ran.status, 0) << command << ": " << ran.errors;
    return ran.output;
  }

  void Check(const fs::path& release) {
    ASSERT_EQ(Must(RunProgram({"tar", "-xzf", release / "store.tar.gz", "-C", folder_.path()})).status, 0);
    // A backup's files are whole SQLite stores, so that engine opens them as after an upgrade in place.
    const std::string stores = postgres_ ? location() : (folder_.path() / "backup").string();
    data_ = folder_.path() / "no stack";
    if (postgres_) Run("restore backup --replace --database " + stores);
    const auto stack = Must(Stack::Start({"--database", stores}));
    data_ = stack->data();

    const std::string answers = "\n" + Must(ReadFile(release / "answers.txt"));
    int asked = 0;
    for (const std::string_view entry : absl::StrSplit(answers, "\n$ ", absl::SkipEmpty())) {
      const auto [question, recorded] =
          std::pair<std::string, std::string>(absl::StrSplit(entry, absl::MaxSplits('\n', 1)));
      EXPECT_THAT(Differences(recorded, Run(question + " --format csv")), IsEmpty()) << question;
      ++asked;
    }
    EXPECT_GT(asked, 40);

    // Work goes on from what is stored: a queue, a merge, a dataset with outcomes, and the miner's pool.
    Run("review accept plant --all");
    Run("graph unmerge plant 'edge crak'");
    EXPECT_THAT(Run("graph export plant"),
                testing::AllOf(HasSubstr("steam,causes,scale pit"), HasSubstr("edge crak,")));
    EXPECT_THAT(Run("diagnosis train cases"), HasSubstr("cases.csv and 1 outcome"));
    Run("rules mine network --rounds 1 --pool steel");
  }

  fs::path data_;
};

TEST_P(Releases, OpenWholeAndGiveTheirRecordedAnswers) {
  int releases = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(SourcePath("tests/releases"))) {
    if (!entry.is_directory()) continue;
    SCOPED_TRACE(entry.path().filename());
    Check(entry.path());
    fs::remove_all(folder_.path() / "backup");
    ++releases;
  }
  EXPECT_GT(releases, 0);
}

ON_BOTH_STORES(Releases);

}  // namespace
}  // namespace tundish::test
