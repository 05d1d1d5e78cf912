// The route service on simulated plants: how good its advice is, and how quick.
#include "common/base/services.h"
#include "common/base/status.h"
#include "common/learning/boosting.h"
#include "common/table/csv_writer.h"
#include "tests/services/route/references.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tundish/common/v1/models.pb.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::bench {
namespace {

using simulator::FinishingOptions;
using simulator::RouteEffects;

constexpr uint32_t kPlants = 10;

absl::StatusOr<std::string> WriteHistory(const test::Stack& stack, const FinishingOptions& options) {
  ASSIGN_OR_RETURN(const simulator::Finishing plant, SimulateFinishing(options));
  const std::filesystem::path file = stack.folder() / absl::StrCat("coils-", options.seed, ".csv");
  RETURN_IF_ERROR(WritePrivateFile(file, ToCsv(plant.history)));
  return file.string();
}

// Returns the seconds of the command.
absl::StatusOr<double> Train(const test::Stack& stack, const FinishingOptions& options,
                             std::vector<std::string> flags = {}) {
  ASSIGN_OR_RETURN(const std::string file, WriteHistory(stack, options));
  flags.insert(flags.begin(), {"route", "train", "m", file, "--price", "price", "--cost", "cost"});
  if (options.as_log)
    flags.insert(flags.end(), {"--unit", "coil_id", "--step", "aggregate", "--time", "time"});
  if (!options.as_log) flags.insert(flags.end(), {"--route", "line"});
  return Seconds([&] { return stack.Run(flags).status(); });
}

// The routes of the plant's other coils.
absl::StatusOr<std::vector<int>> Advice(const test::Stack& stack, const FinishingOptions& fresh) {
  ASSIGN_OR_RETURN(const std::string file, WriteHistory(stack, fresh));
  ASSIGN_OR_RETURN(const std::string csv, stack.Run({"route", "recommend", "m", file, "--format", "csv"}));
  std::vector<int> routes;
  for (const std::string_view line : absl::StrSplit(csv, '\n', absl::SkipEmpty())) {
    const std::vector<std::string_view> cells = absl::StrSplit(line, ',');
    const auto found = std::ranges::find(simulator::kAnnealingLines, cells.at(2));
    if (found != simulator::kAnnealingLines.end())
      routes.push_back(found - simulator::kAnnealingLines.begin());
  }
  if (routes.size() != fresh.coils) return absl::InternalError("some coils have no route");
  return routes;
}

absl::StatusOr<double> LightGbmRegret(const test::SimulatedFork& history, const test::SimulatedFork& fresh,
                                      const learning::BoostingOptions& options) {
  route::Matrix expected(fresh.truth.rows(), fresh.truth.cols());
  for (int line = 0; line < expected.cols(); ++line) {
    const route::Choices own = history.choices.Select(history.choices.RowsOn(line));
    ASSIGN_OR_RETURN(const learning::Forest forest, FitBoosting(own.x, own.y, options));
    expected.col(line) = forest.Predict(fresh.choices.x);
  }
  std::vector<int> routes(expected.rows());
  for (int coil = 0; coil < expected.rows(); ++coil) expected.row(coil).maxCoeff(&routes[coil]);
  return fresh.RegretOf(routes);
}

absl::Status OneFork(const test::Stack& stack, RouteEffects effects, const std::string& name, double wanted) {
  // The best of these stands for LightGBM; the first has its defaults.
  const std::array<learning::BoostingOptions, 3> peers = {
      {{.rounds = 100, .rate = 0.1, .row_share = 1, .column_share = 1},
       {.rounds = 150, .rate = 0.05, .leaves = 8, .column_share = 1},
       {.rounds = 400, .rate = 0.04, .leaves = 8, .column_share = 1, .random_thresholds = true}}};
  double ours = 0, operators = 0, printed = 0;
  std::array<double, peers.size()> lightgbm = {};
  for (uint32_t plant = 0; plant < kPlants; ++plant) {
    const FinishingOptions past = {.plant = plant, .effects = effects},
                           next = {.plant = plant, .seed = 1, .effects = effects};
    ASSIGN_OR_RETURN(const test::SimulatedFork history, test::SimulatedFork::Make(past));
    ASSIGN_OR_RETURN(const test::SimulatedFork fresh, test::SimulatedFork::Make(next));
    RETURN_IF_ERROR(Train(stack, past).status());
    ASSIGN_OR_RETURN(const std::vector<int> advice, Advice(stack, next));
    ours += fresh.RegretOf(advice) / kPlants;
    operators += fresh.RegretOf(fresh.choices.taken) / kPlants;
    ASSIGN_OR_RETURN(route::TrainedFork paper, TrainFork(history.choices, history.endings,
                                                         {.tree = test::kAsPrinted, .on_classes = true}));
    paper.model.gain_is_shown = true;
    printed += fresh.RegretOf(fresh.AdviceOf(paper.model)) / kPlants;
    for (size_t p = 0; p < peers.size(); ++p) {
      ASSIGN_OR_RETURN(const double regret, LightGbmRegret(history, fresh, peers[p]));
      lightgbm[p] += regret / kPlants;
    }
  }
  const std::string what = absl::StrCat("regret with ", name, " effects");
  Report({.what = what,
          .unit = "points",
          .tundish = ours,
          .peer_name = "the operators",
          .peer = operators,
          .wanted_advantage = wanted});
  Report({.what = what,
          .unit = "points",
          .tundish = ours,
          .peer_name = "LightGBM per route",
          .peer = std::ranges::min(lightgbm),
          .wanted_advantage = 1});
  Report({.what = what + ", the paper's tree as printed", .unit = "points", .tundish = printed});
  return absl::OkStatus();
}

absl::Status Regret() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "route"}));
  RETURN_IF_ERROR(OneFork(*stack, RouteEffects::kLinear, "linear", 10));
  return OneFork(*stack, RouteEffects::kNonLinear, "non-linear", 3);
}

