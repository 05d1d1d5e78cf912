#include "common/datasets/times.h"

#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

// Each cell's time in ISO 8601, or its number.
absl::StatusOr<std::vector<std::string>> Read(const std::vector<std::string>& cells) {
  Rows rows = {{"time"}};
  for (const std::string& cell : cells) rows.push_back({cell});
  ASSIGN_OR_RETURN(const auto frame,
                   datasets::Frame::Read(TableOf(rows), [](std::string_view) { return false; }));
  ASSIGN_OR_RETURN(const datasets::Times times, datasets::ReadTimes(frame.columns()[0]));
  std::vector<std::string> texts(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) texts[i] = datasets::TimeAsText(times.values[i], times.dated);
  return texts;
}

TEST(Times, AreReadAsDatabasesAndEastAsianSheetsWriteThem) {
  EXPECT_THAT(Must(Read({"20260228", "20260301083000"})),
              testing::ElementsAre("2026-02-28T00:00:00Z", "2026-03-01T08:30:00Z"));
  EXPECT_THAT(Must(Read({"2026年3月1日 8:30"})), testing::ElementsAre("2026-03-01T08:30:00Z"));
}

TEST(Times, StayNumbersIfOneIsNoDate) {
  EXPECT_THAT(Must(Read({"20260228", "20260230"})), testing::ElementsAre("20260228", "20260230"));
}

TEST(Times, WithShortYearsAreRefusedForThat) {
  EXPECT_THAT(Read({"14.03.26 08:00"}), FailsWith(absl::StatusCode::kInvalidArgument, "four digits"));
}

}  // namespace
}  // namespace tundish::test
