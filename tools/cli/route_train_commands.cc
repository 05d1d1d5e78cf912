// Training a route model, and what it has learnt.
#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/file_rows.h"
#include "tools/cli/job_start.h"
#include "tools/cli/route_card.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = route::v1;

struct Train {
  JobStart<v1::TrainRouteModelRequest> start;
  std::string good, reject, total, method, criterion, search, plant_file;
  std::vector<std::string> ignore, inputs;
  std::vector<double> edges;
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

template <typename Enum>
absl::Status ReadWord(std::string_view kind, const std::string& word, v1::RouteSettings& settings,
                      void (v1::RouteSettings::*set)(Enum)) {
  if (word.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Enum value, ParseEnumWord<Enum>(kind, word));
  (settings.*set)(value);
  return absl::OkStatus();
}

absl::Status CompleteSettings(const Context& context, Train& train) {
  v1::RouteSettings& settings = *train.start.request.mutable_settings();
  if (!train.good.empty()) RETURN_IF_ERROR(ReadValue("--good", train.good, *settings.mutable_good()));
  if (!train.reject.empty()) RETURN_IF_ERROR(ReadValue("--reject", train.reject, *settings.mutable_reject()));
  RETURN_IF_ERROR(ReadWord("total", train.total, settings, &v1::RouteSettings::set_total));
  RETURN_IF_ERROR(ReadWord("method", train.method, settings, &v1::RouteSettings::set_method));
  RETURN_IF_ERROR(ReadWord("criterion", train.criterion, settings, &v1::RouteSettings::set_criterion));
  RETURN_IF_ERROR(ReadWord("search", train.search, settings, &v1::RouteSettings::set_search));
  settings.mutable_ignore()->Assign(train.ignore.begin(), train.ignore.end());
  settings.mutable_inputs()->Assign(train.inputs.begin(), train.inputs.end());
  settings.mutable_class_edges()->Assign(train.edges.begin(), train.edges.end());
  return train.plant_file.empty() ? absl::OkStatus() : ReadPlant(context, train.plant_file, settings);
}

absl::Status RunTrain(Context& context, Train& train) {
  RETURN_IF_ERROR(CompleteSettings(context, train));
  return RunTraining<v1::TrainRouteModelResponse>(context, "route", train.start);
}

std::string ForkLine(const v1::Fork& fork) {
  std::string line =
      absl::StrCat(fork.place(), ": ",
                   absl::StrJoin(fork.routes(), ", ", [](std::string* text, const v1::ForkRoute& route) {
                     absl::StrAppend(text, route.name(), " (", route.units(), ")");
                   }));
  if (fork.gain_shown())
    absl::StrAppendFormat(&line, "; gain %+.3g (95 %% interval %+.3g to %+.3g)", fork.gain().value(),
                          fork.gain().lower(), fork.gain().upper());
  return fork.has_gain() && !fork.gain_shown() ? line + "; not enough evidence" : line;
}

// One line for each reason.
std::vector<std::string> SkippedLines(const v1::RouteCard& card) {
  std::map<std::string, std::vector<int>> rows;
  for (const common::v1::RowProblem& problem : card.skipped_rows())
    rows[problem.reason()].push_back(problem.source_row());
  std::vector<std::string> lines;
  lines.reserve(rows.size());
  for (const auto& [reason, own] : rows) {
    const bool is_cut = own.size() > 5;
    lines.push_back(absl::StrCat(own.size() == 1 ? "row " : "rows ",
                                 absl::StrJoin(std::span(own).first(is_cut ? 5 : own.size()), ", "),
                                 is_cut ? " and more" : "", ": ", reason));
  }
  if (card.skipped_row_count() > 5) lines.push_back(absl::StrCat(card.skipped_row_count(), " rows in all"));
  return lines;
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

struct Show {
  common::v1::GetModelVersionRequest request;
  bool all = false;
};

absl::Status RunPlant(Context& context, Show& show) {
  ASSIGN_OR_RETURN(const v1::RouteCard card,
                   RouteCardOf(context, show.request.model(), show.request.version()));
  const v1::Plant& plant = card.plant();
  Sheet sheet({"from", "to", "units", "kind"});
  int hidden = 0;
  // Breadth first, so that it reads in the order of the work.
  std::vector<std::string> order = {plant.aggregates(0).name()};
  for (size_t next = 0; next < plant.aggregates_size(); ++next) {
    for (const v1::Aggregate& aggregate : plant.aggregates()) {
      if (next == order.size() && std::ranges::count(order, aggregate.name()) == 0)
        order.push_back(aggregate.name());
    }
    for (const v1::PlantArc& arc : plant.arcs()) {
      if (arc.from() != order[next]) continue;
      hidden += arc.hidden() ? 1 : 0;
      if (!arc.hidden() && std::ranges::count(order, arc.to()) == 0) order.push_back(arc.to());
      if (!arc.hidden() || show.all)
        sheet.Add({arc.from(), arc.to(), arc.units(),
                   arc.hidden()      ? "rare"
                   : arc.rework()    ? "rework"
                   : arc.on_return() ? "on return"
                   : arc.choice()    ? "choice"
                                     : ""});
    }
    const v1::Aggregate& own = *std::ranges::find(plant.aggregates(), order[next], &v1::Aggregate::name);
    if (own.terminal())
      sheet.Add({own.name(), "(end)", own.ending_units(), own.scrap() ? "scrap" : "terminal"});
  }
  RETURN_IF_ERROR(context.Print(sheet, &plant));
  if (hidden > 0 && !show.all)
    Tell(absl::StrCat(Counted(hidden, "rare arc"), " hidden; --all shows every one."));
  return absl::OkStatus();
}

void PrintNode(const v1::Fork& fork, int place, const std::string& lead, int depth, std::string& text) {
  const v1::TreeNode& node = fork.tree(place);
  absl::StrAppend(
      &text, std::string(2 * depth, ' '), lead,
      Printable(node.yes() == 0 ? absl::StrCat(node.answer(), " (", Counted(node.units(), "unit"), ")")
                                : node.condition() + "?"),
      "\n");
  if (node.yes() == 0) return;
  PrintNode(fork, node.yes(), "yes: ", depth + 1, text);
  PrintNode(fork, node.no(), "no:  ", depth + 1, text);
}

absl::Status RunTree(Context& context, Show& show) {
  ASSIGN_OR_RETURN(const v1::RouteCard card,
                   RouteCardOf(context, show.request.model(), show.request.version()));
  Sheet sheet({"fork", "path", "in_use", "node", "condition", "yes", "no", "answer", "units"});
  std::string text;
  for (const v1::Fork& fork : card.forks()) {
    absl::StrAppend(&text, text.empty() ? "" : "\n", "Fork ", Printable(ForkLine(fork)),
                    fork.gain_shown() ? "\n" : ", so this tree is not used\n");
    PrintNode(fork, 0, "", 1, text);
    for (int n = 0; n < fork.tree_size(); ++n) {
      const v1::TreeNode& node = fork.tree(n);
      const auto child = [](int place) { return place == 0 ? Cell(NAN) : Cell(place); };
      sheet.Add({fork.aggregate(), fork.path(), fork.gain_shown() ? "yes" : "no", n, node.condition(),
                 child(node.yes()), child(node.no()), node.answer(), node.units()});
    }
  }
  return context.Print(sheet, &card, text);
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
  app.add_option("--total", train.total,
                 "sum or last: how a log's rows make a unit's outcome or cost [as the cells suggest]");
  app.add_option("--ignore", train.ignore, "Columns to leave out");
  app.add_option("--input", train.inputs, "Columns that are known before the fork, whatever they look like");
  app.add_option("--group", *settings.mutable_group(),
                 "The column that related units share, such as the heat");
  app.add_option("--plant", train.plant_file,
                 "A file of the arcs that exist, with columns from and to [discovered]");
  app.add_option("--classes", train.edges, "Rising edges between the outcome's classes [its quartiles]");
  AddNumber(app, "--path-units", settings, &v1::RouteSettings::set_path_units,
            "Units that a path to a fork needs for a model of its own [2000]");
  context.AddFileFlags(app);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> RouteCardLines(const common::v1::ModelCard& model_card) {
  v1::RouteCard card;
  if (!model_card.details().UnpackTo(&card)) return {};
  std::vector<std::string> inputs, others;
  for (const v1::RouteColumn& column : card.columns()) {
    if (column.role() == v1::ROUTE_COLUMN_ROLE_INPUT) inputs.push_back(column.name());
    if (column.role() > v1::ROUTE_COLUMN_ROLE_OUTCOME)
      others.push_back(absl::StrCat(column.name(), " (", column.reason(), ")"));
  }
  std::vector<std::pair<std::string, std::string>> lines = {
      {"outcome", absl::StrCat(card.outcome(), ": ", card.outcome_in_words())},
      {"classes", absl::StrJoin(card.classes(), "; ")},
      {"reject", card.reject_in_words()},
      {"inputs", absl::StrJoin(inputs, ", ")},
      {"left out", absl::StrJoin(others, ", ")}};
  for (const std::string& line : SkippedLines(card)) lines.emplace_back("skipped", line);
  for (const v1::Fork& fork : card.forks()) lines.emplace_back("fork", ForkLine(fork));
  return lines;
}

void AddRouteTrainCommands(CLI::App& route, Context& context) {
  const auto train = context.AddCommand(
      route, "train", "Train a model on a file of executed routes with their outcomes", RunTrain);
  v1::TrainRouteModelRequest& request = train.values.start.request;
  AddModelArgument(train.app, request);
  train.app.add_option("FILE", train.values.start.file, "[train again, on the model's dataset and outcomes]");
  AddHistoryFlags(train, context);
  v1::RouteSettings& settings = *request.mutable_settings();
  train.app.add_option("--method", train.values.method,
                       "policy, or classes for the paper's tree of outcome classes [policy]");
  train.app.add_option("--criterion", train.values.criterion,
                       "gini, or force for splits as the paper prints them [gini]");
  train.app.add_option("--search", train.values.search,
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

  const auto plant = context.AddCommand(route, "plant", "A model's arcs, forks and terminals", RunPlant);
  const auto tree = context.AddCommand(route, "tree", "Each fork's tree and gain", RunTree);
  for (const auto& command : {plant, tree}) {
    AddModelArgument(command.app, command.values.request);
    AddNumber(command.app, "VERSION", command.values.request,
              &common::v1::GetModelVersionRequest::set_version, "[the live one]");
  }
  plant.app.add_flag("--all", plant.values.all, "Rare arcs too");
}

}  // namespace tundish::cli