absl::StatusOr<route::v1::RouteCard> LiveCard(const client::Client& service) {
  common::v1::GetModelVersionRequest request;
  request.set_model("m");
  common::v1::GetModelVersionResponse response;
  RETURN_IF_ERROR(service.Call(request, response));
  route::v1::RouteCard card;
  response.version().card().details().UnpackTo(&card);
  return card;
}

absl::Status TwoForks() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "route"}));
  ASSIGN_OR_RETURN(const client::Client service, stack->Connect("route"));
  for (const auto& [effects, name, wanted] :
       {std::tuple{RouteEffects::kLinear, "linear", 10.0}, {RouteEffects::kNonLinear, "non-linear", 3.0}}) {
    test::Regrets mean;
    int covered = 0;
    for (uint32_t plant = 0; plant < kPlants; ++plant) {
      RETURN_IF_ERROR(Train(*stack, {.plant = plant, .effects = effects, .as_log = true}).status());
      ASSIGN_OR_RETURN(
          const simulator::Finishing fresh,
          simulator::SimulateFinishing({.plant = plant, .seed = 1, .effects = effects, .as_log = true}));
      ASSIGN_OR_RETURN(const test::Regrets regrets, test::RegretsOfLog(service, "m", fresh));
      mean = {mean.model + regrets.model / kPlants, mean.operators + regrets.operators / kPlants};
      ASSIGN_OR_RETURN(const route::v1::RouteCard card, LiveCard(service));
      const double true_gain = (regrets.operators - regrets.model) / 100;
      covered += card.gain().lower() <= true_gain && true_gain <= card.gain().upper() ? 1 : 0;
    }
    Report({.what = absl::StrCat("regret over two forks with ", name, " effects"),
            .unit = "points",
            .tundish = mean.model,
            .peer_name = "the operators",
            .peer = mean.operators,
            .wanted_advantage = wanted});
    Report({.what = "plants of ten whose true gain is in the card's interval",
            .tundish = 1.0 * covered,
            .higher_is_better = true,
            .bound = 9});
  }
  return absl::OkStatus();
}

