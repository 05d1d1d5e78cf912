#include "services/route/settings.h"

#include "common/base/status.h"
#include "common/datasets/training_rows.h"

namespace tundish::route {
namespace {

int Given(std::initializer_list<std::string_view> columns) {
  return std::ranges::count_if(columns, [](std::string_view column) { return !column.empty(); });
}

absl::Status CheckColumns(const v1::RouteSettings& s) {
  if (Given({s.unit(), s.step(), s.time()}) != (s.route().empty() ? 3 : 0)) {
    return InvalidArgument(
        "name either the column of the route taken, with --route, or an event log's columns, with all of "
        "--unit, "
        "--step and --time");
  }
  if (Given({s.maximise(), s.minimise(), s.good().column(), s.price()}) != 1 ||
      s.price().empty() != s.cost().empty()) {
    return InvalidArgument(
        "say which way the outcome is good, with one of --maximise COL, --minimise COL, --good COL=VALUE, "
        "and "
        "--price COL with --cost COL");
  }
  if (Given({s.good().column(), s.good().value()}) == 1 ||
      Given({s.reject().column(), s.reject().value()}) == 1)
    return InvalidArgument("--good and --reject need both a column and a value");
  if (!s.plant().empty() && !IsLog(s))
    return InvalidArgument("a plant's arcs are for an event log, not for --route");
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckSettings(const v1::RouteSettings& settings) {
  RETURN_IF_ERROR(CheckColumns(settings));
  const TreeOptions tree = OptionsOf(settings).tree;
  if (!(tree.p_min > 0 && tree.p_min <= 1)) return InvalidArgument("p_min must be above 0 and at most 1");
  if (tree.k_min < 2) return InvalidArgument("k_min must be at least 2");
  if (tree.most_depth < 1 || tree.most_depth > 12) return InvalidArgument("max_depth must be from 1 to 12");
  if (tree.most_terms < 1) return InvalidArgument("max_terms must be at least 1");
  if (settings.has_path_units() && settings.path_units() < 100)
    return InvalidArgument("path_units must be at least 100");
  const auto& edges = settings.class_edges();
  if (edges.size() > 15 || !std::ranges::all_of(edges, [](double edge) { return std::isfinite(edge); }) ||
      std::ranges::adjacent_find(edges, std::greater_equal()) != edges.end())
    return InvalidArgument("the edges of the classes must be at most 15 rising numbers");
  if (!edges.empty() && !settings.good().column().empty())
    return InvalidArgument("with --good there are two classes, and no edges to give");
  return datasets::CheckRetrainAfter(RetrainAfter(settings));
}

ForkOptions OptionsOf(const v1::RouteSettings& settings) {
  ForkOptions options{.on_classes = settings.method() == v1::METHOD_CLASSES, .seed = settings.seed()};
  TreeOptions& tree = options.tree;
  if (options.on_classes) {
    tree.p_min = 0.95;
    tree.most_depth = 8;
  }
  if (settings.criterion() == v1::SPLIT_CRITERION_FORCE) tree.criterion = Criterion::kForce;
  if (settings.search() == v1::GROUPING_SEARCH_EXHAUSTIVE) tree.search = Search::kExhaustive;
  if (settings.search() == v1::GROUPING_SEARCH_GREEDY) tree.search = Search::kGreedy;
  if (settings.search() == v1::GROUPING_SEARCH_PAIR_SUM) tree.search = Search::kPairSum;
  if (settings.has_p_min()) tree.p_min = settings.p_min();
  if (settings.has_k_min()) tree.k_min = settings.k_min();
  if (settings.has_max_depth()) tree.most_depth = settings.max_depth();
  if (settings.has_max_terms()) tree.most_terms = settings.max_terms();
  return options;
}

}  // namespace tundish::route
