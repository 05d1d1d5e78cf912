#include "common/snapshot/builder.h"

#include "tests/support/fixtures.h"

namespace tundish::test {
namespace {

using graph::v1::GraphChange;
using snapshot::Builder;
using snapshot::Snapshot;
using snapshot::SnapshotPtr;

// Each fact's revisions, oldest first.
using Facts = std::map<std::array<uint32_t, 3>, std::vector<int>>;

void ExpectHolds(const Snapshot& graph, const Facts& expected) {
  Facts outgoing;
  Facts incoming;
  for (uint32_t entity = 0; entity < graph.entity_ids(); ++entity) {
    for (const snapshot::Edge& edge : graph.Outgoing(entity)) {
      EXPECT_EQ(graph.FindFact(entity, edge.relation, edge.other), &edge);
      for (const auto& source : edge.sources())
        outgoing[{entity, edge.relation, edge.other}].push_back(source.revision);
    }
    for (const snapshot::Edge& edge : graph.Incoming(entity)) {
      for (const auto& source : edge.sources())
        incoming[{edge.other, edge.relation, entity}].push_back(source.revision);
    }
  }
  EXPECT_EQ(outgoing, expected);
  EXPECT_EQ(incoming, expected);
  std::set<uint32_t> entities;
  for (const auto& [fact, revisions] : expected) entities.insert({fact[0], fact[2]});
  EXPECT_EQ(graph.fact_count(), expected.size());
  EXPECT_EQ(graph.entity_count(), entities.size());
  EXPECT_EQ(graph.relations()[0].fact_count + graph.relations()[1].fact_count, expected.size());
}

void Add(graph::v1::FactColumns& columns, const std::array<uint32_t, 3>& fact) {
  columns.add_heads(fact[0]);
  columns.add_relations(fact[1]);
  columns.add_tails(fact[2]);
}

TEST(Builder, AgreesWithAPlainModelStepByStepAndInOneGoAndLeavesOldSnapshotsAlone) {
  for (int seed = 0; seed < 8; ++seed) {
    std::mt19937 random(seed);
    uint32_t ids = 0;
    // Few entities, so that facts repeat, but on several pages.
    const auto any_fact = [&] {
      const auto entity = [&] { return static_cast<uint32_t>(random() % 5 * 2048 % ids); };
      return std::array{entity(), static_cast<uint32_t>(random() % 2), entity()};
    };
    const auto empty = std::make_shared<Snapshot>("g");
    Builder in_one_go(empty);
    std::vector<std::pair<SnapshotPtr, Facts>> history = {{empty, {}}};
    for (int revision = 1; revision <= 25; ++revision) {
      Facts model = history.back().second;
      auto change =
          Proto<GraphChange>(revision == 1 ? "new_relations { name: 'a' } new_relations { name: 'b' }" : "");
      change.mutable_revision()->set_number(revision);
      for (int n = revision < 5 ? 2500 : 0; n > 0; --n) change.add_new_entities(absl::StrCat(ids++));
      if (const int undone = 1 + random() % 40; undone < revision) {
        change.mutable_revision()->set_undoes(undone);
        std::erase_if(model,
                      [&](auto& entry) { return std::erase(entry.second, undone), entry.second.empty(); });
      }
      for (int n = random() % 3; n > 0; --n) {
        const auto fact = any_fact();
        Add(*change.mutable_removed(), fact);
        model.erase(fact);
      }
      for (int n = random() % 8; n > 0; --n) {
        const auto fact = any_fact();
        Add(*change.mutable_added(), fact);
        change.mutable_added()->add_rows(1);
        change.mutable_added()->add_weights(NAN);
        model[fact].push_back(revision);
      }
      Builder step(history.back().first);
      Must(step.Apply(change));
      Must(in_one_go.Apply(change));
      history.emplace_back(std::move(step).Finish(), model);
    }
    history.emplace_back(std::move(in_one_go).Finish(), history.back().second);
    for (const auto& [graph, model] : std::span(history).subspan(1)) ExpectHolds(*graph, model);
    EXPECT_EQ(history.back().first->FindEntity("9999"), 9999);
    EXPECT_EQ(history[1].first->FindEntity("9999"), std::nullopt);
  }
}

TEST(Builder, RefusesChangesThatDoNotFit) {
  for (const char* change :
       {"revision { number: 1 }", "revision { number: 3 }",
        "revision { number: 2 } added { heads: 0 relations: 0 tails: 2 rows: 1 weights: 1 }",
        "revision { number: 2 } added { heads: 0 relations: 0 tails: 1 }",
        "revision { number: 2 } descriptions { entity { id: 2 } }"}) {
    EXPECT_THAT(Builder(SnapshotOf({{"a", "causes", "b"}})).Apply(Proto<GraphChange>(change)),
                FailsWith(absl::StatusCode::kDataLoss, ""))
        << change;
  }
}

}  // namespace
}  // namespace tundish::test
