#include "tools/simulator/finishing_plant.h"

#include <absl/time/civil_time.h>

#include <cmath>
#include <numeric>
#include <random>

#include "common/base/status.h"

namespace tundish::simulator {
namespace {

struct Input {
  const char* name;
  double mean, deviation, resolution;
};

// The last is measured at the cold mill, after pickling has been chosen.
constexpr std::array<Input, 8> kInputs = {{{"thickness_mm", 3, 0.5, 100},
                                           {"width_mm", 1250, 160, 1},
                                           {"carbon_pct", 0.09, 0.018, 1000},
                                           {"manganese_pct", 0.9, 0.18, 100},
                                           {"coiling_c", 620, 30, 1},
                                           {"crown_um", 45, 9, 10},
                                           {"scale_g_m2", 60, 11, 10},
                                           {"roughness_um", 1.2, 0.2, 100}}};
constexpr int kKnownAtPickling = 7;
constexpr double kNoise = 0.08;
constexpr double kScrapEfficiency = -0.55;

// A coil's inputs, in standard deviations from their means.
using Coil = std::array<double, kInputs.size()>;

class Draws {
 public:
  Draws(std::initializer_list<uint32_t> seeds) : seeds_(seeds), engine_(seeds_) {}

  double Normal() { return normal_(engine_); }
  double Between(double least, double most) { return std::uniform_real_distribution(least, most)(engine_); }
  int Below(int count) { return std::uniform_int_distribution(0, count - 1)(engine_); }
  int Weighted(std::span<const double> weights) {
    return std::discrete_distribution(weights.begin(), weights.end())(engine_);
  }

  // Of length 1, over `terms` of the first `inputs`.
  Coil Direction(int terms, int inputs) {
    Coil direction = {};
    for (int i = 0; i < terms; ++i) direction[i] = Between(0.4, 1) * (Below(2) == 0 ? -1 : 1);
    std::shuffle(direction.begin(), direction.begin() + inputs, engine_);
    const double length =
        std::sqrt(std::inner_product(direction.begin(), direction.end(), direction.begin(), 0.0));
    for (double& weight : direction) weight /= length;
    return direction;
  }

 private:
  std::seed_seq seeds_;
  std::mt19937 engine_;
  std::normal_distribution<> normal_;
};

double Along(const Coil& direction, const Coil& coil) {
  return std::inner_product(direction.begin(), direction.end(), coil.begin(), 0.0);
}

// What one line adds to a coil's efficiency.
class Effect {
 public:
  Effect(RouteEffects effects, int inputs, double mean, Draws& draws)
      : mean_(effects == RouteEffects::kNone ? 0 : mean) {
    if (effects == RouteEffects::kNone) return;
    const bool is_linear = effects == RouteEffects::kLinear;
    parts_.push_back({kLine, is_linear ? 0.055 : 0.02, draws.Direction(2 + draws.Below(inputs - 1), inputs)});
    for (int i = 0; i < 2 && !is_linear; ++i) {
      parts_.push_back({static_cast<Shape>(1 + draws.Below(kShapes - 1)), 0.04,
                        draws.Direction(1 + draws.Below(2), inputs), draws.Direction(1, inputs),
                        draws.Between(-0.6, 0.6)});
    }
  }

  double On(const Coil& coil) const {
    double sum = mean_;
    for (const Part& part : parts_) {
      const double u = Along(part.direction, coil) - part.centre;
      // Each has a mean near 0 and a standard deviation near 1.
      const std::array<double, kShapes> shapes = {u, u > 0 ? 1.0 : -1.0, 1.4 * std::sin(1.6 * u),
                                                  2.9 * std::exp(-u * u) - 1.6, u * Along(part.other, coil)};
      sum += part.size * shapes[part.shape];
    }
    return sum;
  }

 private:
  enum Shape { kLine, kThreshold, kWave, kWindow, kProduct, kShapes };
  struct Part {
    Shape shape;
    double size;
    Coil direction, other;
    double centre;
  };

