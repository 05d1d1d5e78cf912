#include "common/rules/mining/path_sampling.h"

#include <absl/container/flat_hash_map.h>

#include <cmath>
#include <random>

namespace tundish::rules {
namespace {

// Half paths of each length from one end of a fact, and whole paths of each length.
constexpr double kMostHalves = 400;
constexpr int kMostPaths = 1'500;
// For one step.
constexpr int64_t kMostWork = 900'000;

struct Half {
  // From the start on. The last is where it ends.
  absl::InlinedVector<int32_t, 4> entities;
  Body body;
  // That a walk with these steps ends here.
  float chance;
};
using Halves = std::vector<Half>;

// By length. None passes the fact's other end.
std::vector<Halves> HalvesFrom(const FactIndex& facts, int32_t start, int32_t other_end, int longest,
                               std::mt19937& random) {
  std::vector<Halves> by_length = {{{{start}, {}, 1}}};
  while (by_length.size() <= longest) {
    double edges = 0;
    for (const Half& half : by_length.back()) edges += facts.Degree(half.entities.back());
    // Each edge is taken with the same chance, by skipping a random number of them.
    const double share = std::min(1.0, kMostHalves / std::max(edges, 1.0));
    const auto skip = [&] { return share == 1 ? 0 : std::geometric_distribution<size_t>(share)(random); };
    size_t next = skip();
    Halves longer;
    for (const Half& half : by_length.back()) {
      for (const FactIndex::Fan& fan : facts.FansOf(half.entities.back())) {
        const std::span<const int32_t> ends = facts.EndsOf(fan);
        for (; next < ends.size(); next += 1 + skip()) {
          if (ends[next] == other_end || std::ranges::count(half.entities, ends[next]) > 0) continue;
          Half& made = longer.emplace_back(half);
          made.entities.push_back(ends[next]);
          made.body.push_back(fan.step);
          made.chance /= ends.size();
        }
        next -= ends.size();
      }
    }
    by_length.push_back(std::move(longer));
  }
  return by_length;
}

// Joins halves by one edge between their ends. Adds each body's chance to `found`, and returns the work.
int Join(const FactIndex& facts, const Halves& front, const Halves& back, std::vector<int32_t>& first_at,
         absl::flat_hash_map<Body, float>& found, std::mt19937& random) {
  if (front.empty() || back.empty()) return 0;
  // The back halves that end at an entity, as a linked list.
  std::vector<int32_t> next(back.size());
  for (int32_t i = 0; i < back.size(); ++i) next[i] = std::exchange(first_at[back[i].entities.back()], i);
  int paths = 0, edges = 0;
  for (size_t n = 0, offset = random(); n < front.size() && paths < kMostPaths && edges < 100'000; ++n) {
    const Half& half = front[(offset + n) % front.size()];
    const int enough = paths + std::max<int>(20, 4 * kMostPaths / front.size());
    edges += facts.Degree(half.entities.back());
    const std::span<const FactIndex::Fan> fans = facts.FansOf(half.entities.back());
    for (size_t f = 0; f < fans.size() && paths < enough; ++f) {
      const FactIndex::Fan& fan = fans[(offset + f) % fans.size()];
      for (const int32_t end : facts.EndsOf(fan)) {
        for (int32_t i = first_at[end]; i >= 0; i = next[i]) {
          if (std::ranges::find_first_of(half.entities, back[i].entities) != half.entities.end()) continue;
          Body body = half.body;
          body.push_back(fan.step);
          for (const Step step : Reversed(back[i].body)) body.push_back(step);
          found[body] += half.chance * back[i].chance / facts.EndsOf(fan).size();
          ++paths;
        }
      }
    }
  }
  for (const Half& half : back) first_at[half.entities.back()] = -1;
  return paths + edges / 50 + (front.size() + back.size()) / 2;
}

}  // namespace

int LongestChain(const FactIndex& facts) {
  const double degree = static_cast<double>(facts.edges()) / std::max(1, facts.entities());
  // Two steps then lead almost everywhere.
  if (degree > 30 && degree * 4 > facts.entities()) return 2;
  // A small graph has too few facts to tell good long chains from lucky ones.
  return degree < 6 && facts.edges() > 40'000 ? 5 : degree < 12 ? 4 : 3;
}

std::vector<Body> SampleBodies(const FactIndex& facts, Step step, uint32_t seed) {
  const int longest = LongestChain(facts);
  std::mt19937 random(seed);
  struct Tally {
    int facts = 0;
    float score = 0;
  };
  absl::flat_hash_map<Body, Tally> tallies;
  absl::flat_hash_map<Body, float> found;
  std::vector<int32_t> first_at(facts.entities(), -1);
  int64_t work = 0;
  for (const auto& [given, answer] : QuestionsOf(facts, step, seed)) {
    const std::vector<Halves> front = HalvesFrom(facts, given, answer, longest / 2, random);
    const std::vector<Halves> back = HalvesFrom(facts, answer, given, (longest - 1) / 2, random);
    found.clear();
    for (int length = 1; length <= longest; ++length)
      work += Join(facts, front[length / 2], back[(length - 1) / 2], first_at, found, random);
    found.erase(Body{step});
    for (const auto& [body, chance] : found) {
      Tally& tally = tallies[body];
      ++tally.facts;
      tally.score += std::sqrt(std::min(chance, 1.0F)) / (body.size() * body.size());
    }
    if (work > kMostWork) break;
  }
  std::vector<std::pair<float, Body>> ranked;
  for (const auto& [body, tally] : tallies) {
    if (tally.facts >= 2) ranked.emplace_back(-tally.score, body);
  }
  std::ranges::sort(ranked);
  std::vector<Body> bodies;
  bodies.reserve(ranked.size());
  for (auto& [score, body] : ranked) bodies.push_back(std::move(body));
  return bodies;
}

}  // namespace tundish::rules
