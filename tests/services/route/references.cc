#include "tests/services/route/references.h"

#include "common/base/files.h"
#include "common/base/status.h"
#include "common/datasets/frame.h"
#include "common/table_readers/read_table.h"
#include "tests/support/paths.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::test {
namespace {

using datasets::Frame;
using datasets::Series;

struct Layout {
  std::string_view name, file, label, group;
  // The number columns run from the first of these to the label.
  std::string_view first_number;
  std::vector<std::string_view> categories;
};

const std::vector<Layout> kLayouts = {{"banknote", "route/banknote.csv.gz", "label"},
                                      {"vehicle", "route/vehicle.csv.gz", "label"},
                                      {"segment", "route/segment.csv.gz", "label"},
                                      {"plates", "diagnosis/steel_plates.csv.gz", "fault", "group"},
                                      {"bands",
                                       "route/cylinder_bands.csv.gz",
                                       "band_type",
                                       "job_number",
                                       "proof_cut",
                                       {"press", "paper_type", "ink_type"}}};

std::vector<int> CodesOf(const Series& series) {
  std::map<std::string, int> codes;
  std::vector<int> coded(series.numbers.size());
  for (int row = 0; row < coded.size(); ++row)
    coded[row] = codes.try_emplace(series.Text(row), codes.size()).first->second;
  return coded;
}

absl::StatusOr<Frame> FrameOf(const Table& table) {
  return Frame::Read(table, [](std::string_view) { return false; });
}

// The vehicle table has one header twice.
absl::StatusOr<Table> WithDistinctNames(const Table& cells) {
  std::vector<Column> columns;
  for (int c = 0; c < cells.width(); ++c) {
    const bool is_taken = std::ranges::count(columns, cells.Cell(0, c), &Column::name) > 0;
    Column& column = columns.emplace_back(absl::StrCat(cells.Cell(0, c), is_taken ? absl::StrCat(c) : ""));
    for (int row = 1; row < cells.rows(); ++row) column.AddText(cells.Cell(row, c));
  }
  return Table::Make("", std::move(columns));
}

route::Vector NumbersOf(const Series& series) {
  const route::Vector numbers =
      Eigen::VectorXd::Map(series.numbers.data(), series.numbers.size()).cast<float>();
  return numbers.array().isNaN().select(learning::Quantile(learning::SortedColumn(numbers, 0), 0.5), numbers);
}

}  // namespace

absl::StatusOr<ClassTable> ClassTable::Read(std::string_view name) {
  const Layout& layout = *std::ranges::find(kLayouts, name, &Layout::name);
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(DataPath(layout.file)));
  ASSIGN_OR_RETURN(const Table cells, table_readers::ReadTable(layout.file, bytes));
  ASSIGN_OR_RETURN(const Table named, WithDistinctNames(cells));
  ASSIGN_OR_RETURN(const Frame frame, FrameOf(named));
  const auto column = [&](std::string_view called) -> const Series& {
    return frame.columns()[*frame.Find(called)];
  };
  ClassTable table{.labels = CodesOf(column(layout.label)),
                   .groups = layout.group.empty() ? frame.AllRows() : CodesOf(column(layout.group)),
                   .folds = CodesOf(column("fold"))};
  table.classes = std::ranges::max(table.labels) + 1;
  const auto add = [&](const route::Vector& values) {
    table.x.conservativeResize(frame.rows(), table.x.cols() + 1);
    table.x.rightCols(1) = values;
  };
  for (int c = frame.Find(layout.first_number).value_or(0); c < frame.Find(layout.label); ++c)
    add(NumbersOf(frame.columns()[c]));
  for (const std::string_view category : layout.categories) {
    const std::vector<int> codes = CodesOf(column(category));
    for (int code = 0; code <= std::ranges::max(codes); ++code)
      add((Eigen::ArrayXi::Map(codes.data(), codes.size()) == code).cast<float>());
  }
  return table;
}

TreeScores ScoreClassTree(const ClassTable& table, const route::TreeOptions& options) {
  const int folds = std::ranges::max(table.folds) + 1;
  TreeScores scores;
  for (int fold = 0; fold < folds; ++fold) {
    const learning::Split parts = learning::HoldOut(table.folds, fold);
    const route::Matrix x = table.x(parts.train, Eigen::placeholders::all);
    const route::ObliqueTree tree =
        route::FitClassTree({x, learning::Take(table.labels, parts.train), table.classes},
                            learning::Take(table.groups, parts.train), options, 0);
    scores.leaves += 1.0 * tree.leaves() / folds;
    for (const int row : parts.held_out)
      scores.accuracy_pct +=
          tree.Classify(&table.x(row, 0)) == table.labels[row] ? 100.0 / table.x.rows() : 0;
  }
  return scores;
}