  double mean_;
  std::vector<Part> parts_;
};

struct Fork {
  Fork(RouteEffects kind, int lines, int inputs, Draws& draws)
      : favourite(draws.Below(lines)), habit(draws.Direction(2, inputs)) {
    for (int line = 0; line < lines; ++line)
      effects.emplace_back(kind, inputs, line == favourite ? 0.02 : 0, draws);
  }

  int Choose(const Coil& coil, double difficulty, Draws& draws) const {
    std::vector<double> chances(effects.size(), 1);
    chances[favourite] = std::exp(1.8 * difficulty);
    chances[(favourite + 1) % chances.size()] = std::exp(0.6 * Along(habit, coil));
    const double total = std::reduce(chances.begin(), chances.end());
    for (double& chance : chances) chance = 0.06 + (1 - 0.06 * chances.size()) * chance / total;
    return draws.Weighted(chances);
  }

  int favourite;
  Coil habit;
  std::vector<Effect> effects;
};

// One coil's way through the plant.
struct Passage {
  Coil values;
  Finishing::Truth truth;
  double price, cost;
  bool reworked, scrapped;
};

class Plant {
 public:
  Plant(const FinishingOptions& options, Draws draws)
      : has_pickling_(options.as_log),
        hardness_(draws.Direction(5, kKnownAtPickling)),
        pickling_(options.as_log ? options.effects : RouteEffects::kNone, kPicklingLines.size(),
                  kKnownAtPickling, draws),
        annealing_(options.effects, kAnnealingLines.size(), kInputs.size(), draws),
        curvature_(options.effects == RouteEffects::kNonLinear ? 0.02 : 0),
        pairing_(options.as_log && options.effects != RouteEffects::kNone ? 0.04 : 0) {}

  Passage Run(Draws& draws) const {
    Passage passage;
    Coil coil;
    for (size_t i = 0; i < coil.size(); ++i) {
      const Input& input = kInputs[i];
      const double drawn =
          std::clamp(i == 0 ? draws.Normal() : 0.45 * coil[i - 1] + 0.89 * draws.Normal(), -4.0, 4.0);
      passage.values[i] =
          std::round((input.mean + input.deviation * drawn) * input.resolution) / input.resolution;
      coil[i] = (passage.values[i] - input.mean) / input.deviation;
    }
    const double difficulty = Along(hardness_, coil);
    const double scrap_chance = 1 / (1 + std::exp(4.7 - 0.8 * difficulty));
    const auto if_sold = [&](int pickling, int annealing) {
      return 0.2 - 0.12 * difficulty - curvature_ * (difficulty * difficulty - 1) +
             pickling_.effects[pickling].On(coil) + annealing_.effects[annealing].On(coil) +
             (pickling == 0 && annealing == 0 ? pairing_ : 0);
    };
    Finishing::Truth& truth = passage.truth;
    for (size_t p = 0; p < kPicklingLines.size(); ++p) {
      for (size_t a = 0; a < kAnnealingLines.size(); ++a)
        truth.efficiency[p][a] = std::lerp(if_sold(p, a), kScrapEfficiency, scrap_chance);
    }
    truth.pickling = has_pickling_ ? pickling_.Choose(coil, difficulty, draws) : 0;
    truth.annealing = annealing_.Choose(coil, difficulty, draws);
    passage.scrapped = draws.Between(0, 1) < scrap_chance;
    const double luck = kNoise * draws.Normal();
    passage.reworked = luck < -1.5 * kNoise;
    passage.cost = std::round(9 * passage.values[1] + 150 * truth.annealing + (passage.reworked ? 600 : 0));
    const double efficiency =
        passage.scrapped ? kScrapEfficiency : if_sold(truth.pickling, truth.annealing) + luck;
    passage.price = std::round(passage.cost * std::max(0.0, 1 + efficiency));
    return passage;
  }

 private:
  bool has_pickling_;
  Coil hardness_;
  Fork pickling_, annealing_;
  double curvature_, pairing_;
};

class Sheet {
 public:
  explicit Sheet(bool as_log) : as_log_(as_log) {}

