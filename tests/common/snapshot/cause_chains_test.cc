#include "common/snapshot/cause_chains.h"

#include "common/snapshot/paths.h"
#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

using snapshot::ChainEnd;
using snapshot::SnapshotPtr;
using testing::ElementsAre;

// Of the entity "x", as "cause<its cause", with "*" after a cycle and "…" at the limit of hops.
std::vector<std::string> Chains(const SnapshotPtr& graph, snapshot::ChainLimits limits = {}) {
  std::vector<std::string> chains;
  for (const auto& cause : FindRecordedCauses(*graph, *graph->FindEntity("x"), limits).causes) {
    for (const snapshot::Chain& chain : cause.chains) {
      chains.push_back(absl::StrJoin(
          chain.steps, "<", [&](std::string* out, const auto& step) { *out += graph->Name(step.entity); }));
      chains.back() += chain.end == ChainEnd::kCycle ? "*" : chain.end == ChainEnd::kHopLimit ? "…" : "";
    }
  }
  return chains;
}

TEST(CauseChains, RankBySourcesInEitherDirectionAndThenByLength) {
  const SnapshotPtr graph = SnapshotOf({{"a", "causes", "x"},
                                        {"root", "causes", "a"},
                                        {"b", "causes", "x"},
                                        {"c", "causes", "x"},
                                        {"x", "caused by", "c"},
                                        {"x", "causes", "later"},
                                        {"note", "near", "x"},
                                        {"x", "remedy", "fix"}});
  EXPECT_THAT(Chains(graph), ElementsAre("c", "b", "a<root"));
  EXPECT_THAT(Chains(graph, {.causes = 2}), ElementsAre("c", "b"));
}

TEST(CauseChains, ShowDifferentExplanationsBeforeVariantsOfOne) {
  const SnapshotPtr graph = SnapshotOf({{"a", "causes", "x"},
                                        {"b", "causes", "a"},
                                        {"c", "causes", "a"},
                                        {"b1", "causes", "b"},
                                        {"b2", "causes", "b"}});
  EXPECT_THAT(Chains(graph), ElementsAre("a<b<b1", "a<c", "a<b<b2"));
  EXPECT_TRUE(FindRecordedCauses(*graph, *graph->FindEntity("x"), {.chains = 2}).causes[0].more);
  EXPECT_FALSE(FindRecordedCauses(*graph, *graph->FindEntity("x"), {.chains = 3}).causes[0].more);
  EXPECT_THAT(Chains(graph, {.hops = 2}), ElementsAre("a<b…", "a<c"));
}

TEST(CauseChains, EndAtCycles) {
  EXPECT_THAT(Chains(SnapshotOf({{"x", "causes", "x"},
                                 {"a", "causes", "x"},
                                 {"b", "causes", "a"},
                                 {"a", "causes", "b"},
                                 {"x", "causes", "b"}})),
              ElementsAre("a<b*"));
}

TEST(Remedies, ComeFromEitherDirection) {
  const SnapshotPtr graph =
      SnapshotOf({{"x", "remedy", "a"}, {"b", "cures", "x"}, {"x", "remedy", "b"}, {"c", "remedy", "x"}});
  const auto remedies = Remedies(*graph, *graph->FindEntity("x"));
  ASSERT_EQ(remedies.size(), 2);
  EXPECT_EQ(graph->Name(remedies[0].entity), "b");
  EXPECT_EQ(remedies[0].source_count, 2);
}

constexpr int kSize = 12;

std::vector<std::array<std::string, 3>> RandomCauses(std::mt19937& random) {
  std::set<std::array<std::string, 3>> facts = {{"0", "causes", "x"}};
  const auto name = [&] { return random() % kSize == 0 ? "x" : absl::StrCat(random() % (kSize - 1)); };
  for (int n = random() % 30; n > 0; --n) facts.insert({name(), "causes", name()});
  return {facts.begin(), facts.end()};
}

TEST(CauseChains, AreRecordedDistinctAndFreeOfRepeatsWhateverTheOrderOfImport) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    auto facts = RandomCauses(random);
    const SnapshotPtr graph = SnapshotOf(facts);
    const auto effect = *graph->FindEntity("x");
    for (const auto& cause : FindRecordedCauses(*graph, effect, {}).causes) {
      for (const snapshot::Chain& chain : cause.chains) {
        std::vector<uint32_t> seen = {effect};
        for (const auto& step : chain.steps) {
          ASSERT_NE(graph->FindFact(step.entity, 0, seen.back()), nullptr);
          ASSERT_THAT(seen, testing::Not(testing::Contains(step.entity)));
          seen.push_back(step.entity);
        }
      }
    }
    const std::vector<std::string> chains = Chains(graph);
    ASSERT_EQ(std::set(chains.begin(), chains.end()).size(), chains.size());
    std::ranges::shuffle(facts, random);
    ASSERT_EQ(Chains(SnapshotOf(facts)), chains);
  }
}

// The shortest paths are the walks of the least length that has any.
TEST(ShortestPaths, AreAsManyAndAsLongAsCountingWalksSays) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const SnapshotPtr graph = SnapshotOf(RandomCauses(random));
    const uint32_t end = random() % graph->entity_ids();
    std::vector<int> walks(kSize);
    walks[0] = 1;
    int length = 0;
    for (; length < 4 && walks[end] == 0; ++length) {
      const std::vector<int> before = std::exchange(walks, std::vector<int>(kSize));
      for (uint32_t head = 0; head < graph->entity_ids(); ++head) {
        for (const auto& edge : graph->Outgoing(head))
          walks[head] += before[edge.other], walks[edge.other] += before[head];
      }
    }
    const auto paths = ShortestPaths(*graph, 0, end, 4, 1000);
    ASSERT_EQ(paths.size(), walks[end]);
    ASSERT_THAT(paths, testing::Each(testing::SizeIs(length)));
  }
}

}  // namespace
}  // namespace tundish::test