absl::StatusOr<SimulatedFork> SimulatedFork::Make(const simulator::FinishingOptions& options) {
  constexpr int kInputs = 8;
  constexpr int kRoutes = simulator::kAnnealingLines.size();
  ASSIGN_OR_RETURN(const simulator::Finishing plant, simulator::SimulateFinishing(options));
  ASSIGN_OR_RETURN(const Frame frame, FrameOf(plant.history));
  SimulatedFork fork{
      .choices = {.x = route::Matrix(options.coils, kInputs), .groups = frame.AllRows(), .routes = kRoutes},
      .endings = {.class_count = 4, .later_gains = route::Vector::Zero(options.coils)},
      .truth = route::Matrix(options.coils, kRoutes)};
  for (int c = 0; c < kInputs; ++c) fork.choices.x.col(c) = NumbersOf(frame.columns()[1 + c]);
  fork.choices.y = NumbersOf(frame.columns()[*frame.Find("price")]).array() /
                       NumbersOf(frame.columns()[*frame.Find("cost")]).array() -
                   1;
  for (int coil = 0; coil < options.coils; ++coil) {
    fork.choices.taken.push_back(plant.truth[coil].annealing);
    fork.endings.classes.push_back(std::clamp<int>(std::floor(10 * fork.choices.y[coil]), 0, 3));
    fork.endings.rejected.push_back(fork.choices.y[coil] < 0 ? 1 : 0);
    for (int route = 0; route < kRoutes; ++route)
      fork.truth(coil, route) = plant.truth[coil].efficiency[0][route];
  }
  return fork;
}

double SimulatedFork::RegretOf(std::span<const int> routes) const {
  double lost = 0;
  for (int coil = 0; coil < truth.rows(); ++coil)
    lost += truth.row(coil).maxCoeff() - truth(coil, routes[coil]);
  return 100 * lost / truth.rows();
}

std::vector<int> SimulatedFork::AdviceOf(const route::ForkModel& model) const {
  std::vector<int> routes(truth.rows());
  for (int coil = 0; coil < truth.rows(); ++coil) routes[coil] = model.Advise(choices.x.row(coil), ~0U).route;
  return routes;
}

absl::StatusOr<Regrets> RegretsOfLog(const client::Client& service, const std::string& model,
                                     const simulator::Finishing& fresh) {
  ASSIGN_OR_RETURN(const Frame log, FrameOf(fresh.history));
  const Series& steps = log.columns()[*log.Find("aggregate")];
  route::v1::RecommendRoutesRequest request;
  request.set_model(model);
  route::v1::RecommendRoutesResponse response;
  // A record for each coil grows by what each step reports.
  const auto advice_after = [&](std::string_view step, auto lines) -> absl::StatusOr<std::vector<int>> {
    for (int row = 0, coil = 0; row < log.rows(); ++row) {
      if (steps.Text(row) != step) continue;
      common::v1::Record& record =
          coil++ < request.units_size() ? *request.mutable_units(coil - 1) : *request.add_units();
      (*record.mutable_texts())["aggregate"] += step;
      for (const Series& series : log.columns()) {
        if (!std::isnan(series.numbers[row])) (*record.mutable_numbers())[series.name] = series.numbers[row];
      }
    }
    RETURN_IF_ERROR(service.Call(request, response));
    std::vector<int> taken;
    for (const route::v1::Recommendation& answer : response.recommendations()) {
      if (answer.route().empty()) return absl::InternalError(answer.error());
      absl::StrAppend(&(*request.mutable_units(taken.size())->mutable_texts())["aggregate"], ">",
                      answer.route(0), ">");
      taken.push_back(std::ranges::find(lines, answer.route(0)) - lines.begin());
    }
    return taken;
  };
  ASSIGN_OR_RETURN(const std::vector<int> pickling, advice_after("Hot mill", simulator::kPicklingLines));
  ASSIGN_OR_RETURN(const std::vector<int> annealing, advice_after("Cold mill", simulator::kAnnealingLines));
  Regrets regrets;
  for (size_t coil = 0; coil < fresh.truth.size(); ++coil) {
    const simulator::Finishing::Truth& truth = fresh.truth[coil];
    const double best =
        std::max(std::ranges::max(truth.efficiency[0]), std::ranges::max(truth.efficiency[1]));
    regrets.model +=
        100 * (best - truth.efficiency.at(pickling[coil]).at(annealing[coil])) / fresh.truth.size();
    regrets.operators +=
        100 * (best - truth.efficiency[truth.pickling][truth.annealing]) / fresh.truth.size();
  }
  return regrets;
}

}  // namespace tundish::test
