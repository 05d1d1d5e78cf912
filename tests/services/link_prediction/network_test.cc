// The parts of the network, against plain loops over their formulas.
#include <complex>
#include <numeric>

#include "services/link_prediction/kgtbrn/batches.h"
#include "services/link_prediction/kgtbrn/complex_score.h"
#include "services/link_prediction/kgtbrn/encoder.h"
#include "services/link_prediction/kgtbrn/label_grams.h"
#include "tests/support/matchers.h"

namespace tundish::link_prediction::kgtbrn {
namespace {

using testing::ElementsAre;
using torch::Tensor;

class Network : public testing::Test {
 protected:
  Network() { torch::manual_seed(1); }

  // Also those that start at zero.
  static void Randomise(const std::vector<Tensor>& parameters) {
    for (const Tensor& parameter : parameters) parameter.detach().normal_(0, 0.3);
  }

  static LinkData Numbered(int entities, std::vector<Triple> triples) {
    LinkData data{.seen = entities, .train = std::move(triples)};
    for (int i = 0; i < entities; ++i) data.AddEntity(std::to_string(i), absl::StrCat("entity ", i));
    for (const char* relation : {"r", "s"}) data.relations.Add(relation);
    return data;
  }

  std::mt19937_64 random_{1};
  const torch::NoGradGuard no_gradients_;
};

TEST_F(Network, ScoresAsComplexNumbersMultiply) {
  const std::complex<float> e(1, 2);
  const std::complex<float> r(-3, 0.5);
  const std::complex<float> a(4, -1);
  const auto row = [](std::complex<float> z) { return torch::tensor({z.real(), z.imag()}).unsqueeze(0); };
  const float expected = (e * r * std::conj(a)).real();
  EXPECT_FLOAT_EQ((AnswerProbe(row(e), row(r)) * row(a)).sum().item<float>(), expected);
  EXPECT_FLOAT_EQ((RelationProbe(row(e), row(a)) * row(r)).sum().item<float>(), expected);
  EXPECT_FLOAT_EQ(CubedModuli(row({3, 4})).item<float>(), 125);
}

TEST_F(Network, CutsLabelsIntoGramsThatNeverChange) {
  // " ab", "ab " and " ab ", hashed by another program.
  EXPECT_THAT(GramBuckets("AB"), ElementsAre(5030, 28036, 31182));
  // Two characters, three pairs and two triples.
  EXPECT_EQ(GramBuckets("偏析").size(), 7);
}

TEST_F(Network, EmbedsALabelAsTheMeanOfItsGramsWithUnknownOnesAsZero) {
  const std::vector<std::string> labels = {"ab", "abc", "xyz"};
  const std::vector<int64_t> buckets = LabelBags::BucketsOf(std::span(labels).first(1));
  for (const bool sparse : {false, true}) {
    const Tensor means =
        LabelBags(labels, buckets).Embed(torch::ones({3, 1}), std::vector<int64_t>{2, 1, 0}, sparse);
    // "abc" has six grams, of which " ab" is known.
    EXPECT_TRUE(means.flatten().allclose(torch::tensor({0.0F, 1.0F / 6, 1.0F}))) << means;
  }
}

TEST_F(Network, AttendsAsThePapersEquationsSay) {
  const LinkData data = Numbered(5, {{0, 0, 1}, {0, 1, 2}, {3, 0, 0}, {1, 1, 2}});
  const Attention attention(6, torch::kCPU);
  const std::vector<Tensor> p = attention.parameters();
  Randomise(p);
  const Tensor relations = torch::randn({4, 6});
  // [entities, heads, head width].
  const auto layer = [&](const Tensor& x, int first) {
    const Tensor w1 = torch::cat({p[first], p[first + 1], p[first + 2]});
    Tensor sums = torch::zeros({5, 2, 64});
    Tensor totals = torch::full({5, 2, 1}, 1e-30);
    for (const Triple& triple : data.train) {
      for (const bool head : {false, true}) {
        const Query q = triple.Ask(head);
        const Tensor m = torch::cat({x[q.entity], relations[q.directed_relation()], x[triple.Answer(head)]})
                             .matmul(w1)
                             .view({2, 64});
        const Tensor weight = torch::leaky_relu((m * p[first + 3]).sum(1, true), 0.2).exp();
        sums[q.entity] += weight * m;
        totals[q.entity] += weight;
      }
    }
    return sums / totals;
  };
  const Tensor x = torch::randn({5, 6});
  const Tensor expected = torch::elu(layer(torch::elu(layer(x, 1).flatten(1)), 5).mean(1)).mm(p[0]);

  // 3 reaches 1 and 2 only through 0, and 4 has no edge.
  const Subgraph graph = Neighbourhoods(data, 32, random_).Around(std::vector<int64_t>{3, 4}, {});
  const Tensor residual = attention.Residual(graph, x.index_select(0, torch::tensor(graph.nodes)), relations);
  EXPECT_TRUE(residual.allclose(expected.slice(0, 3), 1e-3, 1e-4)) << residual << expected;
  EXPECT_GT(residual[0].norm().item<float>(), 0);
  EXPECT_EQ(residual[1].norm().item<float>(), 0);
}

TEST_F(Network, EncodesABatchAsIfItsTriplesWereNotInTheGraph) {
  for (int trial = 0; trial < 10; ++trial) {
    std::vector<Triple> triples(20);
    for (Triple& triple : triples) triple = Triple(random_() % 12, random_() % 2, random_() % 12);
    const LinkData data = Numbered(12, triples);
    const TrainingFacts facts(data);
    const Batch batch =
        Batches(data, facts, {.sampled_entities = trial % 2 * 4, .group_queries = 1 + trial % 3}, torch::kCPU,
                random_)
            .Next(5, false);
    LinkData without = data;
    without.train.clear();
    for (int i = 0; i < triples.size(); ++i) {
      if (!batch.triples.contains(i)) without.train.push_back(triples[i]);
    }
    for (int row = 0; row < 5; ++row) {
      const int directed = batch.directed_relations[row].item<int>();
      Triple asked(batch.entities[batch.given[row].item<int>()], directed / 2,
                   batch.entities[batch.answers[row].item<int>()]);
      if (directed % 2 == 1) std::swap(asked.head, asked.tail);
      EXPECT_TRUE(std::ranges::any_of(batch.triples, [&](int i) { return triples[i] == asked; }));
    }
    const auto encode = [&](const LinkData& graph, const absl::flat_hash_set<int32_t>& hidden) {
      torch::manual_seed(trial);
      const Encoder encoder(graph, {.width = 8}, torch::kCPU, random_);
      Randomise(encoder.embedding_parameters());
      Randomise(encoder.attention_parameters());
      return encoder.Encode(batch.entities, hidden, {});
    };
    EXPECT_TRUE(encode(data, batch.triples).allclose(encode(without, {}), 1e-4, 1e-5));
    EXPECT_FALSE(encode(data, {}).allclose(encode(without, {}), 1e-4, 1e-5));
  }
}

TEST_F(Network, SendsAOneSideThroughTheConnectionAndAnNSideThroughTheCapsule) {
  const Branches branches(4, torch::kCPU);
  const Tensor given = torch::randn({2, 4});
  const Tensor relations = torch::randn({2, 4});
  const Tensor candidates = torch::randn({2, 3, 4});
  const auto score = [&] {
    return branches.Score(given, relations, candidates, torch::tensor({false, true}));
  };
  EXPECT_EQ(score().abs().max().item<float>(), 0);

  Randomise(branches.parameters());
  const neural::NamedTensors p = branches.ToTensors();
  const Tensor scores = score();
  for (int query = 0; query < 2; ++query) {
    for (int candidate = 0; candidate < 3; ++candidate) {
      const Tensor matrix = torch::stack({given[query].matmul(p.at("entity_projection")),
                                          relations[query].matmul(p.at("relation_projection")),
                                          candidates[query][candidate].matmul(p.at("entity_projection"))},
                                         1);
      const Tensor filters = p.at("filters").slice(0, 0, 3).t().reshape({16, 1, 1, 3});
      const Tensor maps =
          torch::conv2d(matrix.view({1, 1, 128, 3}), filters, p.at("filters")[3]).relu().view({16, 128});
      const Tensor features = maps.t().flatten();
      const double length = features.matmul(p.at("capsule")).norm().item<double>();
      const double expected =
          query == 0 ? features.matmul(p.at("connection")).item<double>()
                     : 10 * p.at("capsule_scale").item<double>() * length * length / (1 + length * length);
      EXPECT_NEAR(scores[query][candidate].item<double>(), expected, 1e-3);
    }
  }
}

TEST_F(Network, ScoresEveryEntityInOnePassAsThePlainForwardPassDoes) {
  for (const int entities : {1, 15, 16, 100}) {
    const Branches branches(6, torch::kCPU);
    Randomise(branches.parameters());
    const Tensor all = torch::randn({entities, 6}), given = torch::randn({1, 6}),
                 relation = torch::randn({1, 6});
    for (const bool many : {false, true}) {
      const Tensor plain = branches.Score(given, relation, all.unsqueeze(0), torch::full({1}, many))[0];
      const Tensor fused = branches.ScoreAll(given[0], relation[0], branches.Project(all), many);
      EXPECT_TRUE(fused.slice(0, 0, entities).allclose(plain, 1e-4, 1e-3)) << entities << " " << many;
    }
  }
}

TEST_F(Network, GroupsQueriesWithOneEntityAndRelationAndStillAsksEachOnceAPass) {
  std::vector<Triple> triples;
  for (int tail = 1; tail <= 10; ++tail) triples.push_back({0, 0, tail});
  const LinkData data = Numbered(11, triples);
  const TrainingFacts facts(data);
  const Batch batch = Batches(data, facts, {.group_queries = 4}, torch::kCPU, random_).Next(20, false);
  // Ten for heads, which share nothing, and the ten for tails in three.
  EXPECT_EQ(batch.leaders.size(0), 13);
  EXPECT_TRUE(batch.given.equal(batch.given.index({batch.leaders}).index({batch.groups})));
  EXPECT_EQ(batch.answers.sum().item<int>(), 55);
}

}  // namespace
}  // namespace tundish::link_prediction::kgtbrn
