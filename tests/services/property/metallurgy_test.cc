// The expected values were worked out independently, and agree with pycalphad on the same database.
#include "services/property/metallurgy.h"

#include "common/table_readers/read_table.h"
#include "services/property/preparation.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

using property::Steel;

constexpr Steel kMicroalloyed = {
    .c = 0.08, .mn = 1.5, .si = 0.25, .cr = 0.05, .ni = 0.02, .mo = 0.01, .cu = 0.03, .v = 0.005};

TEST(Metallurgy, MatchesTheCheckValuesOfItsFormulas) {
  EXPECT_NEAR(Ae3(kMicroalloyed), 833.0, 0.05);
  EXPECT_NEAR(Ae1(kMicroalloyed), 676.8, 0.05);
  EXPECT_NEAR(CarbonEquivalent(kMicroalloyed), 0.3463, 0.00005);
  EXPECT_NEAR(Pcm(kMicroalloyed), 0.1688, 0.00005);
}

TEST(Metallurgy, MatchesTheCheckValuesOfParaequilibrium) {
  struct Check {
    double c, mn, si, celsius, a3, driving_force, fraction;
  };
  for (const Check& check : std::vector<Check>{{0.0001, 0, 0, 700, 911.6, 437.4, 1},
                                               {0.2, 0, 0, 727, 836.4, 257.9, 0.7566},
                                               {0.76, 0, 0, 700, 726.8, 106.0, 0.2178},
                                               {0.16, 0.5, 0.13, 600, 831.1, 801.7, 0.9232},
                                               {0.16, 0.5, 0.13, 800, 831.1, 50.9, 0.4366},
                                               {0.16, 0.5, 0.13, 900, 831.1, -79.8, 0},
                                               {0.08, 1.5, 0.25, 580, 813.9, 807.5, 0.9663},
                                               {0.08, 1.9, 0.25, 650, 795.8, 409.9, 0.9355},
                                               {0.002, 0.12, 0.01, 720, 904.0, 349.1, 1}}) {
    const Steel steel{check.c, check.mn, check.si};
    EXPECT_NEAR(ParaequilibriumA3(steel), check.a3, 0.1);
    EXPECT_NEAR(FerriteAt(steel, check.celsius).driving_force_j_per_mol, check.driving_force, 0.1);
    EXPECT_NEAR(FerriteAt(steel, check.celsius).fraction, check.fraction, 0.0003);
  }
}

TEST(Metallurgy, StaysFiniteForAnySteelAndSaysWhenItIsOutOfRange) {
  std::mt19937 random(1);
  const auto any = [&](double most) {
    return most * std::pow(std::uniform_real_distribution<double>()(random), 3) - 0.001;
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const Steel steel{any(5), any(30), any(6)};
    const property::Ferrite ferrite = FerriteAt(steel, any(3000));
    ASSERT_TRUE(std::isfinite(ferrite.driving_force_j_per_mol + Ae1(steel) + ParaequilibriumA3(steel)));
    ASSERT_THAT(ferrite.fraction, testing::DoubleNear(0.5, 0.5));
  }
  EXPECT_THAT(RangeWarnings(kMicroalloyed, 600), testing::IsEmpty());
  EXPECT_THAT(RangeWarnings(Steel{.c = 0.002, .mn = 0.2, .si = 0.01}, 600),
              testing::ElementsAre(testing::HasSubstr("A1 and A3: C 0.002")));
}

TEST(Metallurgy, FollowsTheFullEquilibriumCalculations) {
  NEED_DATA("property/calphad_reference.csv.gz");
  const auto frame = Must(
      property::ReadFrame(Must(table_readers::ReadTableFile(DataPath("property/calphad_reference.csv.gz")))));
  ASSERT_EQ(frame.rows(), 235);
  for (int row = 0; row < frame.rows(); ++row) {
    const auto at = [&](const char* name) { return frame.columns()[Must(frame.Require(name))].numbers[row]; };
    const Steel steel{at("C"), at("Mn"), at("Si"), at("Cr"), at("Ni"), at("Mo")};
    ASSERT_NEAR(Ae1(steel), at("ae1_c"), 9);
    ASSERT_NEAR(Ae3(steel), at("ae3_c"), 11);
  }
}

}  // namespace
}  // namespace tundish::test
