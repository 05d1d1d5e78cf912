#include "services/property/specifications.h"

#include "services/property/specification_sheet.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

absl::StatusOr<property::v1::SpecificationSet> Read(const Rows& rows) {
  return property::ReadSpecifications(
      TableOf(rows), [](std::string_view name) -> absl::StatusOr<std::string> {
        if (absl::EqualsIgnoreCase(name, "ys") || absl::EqualsIgnoreCase(name, "ts"))
          return absl::AsciiStrToUpper(name);
        return InvalidArgument("no target ", name);
      });
}

std::string Limits(const Rows& rows, std::string_view grade, double thickness) {
  const auto found = property::Specifications(Must(Read(rows))).Find(grade, thickness);
  std::string text = found.specification();
  for (const auto& limit : found.limits())
    absl::StrAppend(&text, " ", limit.target(), " ", limit.minimum(), ":", limit.maximum());
  return text;
}

TEST(Specifications, GiveAThicknessOnABorderToTheThinnerBand) {
  const Rows sheet = {{"Grade", "Thickness min (mm)", "Thickness max (mm)", "YS min", "TS min", "TS max"},
                      {"S355", "3", "16", "355", "470", "630"},
                      {"S355", "16", "40", "345", "470", "630"}};
  EXPECT_EQ(Limits(sheet, "s355", 3), "S355, from 3 up to 16 (version 0) TS 470:630 YS 355:0");
  EXPECT_EQ(Limits(sheet, "S355", 16), "S355, from 3 up to 16 (version 0) TS 470:630 YS 355:0");
  EXPECT_EQ(Limits(sheet, "S355", 16.1), "S355, over 16 up to 40 (version 0) TS 470:630 YS 345:0");
  EXPECT_EQ(Limits(sheet, "S355", 41), "none for \"TS\" at a thickness of 41 (version 0)");
  EXPECT_EQ(Limits(sheet, "S355", NAN), "none: the coil's thickness is not given (version 0)");
}

TEST(Specifications, PreferAGradesOwnLimitsAndGiveNoneForAnUnknownGrade) {
  const Rows sheet = {{"grade", "target", "min", "max"},
                      {"", "ys", "200", ""},
                      {"", "ts", "", "900"},
                      {"A", "ys", "300,5", ""}};
  EXPECT_EQ(Limits(sheet, "A", NAN), "A (version 0) YS 300.5:0 TS 0:900");
  EXPECT_EQ(Limits(sheet, "B", NAN), "none for grade \"B\" (version 0)");
  EXPECT_EQ(Limits({sheet[0], sheet[1]}, "B", NAN), "any grade (version 0) YS 200:0");
}

TEST(Specifications, AreRefusedRatherThanReadInPart) {
  for (const auto& [rows, words] : std::vector<std::pair<Rows, std::string>>{
           {{{"grade", "ys min"}, {"A", "35O"}}, "row 2: column \"ys min\": \"35O\" is not a number"},
           {{{"grade", "thickness up to", "ys min"}, {"A", "<16", "300"}}, "\"<16\" is not a number"},
           {{{"grade", "ys min", "ys max"}, {"A", "400", "300"}}, "not below"},
           {{{"grade", "ys min", "el min"}, {"A", "300", "20"}}, "no target el"},
           {{{"grade", "ys min", "ts"}, {"A", "300", "400"}}, "which end"},
           {{{"sort", "ys min"}, {"A", "300"}}, "no column \"grade\""},
           {{{"grade", "thickness up to", "ys min"}, {"A", "16", "300"}, {"", "40", "290"}}, "as above"},
           {{{"grade", "thickness up to", "ys min"}, {"A", "16", "300"}, {"A", "40", "290"}},
            "at the same thickness"}}) {
    EXPECT_THAT(Read(rows), FailsWith(absl::StatusCode::kInvalidArgument, words));
  }
}

}  // namespace
}  // namespace tundish::test
