#include "services/graph/units/associations.h"

#include <random>

#include "tests/support/fixtures.h"

namespace tundish::graph::units {
namespace {

void Read(Population& population, const std::string& name, double value) {
  population.readings[name].rows.push_back(population.defective.size());
  population.readings[name].values.push_back(value);
}

v1::FindAssociationsResponse Find(const Population& population) {
  v1::FindAssociationsResponse response;
  FindAssociations(population, response);
  return response;
}

// Five slabs a heat. Defects come by heat and in spells, readings by heat and with drifts, and only
// "superheat" and the ladle's temperature, which follows it, have to do with them.
Population Plant(uint32_t seed, double effect) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  Population population{.heats = 600};
  std::array<double, 12> drifts{};
  for (int heat = 0; heat < population.heats; ++heat) {
    for (double& drift : drifts) drift = 0.9 * drift + 0.44 * normal(random);
    const double superheat = normal(random),
                 log_odds = -3 + drifts[0] + normal(random) + (superheat > 0.84 ? effect : 0);
    for (int slab = 0; slab < 5; ++slab) {
      for (size_t r = 1; r < drifts.size(); ++r)
        Read(population, absl::StrCat("noise", r), drifts[r] + 0.2 * normal(random));
      Read(population, "superheat", superheat);
      Read(population, "ladle", superheat + 0.5 * normal(random));
      population.machines[absl::StrCat("Ladle ", heat % 5)].push_back(population.defective.size());
      population.heat.push_back(heat);
      population.defective.push_back(std::bernoulli_distribution(1 / (1 + std::exp(-log_odds)))(random));
    }
  }
  return population;
}

TEST(Associations, HaveTheTextbookIntervalWhereUnitsAreIndependent) {
  Population population{.heats = 1200};
  for (int row = 0; row < 1200; ++row) {
    population.machines[row % 3 == 0 ? "A" : "B"].push_back(row);
    population.heat.push_back(row);
    population.defective.push_back(row % 3 == 0 ? row % 30 < 9 : row % 30 < 3);
  }
  const v1::FindAssociationsResponse found = Find(population);
  ASSERT_EQ(found.associations_size(), 1);
  const v1::DefectAssociation& machine = found.associations(0);
  EXPECT_EQ(machine.condition(), "passed A");
  // 120 of 400 against 80 of 800. Katz: exp(ln 3 ± 1.96 √(1/120 − 1/400 + 1/80 − 1/800)).
  EXPECT_NEAR(machine.risk_ratio(), 3, 1e-9);
  EXPECT_NEAR(machine.lower(), 2.322, 0.002);
  EXPECT_NEAR(machine.upper(), 3.876, 0.002);
}

TEST(Associations, AreSeldomFoundWhereHeatsAndSpellsOnlyMakeThemSeemToBe) {
  int plants_with_a_finding = 0;
  for (uint32_t seed = 0; seed < 40; ++seed)
    plants_with_a_finding += Find(Plant(seed, 0)).associations().empty() ? 0 : 1;
  EXPECT_LE(plants_with_a_finding, 2);
}

TEST(Associations, FindAPlantedOneAndSayWhatOnlyEchoesIt) {
  const v1::FindAssociationsResponse found = Find(Plant(1, 2.5));
  ASSERT_EQ(found.associations_size(), 2);
  EXPECT_THAT(found.associations(0).condition(), testing::StartsWith("superheat above 0."));
  EXPECT_EQ(found.associations(0).explained_by(), "");
  ASSERT_EQ(found.proposals_size(), 1);
  EXPECT_EQ(found.proposals(0).triple().head(), "high superheat");
  EXPECT_EQ(found.associations(1).explained_by(), found.associations(0).condition());
}

TEST(Associations, TakeTwoBadHeatsForNoMoreThanTwoEvents) {
  Population population{.heats = 200};
  for (int row = 0; row < 10'000; ++row) {
    const int heat = row / 50;
    population.machines[absl::StrCat("Ladle ", heat % 10)].push_back(row);
    population.heat.push_back(heat);
    population.defective.push_back(heat == 10 || heat == 110);
  }
  EXPECT_EQ(Find(population).tested(), 10);
  EXPECT_EQ(Find(population).associations_size(), 0);
}

}  // namespace
}  // namespace tundish::graph::units
