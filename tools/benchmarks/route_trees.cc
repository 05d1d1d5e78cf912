// The oblique tree beside scikit-learn's CART, on the same rows and folds. Each has one thread.
#include "common/base/status.h"
#include "tests/services/route/references.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/arrays.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {
namespace {

// The two numbers that cart.py prints.
absl::StatusOr<std::pair<double, double>> AskCart(const test::ClassTable& table, std::optional<int> depth) {
  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Make());
  RETURN_IF_ERROR(WriteArray(folder.path() / "x", table.x));
  RETURN_IF_ERROR(WriteArray(folder.path() / "labels", table.labels));
  RETURN_IF_ERROR(WriteArray(folder.path() / "groups", table.groups));
  RETURN_IF_ERROR(WriteArray(folder.path() / "folds", table.folds));
  std::vector<std::string> command = {test::SourcePath("tools/benchmarks/peers/run"),
                                      test::SourcePath("tools/benchmarks/peers/cart.py"), folder.path()};
  if (depth) command.push_back(absl::StrCat(*depth));
  ASSIGN_OR_RETURN(const test::Ran peer, test::RunProgram(command));
  std::pair<double, double> numbers;
  if (std::istringstream(peer.output) >> numbers.first >> numbers.second) return numbers;
  return absl::InternalError(absl::StrCat("the Python peer failed: ", peer.errors));
}

absl::Status Accuracy() {
  const std::vector<std::pair<std::string, std::optional<double>>> tables = {{"banknote", 98.5},
                                                                             {"vehicle", 77},
                                                                             {"segment", 95.4},
                                                                             {"plates", std::nullopt},
                                                                             {"bands", std::nullopt}};
  double leaves = 0, cart_leaves = 0;
  for (const auto& [name, bound] : tables) {
    ASSIGN_OR_RETURN(const test::ClassTable table, test::ClassTable::Read(name));
    const test::TreeScores ours = ScoreClassTree(table, {}),
                           printed = ScoreClassTree(table, test::kAsPrinted);
    ASSIGN_OR_RETURN(const auto cart, AskCart(table, std::nullopt));
    Report({.what = name + ": accuracy",
            .unit = "%",
            .tundish = ours.accuracy_pct,
            .peer_name = "pruned CART",
            .peer = cart.first,
            .higher_is_better = true,
            .wanted_advantage = 1,
            .bound = bound});
    Report(
        {.what = name + ": leaves", .tundish = ours.leaves, .peer_name = "pruned CART", .peer = cart.second});
    Report({.what = absl::StrFormat("%s: accuracy as printed, with %.0f leaves", name, printed.leaves),
            .unit = "%",
            .tundish = printed.accuracy_pct});
    leaves += ours.leaves;
    cart_leaves += cart.second;
  }
  Report({.what = "leaves in all",
          .tundish = leaves,
          .peer_name = "pruned CART",
          .peer = cart_leaves,
          .wanted_advantage = 2});
  return absl::OkStatus();
}

// Correlated columns, and four classes cut from a noisy, curved function of them. A fifth of the rows are
// fold 0.
test::ClassTable SimulatedTable(int training_rows, int columns) {
  const int rows = training_rows / 4 * 5;
  std::mt19937 random(columns);
  std::normal_distribution<float> normal;
  const auto drawn = [&](int height, int width) {
    return route::Matrix::NullaryExpr(height, width, [&] { return normal(random); }).eval();
  };
  test::ClassTable table{.x = drawn(rows, columns) *
                              (route::Matrix::Identity(columns, columns) + 0.2F * drawn(columns, columns)),
                         .classes = 4};
  const route::Matrix hidden = table.x * drawn(columns, 3) / std::sqrt(columns);
  for (int row = 0; row < rows; ++row) {
    const float score = hidden(row, 0) + 0.5F * hidden(row, 1) * hidden(row, 2) + 0.5F * normal(random);
    table.labels.push_back(std::clamp<int>(std::floor(score + 2), 0, 3));
    table.groups.push_back(row);
    table.folds.push_back(row % 5);
  }
  return table;
}

absl::Status Fitting() {
  constexpr int kRows = 100'000;
  for (const auto& [columns, depth] : {std::pair{8, 4}, {20, 4}, {20, 8}, {50, 8}, {20, 12}}) {
    const test::ClassTable table = SimulatedTable(kRows, columns);
    const learning::Split parts = learning::HoldOut(table.folds, 0);
    const route::Matrix x = table.x(parts.train, Eigen::placeholders::all);
    const std::vector<int> labels = learning::Take(table.labels, parts.train);
    route::ObliqueTree tree;
    ASSIGN_OR_RETURN(const double seconds, MedianSeconds(3, [&] {
                       tree = route::FitClassTree({x, labels, table.classes}, parts.train,
                                                  {.most_depth = depth}, 0);
                       return absl::OkStatus();
                     }));
    ASSIGN_OR_RETURN(const auto cart, AskCart(table, depth));
    Report({.what = absl::StrFormat("%d simulated rows, %d columns, depth %d", kRows, columns, depth),
            .unit = "s",
            .tundish = seconds,
            .peer_name = "CART",
            .peer = cart.first,
            .wanted_advantage = 2});
    const auto is_right = [&](int row) { return tree.Classify(&table.x(row, 0)) == table.labels[row]; };
    Report({.what = "its accuracy on other rows",
            .unit = "%",
            .tundish = 100.0 * std::ranges::count_if(parts.held_out, is_right) / parts.held_out.size(),
            .peer_name = "CART",
            .peer = cart.second,
            .higher_is_better = true});
  }
  return absl::OkStatus();
}

const bool registered = Register("route-trees", Accuracy) && Register("route-fitting", Fitting);

}  // namespace
}  // namespace tundish::bench
