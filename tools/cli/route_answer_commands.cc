// Asking a route model.
#include "common/base/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/file_rows.h"
#include "tools/cli/model_cards.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = route::v1;

struct Recommend {
  v1::RecommendRoutesRequest request;
  std::string file;
  int row = 0;
};

absl::StatusOr<v1::RouteCard> RouteCardOf(const Context& context, const std::string& model) {
  CardRequest request;
  request.set_model(model);
  return DetailsOf<v1::RouteCard>(context, "route", request);
}

absl::StatusOr<Table> Ask(const Context& context, Recommend& given, v1::RecommendRoutesResponse& all) {
  ASSIGN_OR_RETURN(const FileRows rows, FileRows::Read(context, given.file));
  int rows_a_call = 10'000;
  if (rows.count() > rows_a_call) {
    ASSIGN_OR_RETURN(const v1::RouteCard card, RouteCardOf(context, given.request.model()));
    // A unit's events must stay together.
    if (card.settings().route().empty()) rows_a_call = rows.count();
  }
  return CallInParts(context, "route", rows, rows_a_call, given.request, all);
}

absl::Status RunRecommend(Context& context, Recommend& given) {
  given.request.set_as_table(context.format() != Format::kJson);
  v1::RecommendRoutesResponse all;
  ASSIGN_OR_RETURN(const Table table, Ask(context, given, all));
  if (given.request.as_table()) {
    RETURN_IF_ERROR(PrintAnswers(context, table));
    return RowsFailed(RowsWith(table, "error"), table.rows());
  }
  RETURN_IF_ERROR(context.Print(Sheet({}), &all));
  return RowsFailed(
      all.recommendations_size() - std::ranges::count(all.recommendations(), "", &v1::Recommendation::error),
      all.recommendations_size());
}

void AddOptions(const v1::Decision& decision, const v1::RouteCard& card, Sheet& sheet) {
  for (const v1::RouteOption& option : decision.options()) {
    std::vector<std::string> classes;
    for (int c = 0; c < std::min(option.class_probabilities_size(), card.classes_size()); ++c)
      classes.push_back(absl::StrFormat("%s: %.2f", card.classes(c), option.class_probabilities(c)));
    sheet.Add({decision.fork(), option.route(), option.route() == decision.route() ? "yes" : "no",
               option.has_expected() ? AsWritten(option.expected()) : NAN,
               option.has_reject_risk() ? AsWritten(option.reject_risk()) : NAN, AsWritten(option.chance()),
               absl::StrJoin(classes, "; "), option.objection()});
  }
}

absl::Status RunExplain(Context& context, Recommend& given) {
  ASSIGN_OR_RETURN(const v1::RouteCard card, RouteCardOf(context, given.request.model()));
  v1::RecommendRoutesResponse all;
  RETURN_IF_ERROR(Ask(context, given, all).status());
  const auto& answers = all.recommendations();
  const auto answer =
      given.row == 0 ? answers.begin() : std::ranges::find(answers, given.row, &v1::Recommendation::row);
  if (answer == answers.end()) return InvalidArgument("no unit has ", given.row, " as its latest data row");
  if (!answer->error().empty()) return InvalidArgument(answer->error());

  Sheet sheet(
      {"fork", "route", "advised", "expected", "reject_risk", "operators_chance", "classes", "not_offered"});
  std::string text =
      answer->route().empty() ? "It has reached the end." : "Route: " + absl::StrJoin(answer->route(), " > ");
  text = Printable(text) + "\n";
  for (const v1::Decision& decision : answer->decisions()) {
    AddOptions(decision, card, sheet);
    absl::StrAppend(&text, "\n",
                    Printable(absl::StrCat("Fork after ", decision.fork(), ": ", decision.why())), "\n");
    if (decision.has_gain())
      absl::StrAppendFormat(&text, "Expected gain in %s: %+.3g\n", Printable(card.outcome()),
                            decision.gain());
    if (!decision.assumed().empty())
      absl::StrAppend(&text,
                      "Not known, so taken as typical: ", Printable(absl::StrJoin(decision.assumed(), ", ")),
                      "\n");
  }
  ASSIGN_OR_RETURN(const Table table, sheet.ToTable());
  return context.Print(sheet, &*answer,
                       answer->decisions().empty() ? text : absl::StrCat(text, "\n", ToAlignedText(table)));
}

absl::Status RunLive(Context& context, v1::GetRouteReportRequest& request) {
  v1::GetRouteReportResponse report;
  RETURN_IF_ERROR(context.Call("route", request, report));
  Sheet sheet({"version", "finished_units", "followed", "mae", "bias", "new_rows", "retrain_after_rows"});
  sheet.Add({report.model_version(), report.units(), report.has_followed() ? report.followed() : NAN,
             report.has_mae() ? report.mae() : NAN, report.has_bias() ? report.bias() : NAN,
             report.new_rows(), report.retrain_after_rows()});
  return context.Print(sheet, &report);
}

}  // namespace

void AddRouteAnswerCommands(CLI::App& route, Context& context) {
  const auto recommend = context.AddCommand(
      route, "recommend", "The remaining route of each unit of a file, with its gain and its rule",
      RunRecommend);
  const auto explain =
      context.AddCommand(route, "explain", "Every route's prospects for one unit", RunExplain);
  for (const auto& [app, values] : {recommend, explain}) {
    AddModelArgument(app, values.request);
    app.add_option("FILE", values.file, "A row for each unit or, for a model of a log, their events so far")
        ->required();
    AddList(app, "--closed", values.request.mutable_closed(), "An aggregate that takes no units now")
        ->allow_extra_args(false);
    app.add_option("--at", *values.request.mutable_at(),
                   "For rows without a step: the aggregate just left, or the path A>B>C [the start]");
    context.AddFileFlags(app);
  }
  recommend.app.add_option("--id", *recommend.values.request.mutable_id_column(),
                           "The column of unit ids; logs the answers, for `datasets outcomes`");
  explain.app.add_option("--row", explain.values.row,
                         "The unit's data row, from 1; in a log, its latest [the first unit]");

  const auto live = context.AddCommand(route, "live", "How logged recommendations have turned out", RunLive);
  AddModelArgument(live.app, live.values);
}

}  // namespace tundish::cli
