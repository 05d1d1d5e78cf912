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
  for (uint32_t entity = 0; entity < graph.entity_ids(); ++entity) {
    if (!graph.MergedInto(entity).empty()) entities.insert(entity);
  }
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

// Keeps every source under the ids that it came with, and works the merges out afresh each time.
struct MergeModel {
  struct Given {
    std::array<uint32_t, 3> fact;
    int revision;
  };
  std::vector<Given> sources;
  // Revision, kept, merged.
  std::vector<std::array<uint32_t, 3>> merges;

  uint32_t Survivor(uint32_t entity) const {
    std::map<uint32_t, uint32_t> into;
    const auto root = [&](uint32_t id) {
      while (into.contains(id)) id = into[id];
      return id;
    };
    for (const auto& [revision, kept, merged] : merges) {
      if (root(kept) != root(merged)) into.emplace(root(merged), root(kept));
    }
    return root(entity);
  }
  std::array<uint32_t, 3> Shown(const std::array<uint32_t, 3>& fact) const {
    return {Survivor(fact[0]), fact[1], Survivor(fact[2])};
  }
  Facts ShownFacts() const {
    Facts facts;
    for (const auto& [fact, revision] : sources) {
      const auto shown = Shown(fact);
      if (shown[0] != shown[2] || fact[0] == fact[2]) facts[shown].push_back(revision);
    }
    return facts;
  }
};

TEST(Builder, LosesNoSourceInAnyOrderOfMergesUndosAndEdits) {
  for (int seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const auto entity = [&] { return static_cast<uint32_t>(random() % 7 * 700); };
    const auto any_fact = [&] { return std::array{entity(), static_cast<uint32_t>(random() % 2), entity()}; };
    SnapshotPtr graph = std::make_shared<Snapshot>("g");
    Builder in_one_go(graph);
    MergeModel model;
    for (uint32_t revision = 1; revision <= 30; ++revision) {
      auto change =
          Proto<GraphChange>(revision == 1 ? "new_relations { name: 'a' } new_relations { name: 'b' }" : "");
      change.mutable_revision()->set_number(revision);
      for (int id = 0; revision == 1 && id < 4300; ++id) change.add_new_entities(absl::StrCat(id));
      if (const uint32_t undone = 1 + random() % 40; undone < revision) {
        change.mutable_revision()->set_undoes(undone);
        std::erase_if(model.sources, [&](const auto& given) { return given.revision == undone; });
        std::erase_if(model.merges, [&](const auto& merge) { return merge[0] == undone; });
      }
      if (random() % 3 == 0) {
        change.add_unmerged(entity());
        std::erase_if(model.merges, [&](const auto& merge) { return merge[2] == change.unmerged(0); });
      }
      if (random() % 3 == 0) {
        const auto& merge = model.merges.emplace_back(std::array{revision, entity(), entity()});
        change.add_merges()->set_kept(merge[1]);
        change.mutable_merges(0)->set_merged(merge[2]);
      }
      const auto removed = any_fact();
      Add(*change.mutable_removed(), removed);
      std::erase_if(model.sources,
                    [&](const auto& given) { return model.Shown(given.fact) == model.Shown(removed); });
      for (int n = random() % 5; n > 0; --n) {
        model.sources.push_back({any_fact(), static_cast<int>(revision)});
        Add(*change.mutable_added(), model.sources.back().fact);
        change.mutable_added()->add_rows(1);
        change.mutable_added()->add_weights(NAN);
      }
      Builder step(graph);
      Must(step.Apply(change));
      Must(in_one_go.Apply(change));
      graph = std::move(step).Finish();
      ExpectHolds(*graph, model.ShownFacts());
    }
    ExpectHolds(*std::move(in_one_go).Finish(), model.ShownFacts());
  }
}

TEST(Builder, AdmitsWhatTheOntologyAllowsAndWhatHasNoKnownType) {
  Builder builder(
      SnapshotOf({{"wear", "Caused By", "crack"}, {"slab", "other", "untyped"}, {"odd", "other", "slab"}}));
  Must(builder.Apply(Proto<GraphChange>(R"(
    revision { number: 2 }
    descriptions { entity { id: 0 type: 'condition' } } descriptions { entity { id: 1 type: 'Surface-Defect' } }
    descriptions { entity { id: 2 type: 'product' } } descriptions { entity { id: 4 type: 'undefined' } }
    ontology {
      types { name: 'condition' } types { name: 'defect' parent: 'condition' }
      types { name: 'surface defect' parent: 'defect' } types { name: 'product' }
      relations { name: 'caused_by' domain: 'defect' range: 'condition' }
    })")));
  const SnapshotPtr graph = std::move(builder).Finish();
  const auto admits = [&](std::string_view head, std::string_view relation, std::string_view tail) {
    return graph->Admits(*graph->FindEntity(head), *graph->FindRelation(relation), *graph->FindEntity(tail));
  };
  EXPECT_TRUE(admits("crack", "Caused By", "wear"));
  EXPECT_FALSE(admits("wear", "Caused By", "crack"));
  EXPECT_FALSE(admits("crack", "Caused By", "slab"));
  EXPECT_TRUE(admits("untyped", "Caused By", "odd"));
  EXPECT_TRUE(admits("slab", "other", "crack"));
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
