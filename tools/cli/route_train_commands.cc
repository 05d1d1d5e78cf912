// Training a route model.
#include "common/base/enum_words.h"
#include "tools/cli/file_rows.h"
#include "tools/cli/job_start.h"
#include "tools/cli/route_card.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = route::v1;

struct Train {
  JobStart<v1::TrainRouteModelRequest> start;
  std::string good, reject, plant_file;
};

absl::Status ReadPlant(const Context& context, const std::string& file, v1::RouteSettings& settings) {
  ASSIGN_OR_RETURN(const FileRows arcs, FileRows::Read(context, file));
  const absl::StatusOr<int> from = arcs.header.Require("from"), to = arcs.header.Require("to");
  RETURN_IF_ERROR(WithContext(from.ok() ? to.status() : from.status(), arcs.table.source()));
  for (int row = arcs.header.first_data_row; row < arcs.table.rows(); ++row) {
    v1::PlantArc& arc = *settings.add_plant();
    arc.set_from(arcs.table.Cell(row, *from));
    arc.set_to(arcs.table.Cell(row, *to));
    if (arc.from().empty() || arc.to().empty())
      return InvalidArgument(arcs.table.Where(row), ": an arc needs both its ends");
  }
  return absl::OkStatus();
}

absl::Status ReadValue(std::string_view flag, const std::string& text, v1::ColumnValue& value) {
  ASSIGN_OR_RETURN(std::tie(*value.mutable_column(), *value.mutable_value()),
                   SplitAssignment(flag, text, text.rfind('=')));
  return absl::OkStatus();
}

absl::Status CompleteSettings(const Context& context, Train& train) {
  v1::RouteSettings& settings = *train.start.request.mutable_settings();
  if (!train.good.empty()) RETURN_IF_ERROR(ReadValue("--good", train.good, *settings.mutable_good()));
  if (!train.reject.empty()) RETURN_IF_ERROR(ReadValue("--reject", train.reject, *settings.mutable_reject()));
  return train.plant_file.empty() ? absl::OkStatus() : ReadPlant(context, train.plant_file, settings);
}

absl::Status RunTrain(Context& context, Train& train) {
  RETURN_IF_ERROR(CompleteSettings(context, train));
  return RunTraining<v1::TrainRouteModelResponse>(context, "route", train.start);
}

absl::Status RunColumns(Context& context, Train& train) {
  RETURN_IF_ERROR(CompleteSettings(context, train));
  v1::InspectHistoryRequest request;
  *request.mutable_settings() = train.start.request.settings();
  v1::InspectHistoryResponse response;
  RETURN_IF_ERROR(context.Upload("route", request, train.start.file, response));
  Sheet sheet({"column", "role", "reason"});
  for (const v1::RouteColumn& column : response.card().columns())
    sheet.Add({column.name(), EnumWord(column.role()), column.reason()});
  RETURN_IF_ERROR(context.Print(sheet, &response));
  for (const v1::Fork& fork : response.card().forks()) Tell("Fork " + ForkLine(fork));
  for (const std::string& line : SkippedLines(response.card())) Tell("Skipped: " + line);
  if (!response.objection().empty()) Tell("Before training: " + response.objection());
  return absl::OkStatus();
}

void AddHistoryFlags(const Context::Command<Train>& command, Context& context) {
  auto& [app, train] = command;
  v1::RouteSettings& settings = *train.start.request.mutable_settings();
  app.add_option("--route", *settings.mutable_route(),
                 "With a row for each unit: the column of the route taken");
  app.add_option("--unit", *settings.mutable_unit(), "With an event log: the column of unit ids");
  app.add_option("--step", *settings.mutable_step(), "With an event log: the column of aggregates");
  app.add_option("--time", *settings.mutable_time(),
                 "With an event log: the column of dates or step numbers");
  app.add_option("--maximise,--maximize", *settings.mutable_maximise(), "The outcome, if more is better");
  app.add_option("--minimise,--minimize", *settings.mutable_minimise(), "The outcome, if less is better");
  app.add_option("--good", train.good, "COL=VALUE that marks a good unit");
  app.add_option("--price", *settings.mutable_price(), "What a unit fetched, for (price - cost) / cost");
  app.add_option("--cost", *settings.mutable_cost(), "What it cost");
  app.add_option("--reject", train.reject, "COL=VALUE that marks a rejected or scrapped unit");
  AddWord(app, "--total", settings, &v1::RouteSettings::set_total,
          "sum or last: how a log's rows make a unit's outcome or cost [as the cells suggest]");
  AddList(app, "--ignore", settings.mutable_ignore(), "Columns to leave out");
  AddList(app, "--input", settings.mutable_inputs(),
          "Columns that are known before the fork, whatever they look like");
  app.add_option("--group", *settings.mutable_group(),
                 "The column that related units share, such as the heat");
  app.add_option("--plant", train.plant_file,
                 "A file of the arcs that exist, with columns from and to [discovered]");
  AddList(app, "--classes", settings.mutable_class_edges(),
          "Rising edges between the outcome's classes [its quartiles]");
  AddNumber(app, "--path-units", settings, &v1::RouteSettings::set_path_units,
            "Units that a path to a fork needs for a model of its own [2000]");
  context.AddFileFlags(app);
}

}  // namespace

void AddRouteTrainCommands(CLI::App& route, Context& context) {
  const auto train = context.AddCommand(
      route, "train", "Train a model on a file of executed routes with their outcomes", RunTrain);
  v1::TrainRouteModelRequest& request = train.values.start.request;
  AddModelArgument(train.app, request);
  train.app.add_option("FILE", train.values.start.file, "[train again, on the model's dataset and outcomes]");
  AddHistoryFlags(train, context);
  v1::RouteSettings& settings = *request.mutable_settings();
  AddWord(train.app, "--method", settings, &v1::RouteSettings::set_method,
          "policy, or classes for the paper's tree of outcome classes [policy]");
  AddWord(train.app, "--criterion", settings, &v1::RouteSettings::set_criterion,
          "gini, or force for splits as the paper prints them [gini]");
  AddWord(train.app, "--search", settings, &v1::RouteSettings::set_search,
          "exhaustive, greedy or pair-sum [exhaustive up to six classes, else greedy]");
  AddNumber(train.app, "--p-min", settings, &v1::RouteSettings::set_p_min,
            "The purity at which a node is a leaf [0.99]");
  AddNumber(train.app, "--k-min", settings, &v1::RouteSettings::set_k_min,
            "A node with fewer units is a leaf [40]");
  AddNumber(train.app, "--max-depth", settings, &v1::RouteSettings::set_max_depth,
            "The most conditions of a rule [4]");
  AddNumber(train.app, "--max-terms", settings, &v1::RouteSettings::set_max_terms,
            "The most inputs in a condition [4]");
  AddNumber(train.app, "--seed", settings, &v1::RouteSettings::set_seed, "The random seed [0]");
  AddNumber(train.app, "--retrain-after", settings, &v1::RouteSettings::set_retrain_after,
            "Newly finished units that set off retraining; 0 for never [500]");
  AddJobFlags(train.app, train.values.start);

  const auto columns = context.AddCommand(
      route, "columns", "Show what training would make of a file's columns, and its forks", RunColumns);
  columns.app.add_option("FILE", columns.values.start.file, "Executed routes")->required();
  AddHistoryFlags(columns, context);

  AddRouteCardCommands(route, context);
}

}  // namespace tundish::cli
