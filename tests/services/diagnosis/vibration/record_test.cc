#include "services/diagnosis/vibration/record.h"

#include "services/diagnosis/vibration/vibration.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

namespace v1 = diagnosis::v1;
using diagnosis::vibration::Record;
using testing::ElementsAre;
using testing::HasSubstr;

auto IsRefused(const std::string& words) { return FailsWith(absl::StatusCode::kInvalidArgument, words); }

absl::StatusOr<Record> Read(const Rows& rows, const std::string& options = "rate_hz: 1000") {
  auto request = Proto<v1::AnalyseVibrationRequest>(options);
  TableOf(rows).ToProto(*request.mutable_table());
  return diagnosis::vibration::ReadRecord(request);
}

// Two channels of 16 bits at 8,000 Hz.
absl::StatusOr<Record> ReadWav(const std::string& options, size_t bytes = std::string::npos) {
  using namespace std::string_literals;
  auto request = Proto<v1::AnalyseVibrationRequest>("source: 'a.wav' " + options);
  request.set_wav(("RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\1\0\2\0\x40\x1f\0\0\0\x7d\0\0\4\0\x10\0"s +
                   "data\x08\0\0\0\0\0\0\x40\0\0\0\xe0"s)
                      .substr(0, bytes));
  return diagnosis::vibration::ReadRecord(request);
}

TEST(Record, IsTheSameHoweverItWasExported) {
  const std::vector<Rows> exports = {
      {{"0.5"}, {"-0.25"}, {"1e0"}},
      {{"a", "note"}, {"0.5", "ok"}, {"-0.25", "ok"}, {"1", ""}},
      {{"accel"}, {"0.5"}, {"-0.25"}, {"1"}},
      {{"0.000", "0.5"}, {"0.001", "-0.25"}, {"0.002", "1"}},
      {{"", "x"}, {"0", "0.5"}, {"1", "-0.25"}, {"2", "1"}},
      {{"a", "Zeit"}, {"0,5", "0,000"}, {"-0,25", "0,001"}, {"1", "0,002"}},
      {{"Drive end", ""}, {"Range", "50"}, {"t", "a"}, {"ms", "g"}, {"7", "0.5"}, {"8", "-0.25"}, {"9", "1"}},
      {{"when", "a"},
       {"2026-03-01T08:00:00.000Z", "0.5"},
       {"2026-03-01T08:00:00.001Z", "-0.25"},
       {"2026-03-01T08:00:00.002Z", "1"}}};
  for (const Rows& rows : exports) {
    const Record record = Must(Read(rows));
    EXPECT_THAT(record.samples, ElementsAre(0.5, -0.25, 1)) << testing::PrintToString(rows);
    EXPECT_EQ(record.unit.name, "g");
  }
}

TEST(Record, TakesItsRateAndUnitFromTheFileAndRefusesOthers) {
  const Rows rows = {{"time (s)", "accel [m/s²]"}, {"0", "1"}, {"0.002", "3"}, {"0.004", "2"}};
  EXPECT_NEAR(Must(Read(rows, "")).rate_hz, 500, 1e-6);
  EXPECT_EQ(Must(Read(rows, "")).unit.name, "m/s2");
  EXPECT_THAT(Read(rows), IsRefused("given as 1000 Hz, but test.csv has 500 Hz by its times in column 1"));
  EXPECT_THAT(Read(rows, "unit: 'g'"), IsRefused("given as g, but the header of test.csv says m/s2"));
  EXPECT_THAT(Read({{"2"}, {"1"}}, ""), IsRefused("does not say its sample rate"));
  EXPECT_THAT(Read(rows, "rate_hz: nan"), IsRefused("sample rate must be"));
  EXPECT_EQ(Must(Read({{"out (mV)"}, {"2"}, {"1"}})).unit.millimetres, 0);
  EXPECT_EQ(Must(Read({{"2047"}, {"-1980"}})).unit.millimetres, 0);
}

