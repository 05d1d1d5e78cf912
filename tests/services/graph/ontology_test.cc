#include <bitset>
#include <numeric>

#include "services/graph/ontology/cycles.h"
#include "tests/services/graph/replica.h"
#include "tundish/graph/v1/ontology.pb.h"
#include "tundish/graph/v1/review.pb.h"

namespace tundish::test {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Ontology : public ServiceTest {
 protected:
  void Import(Rows facts, Rows entities = {}) {
    facts.insert(facts.begin(), {"head", "relation", "tail"});
    Must(service_.Import(TableOf(facts, "facts.csv")));
    entities.insert(entities.begin(), {"name", "type", "width"});
    if (entities.size() > 1) Must(service_.Import(TableOf(entities, "entities.csv")));
  }
  auto Set(const std::string& ontology) {
    return RPC(service_, SetOntology, "ontology { " + ontology + " }");
  }
  std::vector<std::string> Issues(const std::string& kind) {
    const auto response = Must(RPC(service_, CheckGraph, "kind: ISSUE_KIND_" + kind));
    std::vector<std::string> messages;
    for (const v1::Issue& issue : response.issues()) messages.push_back(issue.message());
    return messages;
  }
};

TEST_F(Ontology, ListsEachKindOfViolationAndRemovesNothing) {
  Import({{"s1", "cast from", "h1"},
          {"s1", "cast from", "h2"},
          {"h1", "cast_from", "h2"},
          {"h2", "cast from", "h1"},
          {"s1", "held for", "h1"},
          {"s1", "other", "x"}},
         {{"s1", "Slab", "1,5"},
          {"s2", "slab", "wide"},
          {"s3", "slab", "2500 mm"},
          {"s4", "slab"},
          {"h1", "heat"},
          {"x", "thing"}});
  const auto set = Must(Set(
      R"(types { name: 'product' attributes { name: 'Width' kind: VALUE_KIND_NUMBER unit: 'mm' maximum: 2000 required: true } }
      types { name: 'slab' parent: 'product' } types { name: 'heat' } relations { name: 'held for' }
      relations { name: 'cast from' domain: 'product' range: 'heat' max_tails: 1 required: true acyclic: true contradicts: 'held for' })"));
  EXPECT_THAT(Issues("ATTRIBUTE"), ElementsAre(HasSubstr("is not a number"), HasSubstr("is above 2000 mm"),
                                               HasSubstr("\"s4\" is missing")));
  EXPECT_THAT(Issues("WRONG_TYPE"), ElementsAre(HasSubstr("the head has the type \"heat\"")));
  EXPECT_THAT(Issues("CARDINALITY"),
              ElementsAre(HasSubstr("\"s1\" is the head of 2"), HasSubstr("\"s2\" has no fact"),
                          HasSubstr("s3"), HasSubstr("s4")));
  EXPECT_THAT(Issues("CONTRADICTION"),
              ElementsAre(HasSubstr("together with \"held for\""), HasSubstr("back to itself in 2 steps")));
  EXPECT_THAT(Issues("UNDEFINED"), ElementsAre(HasSubstr("type \"thing\""), HasSubstr("relation \"other\"")));
  EXPECT_EQ(set.violations(), 12);
  EXPECT_EQ(service_.Facts().size(), 6);

  const auto proposed =
      Must(RPC(service_, ProposeFacts,
               "facts { triple { head: 's2' relation: 'cast from' tail: 's3' } origin: ORIGIN_RULES }"));
  EXPECT_EQ(proposed.counts().ruled_out(), 1);
  EXPECT_THAT(
      Must(service_.Import(TableOf({{"s3", "cast from", "s4"}}), "columns: ['head', 'relation', 'tail']"))
          .notes(),
      IsEmpty())
      << "one more wrong type, one fewer missing fact";
  EXPECT_THAT(Must(service_.Import(TableOf({{"name", "type"}, {"s9", "slab"}}, "more.csv"))).notes(),
              ElementsAre(HasSubstr("2 more places")));
}

TEST_F(Ontology, FindsContradictionsCyclesAndGapsWithoutAnOntology) {
  Import({{"a", "causes", "b"},
          {"a", "caused by", "b"},
          {"heat", "causes", "crack"},
          {"crack", "remedy", "heat"},
          {"wear", "causes", "leak"},
          {"wear", "does not cause", "leak"},
          {"dent", "remedy", "grind"},
          {"dirt", "causes", "jam"},
          {"dirt", "remedy", "clean"}});
  EXPECT_THAT(Issues("CONTRADICTION"),
              ElementsAre(HasSubstr("\"heat\" both causes and cures"), HasSubstr("stated and denied")));
  EXPECT_THAT(Issues("CYCLE"), ElementsAre("\"a\" → \"b\" → \"a\""));
  EXPECT_THAT(Issues("NO_CAUSE"), ElementsAre("\"dent\" has no cause"));
  EXPECT_THAT(Issues("NO_REMEDY"), ElementsAre("\"leak\" has no remedy"));
}

TEST_F(Ontology, RefusesOneThatDoesNotHoldTogether) {
  for (const auto& [ontology, words] :
       {std::pair("types { name: 'a' parent: 'b' }", "no type \"b\""),
        {"types { name: 'a' parent: 'b' } types { name: 'b' parent: 'a' }", "a kind of itself"},
        {"types { name: 'a b' } types { name: 'A_B' }", "defined twice"},
        {"relations { name: 'r' range: 'x' }", "relation \"r\": no type"},
        {"types { name: 'a' attributes { name: 'w' minimum: 1 } }", "must be number"}})
    EXPECT_THAT(Set(ontology), FailsWith(StatusCode::kInvalidArgument, words));
}

TEST_F(Ontology, HasStockOnesThatSetRolesAndLastAcrossARestart) {
  for (const char* name : {"material-genealogy", "equipment-faults", "casting-defects"})
    ASSERT_OK(RPC(service_, SetOntology, absl::StrCat("stock: '", name, "'")));
  EXPECT_THAT(RPC(service_, SetOntology, "stock: 'x'"), FailsWith(StatusCode::kNotFound, "casting-defects"));
  ASSERT_OK(RPC(service_, SetOntology,
                R"(json: '{"relations": [{"name": "Brings", "role": "effect-to-cause"}]}')"));
  Import({{"a", "brings", "b"}});
  const Replica restarted(Must(store::Database::Open(folder_.path(), "graph")));
  EXPECT_EQ(Must(restarted.Get()).graph().relations(0).role(), v1::RELATION_ROLE_EFFECT_TO_CAUSE);
  EXPECT_EQ(Must(RPC(restarted, GetOntology, "")).ontology().relations(0).name(), "Brings");
}

TEST_F(Ontology, ProposesOneUnderWhichOnlyTheOutlierIsWrong) {
  Rows facts = {{"slab 0", "part of", "slab 1"}}, entities = {{"line", "product"}};
  for (int i = 0; i < 100; ++i) {
    facts.push_back({absl::StrCat("slab ", i + 1), "part of", absl::StrCat("heat ", i / 4)});
    entities.push_back({absl::StrCat("slab ", i + 1), "cast product", "1200"});
    entities.push_back({absl::StrCat("heat ", i / 4), "heat"});
  }
  Import(facts, entities);
  v1::SetOntologyRequest request;
  request.set_graph("g");
  const v1::Ontology& proposal = *request.mutable_ontology() =
      Must(RPC(service_, ProposeOntology, "")).ontology();
  EXPECT_EQ(std::tuple(proposal.types(0).parent(), proposal.types(0).attributes(0).kind()),
            std::tuple("product", v1::VALUE_KIND_NUMBER));
  EXPECT_EQ(std::tuple(proposal.relations(0).max_tails(), proposal.relations(0).max_heads()),
            std::tuple(1, 0));
  v1::SetOntologyResponse response;
  ASSERT_OK(service_.client.Call(request, response));
  EXPECT_EQ(response.violations(), 1);
  EXPECT_THAT(Issues("WRONG_TYPE"), ElementsAre(HasSubstr("\"slab 0\" part of \"slab 1\"")));
}

TEST(Tangles, AreTheSetsThatReachEachOther) {
  std::mt19937 random(3);
  for (int round = 0; round < 100; ++round) {
    std::vector<std::array<std::string, 3>> triples(14);
    for (auto& triple : triples)
      triple = {absl::StrCat(random() % 10), "causes", absl::StrCat(random() % 10)};
    const auto snapshot = SnapshotOf(triples);
    const graph::Meanings meanings(*snapshot);
    std::vector<uint32_t> all(snapshot->entity_ids());
    std::iota(all.begin(), all.end(), 0);
    std::array<std::bitset<10>, 10> reaches;
    for (int pass = 0; pass < 10; ++pass) {
      for (const uint32_t from : all) {
        for (const auto& edge : snapshot->Outgoing(from))
          reaches[from] |= std::bitset<10>(reaches[edge.other]).set(edge.other);
      }
    }
    const auto mates = [&](uint32_t a) {
      return std::ranges::count_if(all, [&](uint32_t b) { return reaches[a][b] && reaches[b][a]; });
    };
    int tangled = 0;
    for (const graph::Tangle& tangle :
         graph::FindTangles(*snapshot, all, [&](uint32_t entity) { return meanings.Causal(entity, true); })) {
      EXPECT_EQ(tangle.size, mates(tangle.cycle[0].from));
      for (size_t i = 0; i < tangle.cycle.size(); ++i)
        EXPECT_EQ(tangle.cycle[i].to(), tangle.cycle[(i + 1) % tangle.cycle.size()].from);
      tangled += tangle.size;
    }
    EXPECT_EQ(tangled, std::ranges::count_if(all, [&](uint32_t entity) { return mates(entity) > 1; }));
  }
}

}  // namespace
}  // namespace tundish::test