  void Add(const Passage& passage, absl::CivilMinute start) {
    const std::string_view line = kAnnealingLines[passage.truth.annealing];
    if (!as_log_) return AddRow(passage, line, start, 0, kInputs.size(), true);
    const auto step = [&](std::string_view aggregate, int first = 0, int end = 0, bool is_last = false) {
      AddRow(passage, aggregate, start += 470, first, end, is_last);
    };
    step("Hot mill", 0, kKnownAtPickling);
    step(kPicklingLines[passage.truth.pickling]);
    step("Cold mill", kKnownAtPickling, kInputs.size());
    step(line);
    step("Inspection");
    if (passage.reworked) step("Recoiling"), step("Inspection");
    step(passage.scrapped ? "Scrap yard" : "Dispatch", 0, 0, true);
  }

  absl::StatusOr<Table> ToTable() && {
    std::vector<Column> columns;
    columns.push_back(std::move(ids_));
    if (as_log_) columns.push_back(std::move(aggregates_)), columns.push_back(std::move(times_));
    std::ranges::move(inputs_, std::back_inserter(columns));
    if (!as_log_) columns.push_back(std::move(aggregates_));
    for (Column* column : {&prices_, &costs_, &scrapped_}) columns.push_back(std::move(*column));
    return Table::Make("finishing-simulated.csv", std::move(columns));
  }

 private:
  // With the inputs from `first` to `end`.
  void AddRow(const Passage& passage, std::string_view aggregate, absl::CivilMinute time, int first, int end,
              bool is_last) {
    ids_.AddText(passage.truth.coil_id);
    aggregates_.AddText(aggregate);
    if (as_log_) times_.AddText(absl::FormatCivilTime(time));
    for (int i = 0; i < kInputs.size(); ++i) {
      if (inputs_.size() == i) inputs_.emplace_back(kInputs[i].name);
      inputs_[i].AddNumber(i >= first && i < end ? passage.values[i] : NAN);
    }
    prices_.AddNumber(is_last ? passage.price : NAN);
    costs_.AddNumber(is_last ? passage.cost : NAN);
    scrapped_.AddText(!is_last ? "" : passage.scrapped ? "yes" : "no");
  }

  bool as_log_;
  Column ids_{"coil_id"}, aggregates_{as_log_ ? "aggregate" : "line"}, times_{"time"};
  std::vector<Column> inputs_;
  Column prices_{"price"}, costs_{"cost"}, scrapped_{"scrapped"};
};

}  // namespace

absl::StatusOr<Finishing> SimulateFinishing(const FinishingOptions& options) {
  const Plant plant(options, Draws({options.plant}));
  Draws draws({options.plant, options.seed, 1});
  Sheet sheet(options.as_log);
  Finishing finishing;
  for (int coil = 0; coil < options.coils; ++coil) {
    Passage passage = plant.Run(draws);
    passage.truth.coil_id = absl::StrFormat("F%d-%05d", options.seed, coil + 1);
    sheet.Add(passage, absl::CivilMinute(2024, 1, 1) + 20 * coil);
    finishing.truth.push_back(passage.truth);
  }
  ASSIGN_OR_RETURN(finishing.history, std::move(sheet).ToTable());
  return finishing;
}

absl::StatusOr<Table> TruthTable(const Finishing& finishing) {
  std::vector<Column> columns = {Column("coil_id"), Column("pickling"), Column("annealing"),
                                 Column("expected_efficiency")};
  for (const Finishing::Truth& truth : finishing.truth) {
    for (size_t p = 0; p < kPicklingLines.size(); ++p) {
      for (size_t a = 0; a < kAnnealingLines.size(); ++a) {
        columns[0].AddText(truth.coil_id);
        columns[1].AddText(kPicklingLines[p]);
        columns[2].AddText(kAnnealingLines[a]);
        columns[3].AddNumber(AsWritten(truth.efficiency[p][a]));
      }
    }
  }
  return Table::Make("finishing-truth.csv", std::move(columns));
}

}  // namespace tundish::simulator