absl::Status NoDifference() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "route"}));
  ASSIGN_OR_RETURN(const client::Client service, stack->Connect("route"));
  for (const auto& [as_log, plants] : {std::pair{false, 50U}, {true, 20U}}) {
    int claims = 0;
    for (uint32_t plant = 0; plant < plants; ++plant) {
      RETURN_IF_ERROR(
          Train(*stack, {.plant = plant, .effects = RouteEffects::kNone, .as_log = as_log}).status());
      ASSIGN_OR_RETURN(const route::v1::RouteCard card, LiveCard(service));
      claims +=
          card.gain().lower() > 0 || std::ranges::any_of(card.forks(), &route::v1::Fork::gain_shown) ? 1 : 0;
    }
    Report({.what = absl::StrCat("plants of ", plants, " with ", as_log ? "two forks" : "one fork",
                                 " that claim a gain"),
            .tundish = 1.0 * claims,
            .bound = plants / 10});
  }
  return absl::OkStatus();
}

// Calls alternate with empty ones, so that both meet the same machine.
absl::Status TimeOneCall(const client::Client& service, const FinishingOptions& options, bool logged) {
  constexpr int kCalls = 3000;
  ASSIGN_OR_RETURN(const test::SimulatedFork fresh, test::SimulatedFork::Make({.coils = kCalls, .seed = 1}));
  ASSIGN_OR_RETURN(const simulator::Finishing named, simulator::SimulateFinishing({.coils = 1}));
  std::vector<double> ours, empty;
  route::v1::RecommendRoutesResponse response;
  common::v1::GetCallerResponse caller;
  for (int coil = 0; coil < kCalls; ++coil) {
    route::v1::RecommendRoutesRequest request;
    request.set_model("m");
    if (options.as_log) request.set_at("Hot mill");
    common::v1::Record& record = *request.add_units();
    if (logged) record.set_id(absl::StrCat("coil ", coil));
    for (int c = 0; c < fresh.choices.x.cols(); ++c)
      (*record.mutable_numbers())[named.history.column(1 + c).name()] = fresh.choices.x(coil, c);
    ASSIGN_OR_RETURN(ours.emplace_back(), Seconds([&] { return service.Call(request, response); }));
    ASSIGN_OR_RETURN(empty.emplace_back(),
                     Seconds([&] { return service.Call(common::v1::GetCallerRequest(), caller); }));
    if (response.recommendations(0).decisions().empty())
      return absl::InternalError(response.recommendations(0).error());
  }
  Report({.what = absl::StrCat("one recommendation over gRPC, ", options.as_log ? "two forks" : "one fork",
                               logged ? ", logged" : ""),
          .unit = "us",
          .tundish = 1e6 * Median(ours),
          .peer_name = "an empty call",
          .peer = 1e6 * Median(empty),
          .wanted_advantage = 0.5});
  return absl::OkStatus();
}

absl::Status Serving() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "route"}));
  ASSIGN_OR_RETURN(const client::Client service, stack->Connect("route"));
  for (const FinishingOptions& options :
       {FinishingOptions{.coils = 100'000, .as_log = true}, {.coils = 100'000}, {.as_log = true}, {}}) {
    ASSIGN_OR_RETURN(const double seconds, Train(*stack, options));
    Report({.what = absl::StrCat("`route train` on ", options.coils, " coils, ",
                                 options.as_log ? "two forks" : "one fork"),
            .unit = "s",
            .tundish = seconds});
    if (options.coils > 3000) continue;
    for (const bool logged : {false, true}) RETURN_IF_ERROR(TimeOneCall(service, options, logged));
  }
  for (const int coils : {1, 100'000}) {
    ASSIGN_OR_RETURN(const std::string file, WriteHistory(*stack, {.coils = coils, .seed = 1}));
    ASSIGN_OR_RETURN(const double seconds, MedianSeconds(3, [&] {
                       return stack->Run({"route", "recommend", "m", file, "--format", "csv"}).status();
                     }));
    Report({.what = absl::StrCat("`route recommend` for ", coils, coils == 1 ? " coil" : " coils"),
            .unit = "s",
            .tundish = seconds});
  }
  return absl::OkStatus();
}

const bool registered = Register("route-regret", Regret) && Register("route-two-forks", TwoForks) &&
                        Register("route-no-difference", NoDifference) && Register("route-serving", Serving);

}  // namespace
}  // namespace tundish::bench
