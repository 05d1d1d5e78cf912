#include "services/property/preparation.h"

#include "common/base/enum_words.h"
#include "common/table_readers/read_table.h"
#include "services/property/coil_encoder.h"
#include "services/property/column_names.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

namespace v1 = property::v1;
using absl::StatusCode;
using property::Prepared;
using testing::ElementsAre;
using testing::HasSubstr;

std::string Named(std::string_view column) {
  const property::Recognised named = property::Recognise(column);
  return absl::StrCat(EnumWord(named.role), ":", named.meaning);
}

// 60 coils, two to a heat.
Rows Coils() {
  Rows rows = {{"", "Coil No", "Grade", "C %", "Mn", "Mo", "CT", "YS", "UTS"}};
  for (int i = 0; i < 60; ++i) {
    const int ct = 550 + i * 37 % 90;
    rows.push_back({absl::StrCat(i), absl::StrCat("A", 1000 + i), i % 4 < 2 ? "S235" : "S355",
                    absl::StrCat(0.1 + i / 2 * 7 % 30 * 0.002), absl::StrCat(1 + i / 2 % 7 * 0.05), "0",
                    absl::StrCat(ct), absl::StrCat(300 + i * 13 % 50), absl::StrCat(450 + i)});
  }
  return rows;
}

absl::StatusOr<Prepared> Prepare(const Table& table, const std::string& settings) {
  ASSIGN_OR_RETURN(const auto frame, property::ReadFrame(table));
  return property::Prepare(frame, Proto<v1::TrainingSettings>(settings));
}

Prepared Prepare(const Rows& rows, const std::string& settings = "") {
  return Must(Prepare(TableOf(rows), "targets: 'YS' " + settings));
}

std::vector<std::string> InputsOf(const Prepared& prepared) {
  std::vector<std::string> names;
  std::ranges::transform(prepared.set.inputs, std::back_inserter(names), &property::Input::name);
  return names;
}

std::string CleaningOf(const Prepared& prepared) {
  return absl::StrJoin(prepared.card.cleaning(), "\n", [](std::string* text, const v1::CleaningStep& step) {
    absl::StrAppend(text, step.column(), ": ", step.what(), ": ", absl::StrJoin(step.examples(), ", "));
  });
}

// The flags of the first coil with one cell changed, or its error.
std::string Judged(int column, const std::string& cell) {
  Rows rows = Coils();
  const property::CoilEncoder encoder(Prepare(rows).card);
  rows[1][column] = cell;
  const auto frame = Must(property::ReadFrame(TableOf(rows)));
  std::vector<float> inputs(encoder.inputs().size());
  google::protobuf::RepeatedPtrField<v1::Flag> flags;
  const absl::Status status = encoder.Encode(Must(encoder.Bind(frame)), 0, inputs.data(), flags);
  return absl::StrCat(status.message(), flags.empty() ? "" : flags[0].message());
}

TEST(ColumnNames, AreRecognisedInFourLanguagesWithTheirUnits) {
  for (const char* name :
       {"C", "C %", "%C", "C (wt%)", "Carbon", "carbon content", "碳含量", "Kohlenstoff", "Углерод, %", "С"})
    EXPECT_EQ(Named(name), "element:C") << name;
  for (const char* name : {"CT", "CT [°C]", "coiling temp", "coiling_temp_c", "卷取温度",
                           "Haspeltemperatur °C", "Температура смотки, °С"}) {
    EXPECT_EQ(Named(name), "process:coiling temperature") << name;
  }
  for (const char* name :
       {"UTS", "Rm (N/mm²)", "tensile_mpa", "实验抗拉值", "Zugfestigkeit", "Предел прочности", "Rm quer"}) {
    EXPECT_EQ(Named(name), "result:tensile strength") << name;
  }
  EXPECT_EQ(Named("Rp0,2"), "result:yield strength");
  EXPECT_EQ(property::Recognise("N ppm").to_mass_pct, 1e-4);
  for (const char* name : {"temp_c", "slab thickness", "skin pass elongation", "entry tension", "harden_temp",
                           "rough_reduction"})
    EXPECT_EQ(Named(name), "unspecified:") << name;
}

TEST(Preparation, KeepsIdentifiersAndOtherResultsOutAndAHeatTogether) {
  const Prepared prepared = Prepare(Coils());
  EXPECT_OK(prepared.objection);
  EXPECT_THAT(InputsOf(prepared), ElementsAre("Grade", "C %", "Mn", "CT"));
  EXPECT_EQ(prepared.card.groups(), 30);
  EXPECT_EQ(prepared.set.groups[0], prepared.set.groups[1]);
  EXPECT_EQ(Prepare(Coils(), "group: 'coil no'").card.groups(), 60);
  EXPECT_THAT(InputsOf(Prepare(Coils(), "ignore: 'mn' roles { key: 'UTS' value: COLUMN_ROLE_PROCESS }")),
              ElementsAre("Grade", "C %", "CT", "UTS"));
}

TEST(Preparation, StopsAtAnInputThatGivesTheAnswerAwayUntilItIsConfirmed) {
  Rows rows = Coils();
  for (auto& row : rows) row.push_back(row[7] == "YS" ? "P7" : absl::StrCat(std::stod(row[7]) / 6.895));
  EXPECT_THAT(Prepare(rows).objection,
              FailsWith(StatusCode::kFailedPrecondition, "\"P7\" gives \"YS\" away"));
  EXPECT_OK(Prepare(rows, "roles { key: 'P7' value: COLUMN_ROLE_PROCESS }").objection);
}

