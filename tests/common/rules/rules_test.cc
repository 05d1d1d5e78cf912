#include <map>
#include <random>
#include <set>

#include "common/rules/reasoner.h"
#include "common/rules/statement.h"
#include "tests/support/fixtures.h"

namespace tundish::rules {
namespace {

using absl::StatusCode;
using links::Triple;
using test::FailsWith;
using test::Must;

FactIndex RandomFacts(int entities, int count, std::mt19937& random) {
  std::set<Triple> triples;
  while (triples.size() < count) {
    const int32_t head = random() % entities;
    triples.insert({head, static_cast<int32_t>(random() % 2),
                    static_cast<int32_t>((head + 1 + random() % (entities - 1)) % entities)});
  }
  return {std::vector(triples.begin(), triples.end()), entities, 2};
}

// The ends of all paths that pass no entity twice, with their counts.
void Enumerate(const FactIndex& facts, const Body& body, Atom hidden, std::vector<int32_t>& path,
               std::map<int32_t, float>& ends) {
  if (path.size() > body.size()) return void(++ends[path.back()]);
  const Step step = body[path.size() - 1];
  for (const int32_t next : facts.Follow(path.back(), step)) {
    if (std::ranges::count(path, next) > 0 || (path.size() == 1 && hidden == Atom{step, next})) continue;
    path.push_back(next);
    Enumerate(facts, body, hidden, path, ends);
    path.pop_back();
  }
}

TEST(Grounder, ReachesWhatEnumeratingPathsReachesAndProofsAreSuchPaths) {
  std::mt19937 random(1);
  std::vector<Chain> chains;
  for (int code = 4; code < 128; ++code) {
    Body body;
    int rest = code;
    for (; rest > 3; rest /= 4) body.push_back(rest % 4);
    if (rest == 1) chains.push_back({body});
  }
  const ChainTree tree(chains);
  Grounder grounder;
  int proofs = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const FactIndex facts = RandomFacts(12, 10 + trial, random);
    const Atom hidden = {0, facts.Follow(0, 0).empty() ? Atom::kAny : facts.Follow(0, 0)[0]};
    std::vector<std::map<int32_t, float>> found(chains.size());
    grounder.Ground(facts, tree, 0, hidden, [&](int chain, std::span<const Reached> reached, int) {
      for (const Reached& one : reached) found[chain][one.entity] = one.paths;
    });
    for (size_t i = 0; i < chains.size(); ++i) {
      std::map<int32_t, float> ends;
      std::vector<int32_t> start = {0};
      Enumerate(facts, chains[i].body, hidden, start, ends);
      // A third step may count a path that turns back, if another comes the same way.
      if (chains[i].body.size() < 3) EXPECT_EQ(found[i], ends);
      EXPECT_EQ(found[i].size(), ends.size());
      for (const auto& [end, paths] : ends) {
        EXPECT_GE(found[i][end], paths);
        const std::vector<int32_t> path = FindPath(facts, 0, chains[i].body, end);
        for (size_t step = 1; step < path.size(); ++step)
          EXPECT_TRUE(facts.Has(path[step - 1], chains[i].body[step - 1], path[step]));
        EXPECT_EQ(path.size(), chains[i].body.size() + 1);
        ++proofs;
      }
    }
  }
  EXPECT_GT(proofs, 1000);
}

TEST(Grounder, BoundsItsWorkAtAHub) {
  std::vector<Triple> star;
  for (int32_t leaf = 1; leaf <= 100'000; ++leaf) star.push_back({leaf, 0, 0});
  const std::vector<Chain> chains = {{{0, 1}}, {{0, 1, 0, 1}}};
  EXPECT_LT(Grounder().Ground(FactIndex(star, 100'001, 1), ChainTree(chains), 1, {}, [](int, auto, int) {}),
            Grounder::kMostEdgesAStep);
}

TEST(Reasoner, RanksWhatRulesReachFirstAndGivesEveryOtherEntityAScore) {
  // 0 -> 1 -> 2, and 3 and 4 both -> 5. Entity 6 has no facts.
  const auto facts =
      std::make_shared<FactIndex>(std::vector<Triple>{{0, 0, 1}, {1, 0, 2}, {3, 0, 5}, {4, 0, 5}}, 7, 1);
  RuleSet set{.steps = std::vector<StepRules>(2)};
  set.steps[0].chains.push_back({{0, 0}, {20, 18, 2}});
  set.entity_rules.push_back({{0, 4}, {0, 1}, 3, 0.4});
  const Reasoner reasoner(facts, Must(RuleSet::Load(set.Save(), 7, 1)));
  const links::Query query = {0, 0, false};
  Must(reasoner.ScoreEntities({&query, 1}, [](size_t, std::span<float> scores) {
    EXPECT_EQ(scores[1], links::kRuledOut);
    for (const auto& [above, below] : {std::pair(2, 4), {4, 5}, {5, 3}, {3, 6}, {6, 1}})
      EXPECT_GT(scores[above], scores[below]) << above;
    return absl::OkStatus();
  }));
  const auto reasons = reasoner.ReasonsFor(query, std::array{2, 4, 5});
  EXPECT_FLOAT_EQ(reasons[0].at(0).confidence, 18.0 / 25);
  EXPECT_NE(reasons[1].at(0).rule, nullptr);
  EXPECT_TRUE(reasons[2].empty());
  EXPECT_THAT(RuleSet::Load(set.Save(), 4, 1), FailsWith(StatusCode::kDataLoss, "damaged"));
}

const std::vector<std::string> kNames = {"causes", "part of", "a(b), \"c\" # d\\", "X", "原因\n"};

std::string_view Name(int32_t number) { return kNames[number]; }

absl::StatusOr<int32_t> Number(std::string_view name) {
  if (std::ranges::count(kNames, name) == 0) return absl::NotFoundError(name);
  return std::ranges::find(kNames, name) - kNames.begin();
}

absl::StatusOr<std::string> Usual(std::string_view text) {
  ASSIGN_OR_RETURN(const Statement statement, Statement::Parse(text));
  ASSIGN_OR_RETURN(const AnyRule rule, statement.Numbered(Number, Number));
  return Statement::Of(rule, Name, Name).Text();
}

TEST(Statement, ReadsBackWhatItWritesWhateverTheNames) {
  std::mt19937 random(2);
  const auto below = [&](int count) -> int32_t { return random() % count; };
  for (int trial = 0; trial < 300; ++trial) {
    ChainRule chain{below(5), Body(2 + below(7))};
    for (Step& step : chain.body) step = below(10);
    const EntityRule named{{below(5), below(5)}, {5 + below(5), below(6) - 1}};
    for (const AnyRule& rule : {AnyRule(chain), AnyRule(named)}) {
      const std::string text = Statement::Of(rule, Name, Name).Text();
      EXPECT_EQ(Must(Usual(text + " # a comment")), text);
      EXPECT_EQ(text.find('\n'), std::string::npos);
    }
  }
}

TEST(Statement, TakesAnyVariablesInAnyOrderAndNamesWhatIsWrong) {
  EXPECT_EQ(Must(Usual("causes(P,Q) :- causes(Z1, Q) ,part of( Z1, P )")),
            "causes(X, Y) <- part of(A, X), causes(A, Y)");
  EXPECT_EQ(Must(Statement::Parse("causes(X, \"X\") <- part of(A, X)")).Sentence(),
            "If A part of X, then X causes “X”.");
  const std::pair<const char*, const char*> cases[] = {
      {"causes(X, Y)", "expected \"<-\" at the end"},
      {"causes(X, Y) <- causes(X, Y)", "its own condition"},
      {"causes(X, Y) <- causes(X, A), causes(B, Y)", "a path of variables"},
      {"causes(X, Y) <- part of(X, Y), causes(Y, X)", "passes none twice"},
      {"causes(X, crack) <- causes(X, A)", "nor an entity in double quotes"},
      {"causes(X, \"X\\\") <- causes(X, A)", "ends in a quote"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(Usual(text), FailsWith(StatusCode::kInvalidArgument, message));
}

}  // namespace
}  // namespace tundish::rules