TEST(Record, NamesTheCellThatIsNoNumber) {
  EXPECT_THAT(Read({{"a"}, {"3"}, {"NaN"}, {"2"}}),
              IsRefused("test.csv row 3, column \"a\": \"NaN\" is not"));
  EXPECT_THAT(Read({{"nan"}, {"1"}, {"2"}}), IsRefused("test.csv row 1, column 1"));
  EXPECT_THAT(Read({{"3"}, {"2"}, {"OVER"}, {"2"}}), IsRefused("row 3, column 1: \"OVER\""));
  EXPECT_THAT(Read({{"0.001"}, {"0.002"}, {"0.003"}}), IsRefused("has no column of samples"));
  EXPECT_THAT(Read({{"0"}, {"0"}}), IsRefused("is the sensor connected"));
  EXPECT_THAT(diagnosis::vibration::ReadRecord(
                  Proto<v1::AnalyseVibrationRequest>("rate_hz: 100 samples: [1, nan, 2]")),
              IsRefused("sample 2 is NaN"));
  Rows rows;
  for (const int ms : {0, 1, 2, 3, 4, 5, 6, 20})
    rows.push_back({absl::StrCat(ms / 1e3), absl::StrCat(ms % 3)});
  EXPECT_THAT(Read(rows), IsRefused("row 8: the time jumps"));
}

TEST(Record, WantsOneOfSeveralChannelsChosen) {
  const Rows rows = {{"x", "y"}, {"1", "5"}, {"0", "3"}, {"2", "4"}};
  EXPECT_THAT(Read(rows), IsRefused("one of \"x\", \"y\""));
  EXPECT_THAT(Must(Read(rows, "rate_hz: 9 channel: 'Y'")).samples, ElementsAre(5, 3, 4));
  EXPECT_THAT(Must(Read(rows, "rate_hz: 9 channel: '1'")).samples, ElementsAre(1, 0, 2));
  EXPECT_THAT(ReadWav(""), IsRefused("a.wav has 2 channels"));
}

TEST(Record, ReadsAWavFileWhichHasARateButNoUnit) {
  const Record bare = Must(ReadWav("channel: '2'"));
  EXPECT_THAT(bare.samples, ElementsAre(0.5, -0.25));
  EXPECT_EQ(bare.rate_hz, 8000);
  EXPECT_THAT(bare.notes, ElementsAre(HasSubstr("velocity was not judged")));
  EXPECT_THAT(Must(ReadWav("channel: '2' scale: 10")).samples, ElementsAre(5, -2.5));
  EXPECT_THAT(ReadWav("channel: '2' rate_hz: 12000"), IsRefused("given as 12000 Hz, but a.wav has 8000 Hz"));
  for (size_t bytes = 1; bytes < 52; ++bytes) EXPECT_FALSE(ReadWav("channel: '2'", bytes).ok()) << bytes;
}

TEST(Record, MustHaveARateAndALengthThatSuitTheSpeed) {
  const auto analyse = [](const std::string& options) {
    auto request = Proto<v1::AnalyseVibrationRequest>(options);
    for (int i = 0; i < 1000; ++i) request.add_samples(i % 7);
    v1::AnalyseVibrationResponse response;
    return diagnosis::AnalyseVibration(request, response);
  };
  EXPECT_THAT(analyse("rate_hz: 12 rpm: 1800"), IsRefused("sample rate of 12 Hz is too low"));
  EXPECT_THAT(analyse("rate_hz: 1000 rpm: 1800 bearing: '9,8,39'"), IsRefused("too low for this bearing"));
  EXPECT_THAT(analyse("rate_hz: 12000 rpm: 1800"), IsRefused("are 2.5 revolutions"));
  EXPECT_THAT(analyse("rate_hz: 1000 rpm: nan"), IsRefused("rpm must be"));
  EXPECT_OK(analyse("rate_hz: 180 rpm: 1800"));
  EXPECT_OK(analyse("rate_hz: 3000 rpm: 1800 bearing: '9,8,39'"));
}

}  // namespace
}  // namespace tundish::test