TEST(Preparation, KeepsARowWithOneBadInputAndReportsWhatItDropped) {
  Rows rows = Coils();
  rows[1][6] = "0";
  rows[2][4] = "1,O5";
  rows[3][7] = "0";
  rows[4][7] = "";
  rows[5][3] = "<0.01";
  rows[6][3] = "0.12%";
  rows.push_back(rows[10]);
  for (const char* result : {"305", "3050"}) rows.emplace_back(rows[20])[7] = result;
  const Prepared prepared = Prepare(rows);
  EXPECT_EQ(prepared.card.rows_used(), 59);
  EXPECT_TRUE(std::isnan(prepared.set.x(0, 3)));
  EXPECT_TRUE(std::isnan(prepared.set.x(1, 2)));
  EXPECT_FLOAT_EQ(prepared.set.x(2, 1), 0.005);
  EXPECT_FLOAT_EQ(prepared.set.x(3, 1), 0.12);
  for (const char* line :
       {"CT: readings of 0 or less were taken as missing: test.csv row 2",
        "Mn: cells that are not a number were taken as missing: test.csv row 3",
        "YS: results of 0 or less were left out: test.csv row 4",
        "not a number were left out: test.csv row 5", "every input and result were left out: test.csv row 62",
        "same inputs were left out: test.csv row 64", "Mo: a constant column"}) {
    EXPECT_THAT(CleaningOf(prepared), HasSubstr(line));
  }
}

TEST(Preparation, IsNotChangedByUnitsOrARowOfTotals) {
  Rows rows = Coils();
  for (size_t row = 1; row < rows.size(); ++row) rows[row][6] += " °C";
  rows.insert(rows.begin() + 1, {"", "", "-", "%", "%", "%", "", "MPa", "N/mm²"});
  rows.push_back({"", "Total:", "", "7.7", "69", "0", "", "19500", "28000"});
  const Prepared prepared = Prepare(rows);
  EXPECT_EQ(prepared.set.x, Prepare(Coils()).set.x);
  EXPECT_THAT(CleaningOf(prepared), HasSubstr("totals or averages were left out: test.csv row 63"));
}

TEST(Preparation, RefusesWhatCannotBeLearntFrom) {
  Rows few = Coils();
  few.resize(20);
  EXPECT_THAT(Prepare(few).objection, FailsWith(StatusCode::kFailedPrecondition, "19 usable rows"));
  EXPECT_THAT(Prepare(TableOf(Coils()), "targets: 'Grade'"),
              FailsWith(StatusCode::kInvalidArgument, "must hold numbers"));
  EXPECT_THAT(Prepare(TableOf(Coils()), "targets: 'yield'"),
              FailsWith(StatusCode::kInvalidArgument, "there are: \"column 1\""));
  EXPECT_THAT(Prepare(TableOf(Coils()), "targets: 'YS' ignore: 'ys'"),
              FailsWith(StatusCode::kInvalidArgument, "both"));
}

TEST(CoilEncoder, FlagsWhatTrainingDidNotSeeAndHintsAtUnits) {
  EXPECT_EQ(Judged(2, " s 355"), "");
  EXPECT_THAT(Judged(2, "S460"), HasSubstr("\"S460\" is not in the training data"));
  EXPECT_THAT(Judged(3, "1300"), HasSubstr("ppm"));
  EXPECT_THAT(Judged(5, "0.2"), HasSubstr("outside the training data's 0 to 0"));
  EXPECT_THAT(Judged(6, "873"), HasSubstr("kelvin"));
  EXPECT_THAT(Judged(6, ""), HasSubstr("missing"));
  EXPECT_EQ(Judged(6, "87O"), "column \"CT\": \"87O\" is not a number");
}

TEST(CoilEncoder, FindsColumnsByMeaningAndNamesThoseThatAreLacking) {
  const property::CoilEncoder encoder(Prepare(Coils()).card);
  const auto encode = [&](const Rows& rows) {
    return encoder.EncodeRows(Must(property::ReadFrame(TableOf(rows))), {0});
  };
  EXPECT_EQ(Must(encode({{"Coiling temp", "MN", "Carbon", "牌号"}, {"600", "1,25", "0,125", "S355"}})),
            (property::Matrix{{1, 0.125, 1.25, 600}}));
  EXPECT_THAT(encode({{"Grade", "C ppm", "Mn"}, {"S235", "1200", "1"}}),
              FailsWith(StatusCode::kInvalidArgument, "needs: \"C %\", \"CT\""));
}

TEST(Preparation, TakesEachRealSetAsItIs) {
  NEED_DATA("property");
  // The inputs that the data's own notes name, without constant ones, and with its grade columns.
  for (const auto& [file, target, inputs] :
       std::vector<std::tuple<std::string, std::string, int>>{{"plate", "yield_mpa", 25},
                                                              {"strip_galvanised", "yield_mpa", 65},
                                                              {"strip_hot_rolled", "yield_mpa", 26},
                                                              {"rebar", "yield_mpa", 22},
                                                              {"nims_low_alloy", "yield_mpa", 15},
                                                              {"high_strength", "yield_mpa", 13},
                                                              {"nims_fatigue", "fatigue_mpa", 25},
                                                              {"tempering", "hardness_hrc", 14}}) {
    const Prepared prepared =
        Must(Prepare(Must(table_readers::ReadTableFile(DataPath("property/" + file + ".csv.gz"))),
                     "targets: '" + target + "'"));
    EXPECT_OK(prepared.objection) << file;
    EXPECT_EQ(prepared.set.inputs.size(), inputs) << file << ": " << absl::StrJoin(InputsOf(prepared), " ");
    EXPECT_THAT(InputsOf(prepared),
                testing::Each(testing::Not(testing::ContainsRegex(
                    "^(group|fold|id|date_time|source|alloy_code)$|_id|_lot|_file|tensile|elongation"))));
  }
}

}  // namespace
}  // namespace tundish::test
