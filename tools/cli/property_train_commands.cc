// Training a property model, and what it was trained on.
#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/job_start.h"
#include "tools/cli/model_cards.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = property::v1;

struct Train {
  JobStart<v1::TrainPropertyModelRequest> start;
  std::vector<std::string> roles, meanings;
};

absl::Status CompleteSettings(Train& train) {
  v1::TrainingSettings& settings = *train.start.request.mutable_settings();
  for (const std::string& text : train.roles) {
    ASSIGN_OR_RETURN(const auto role, SplitAssignment("--role", text, text.rfind('=')));
    ASSIGN_OR_RETURN((*settings.mutable_roles())[role.first],
                     ParseEnumWord<v1::ColumnRole>("role", role.second));
  }
  for (const std::string& text : train.meanings) {
    ASSIGN_OR_RETURN(const auto meaning, SplitAssignment("--meaning", text, text.rfind('=')));
    (*settings.mutable_meanings())[meaning.first] = meaning.second;
  }
  return absl::OkStatus();
}

std::string CleaningLine(const v1::CleaningStep& step) {
  return absl::StrCat(step.column(), step.column().empty() ? "" : ": ", step.what(),
                      step.examples().empty() ? ""
                                              : absl::StrCat(" (", Counted(step.count(), "row"), ", such as ",
                                                             step.examples(0), ")"));
}

absl::Status RunTrain(Context& context, Train& train) {
  RETURN_IF_ERROR(CompleteSettings(train));
  return RunTraining<v1::TrainPropertyModelResponse>(context, "property", train.start);
}

absl::Status RunColumns(Context& context, Train& train) {
  RETURN_IF_ERROR(CompleteSettings(train));
  v1::InspectTableRequest request;
  *request.mutable_settings() = train.start.request.settings();
  v1::InspectTableResponse response;
  RETURN_IF_ERROR(context.Upload("property", request, train.start.file, response));
  Sheet sheet({"column", "role", "meaning", "input", "missing", "reason"});
  for (const v1::ColumnReport& column : response.card().columns()) {
    sheet.Add({column.name(), EnumWord(column.role()), column.meaning(), column.needed() ? "yes" : "no",
               column.missing(), column.reason()});
  }
  RETURN_IF_ERROR(context.Print(sheet, &response));
  for (const v1::CleaningStep& step : response.card().cleaning()) Tell(CleaningLine(step));
  if (!response.objection().empty()) Tell("Before training: " + response.objection());
  return absl::OkStatus();
}

absl::Status RunScores(Context& context, CardRequest& request) {
  ASSIGN_OR_RETURN(const auto card, DetailsOf<v1::PropertyCard>(context, "property", request));
  Sheet sheet(
      {"target", "subset", "rows", "mae", "mae_lower", "mae_upper", "r2", "within_9_percent", "coverage"});
  for (const v1::TargetReport& target : card.targets()) {
    for (const v1::SubsetScores& s : target.scores()) {
      sheet.Add({target.target(), s.kind() == "overall" ? s.kind() : absl::StrCat(s.kind(), " ", s.name()),
                 s.rows(), s.mae().value(), s.mae().lower(), s.mae().upper(),
                 s.has_r2() ? s.r2().value() : NAN, s.within_9_percent().value(), s.coverage()});
    }
  }
  return context.Print(sheet, &card);
}

absl::Status RunLive(Context& context, v1::GetLiveReportRequest& request) {
  v1::GetLiveReportResponse report;
  RETURN_IF_ERROR(context.Call("property", request, report));
  Sheet sheet({"target", "outcomes", "mae", "expected_mae", "bias", "coverage"});
  for (const v1::LiveError& error : report.errors()) {
    const auto known = [&](double value) { return error.has_mae() ? value : NAN; };
    sheet.Add({error.target(), error.outcomes(), known(error.mae()), error.expected_mae(),
               known(error.bias()), known(error.coverage())});
  }
  ASSIGN_OR_RETURN(const Table table, sheet.ToTable());
  std::vector<std::string> shifted;
  for (const v1::Drift& drift : report.drift()) {
    if (drift.index() > 0.25)
      shifted.push_back(absl::StrFormat("%s (%.2f)", Printable(drift.input()), drift.index()));
  }
  const std::string drift = report.drift().empty() ? "too few to tell"
                            : shifted.empty()      ? "none"
                                                   : absl::StrJoin(shifted, ", ");
  return context.Print(
      sheet, &report,
      absl::StrCat(
          ToAlignedText(table), "\nInputs that have shifted in the last ",
          Counted(report.answers(), "answer"), ": ", drift, "\nNew results since version ",
          report.model_version(), " was trained: ", report.new_outcomes(),
          report.retrain_after() == 0 ? "" : absl::StrCat("; it retrains after ", report.retrain_after()),
          "\n"));
}

struct Specs {
  v1::GetSpecificationsRequest request;
  std::string file;
};

absl::Status RunSpecs(Context& context, Specs& specs) {
  v1::SpecificationSet set;
  if (specs.file.empty()) {
    v1::GetSpecificationsResponse response;
    RETURN_IF_ERROR(context.Call("property", specs.request, response));
    set = response.specifications();
  } else {
    v1::ImportSpecificationsRequest request;
    request.set_model(specs.request.model());
    v1::ImportSpecificationsResponse response;
    RETURN_IF_ERROR(context.Upload("property", request, specs.file, response));
    set = response.specifications();
  }
  Tell(absl::StrCat("Version ", set.version(), ", imported from ", set.file(), " by ", set.creator(), " at ",
                    TimeText(set.create_time())));
  // "From" reads back as "over" wherever another band ends at that thickness.
  const bool from = std::ranges::any_of(set.specifications(), &v1::Specification::includes_start);
  Sheet sheet(
      {"grade", from ? "thickness from" : "thickness over", "thickness up to", "target", "min", "max"});
  for (const v1::Specification& band : set.specifications()) {
    const v1::Limit& limit = band.limit();
    sheet.Add({band.grade(), band.has_thickness_over() ? band.thickness_over() : NAN,
               band.has_thickness_up_to() ? band.thickness_up_to() : NAN, limit.target(),
               limit.has_minimum() ? limit.minimum() : NAN, limit.has_maximum() ? limit.maximum() : NAN});
  }
  return context.Print(sheet, &set);
}

void AddColumnFlags(const Context::Command<Train>& command, Context& context) {
  auto& [app, train] = command;
  v1::TrainingSettings& settings = *train.start.request.mutable_settings();
  AddList(app, "--target", settings.mutable_targets(), "The columns to predict");
  AddList(app, "--ignore", settings.mutable_ignore(), "Columns to leave out");
  app.add_option("--group", *settings.mutable_group(),
                 "The column that a heat's rows share [identical chemistry]");
  AddRepeatable(app, "--role", train.roles,
                "COLUMN=ROLE: element, process, category, grade, identifier or result");
  AddRepeatable(app, "--meaning", train.meanings,
                "COLUMN=MEANING: an element's symbol, \"coiling temperature\", thickness, A1, A3, DF or VF");
  context.AddFileFlags(app);
}

}  // namespace

CardLines PropertyCardLines(const common::v1::ModelCard& model_card) {
  v1::PropertyCard card;
  if (!model_card.details().UnpackTo(&card)) return {};
  using Column = const v1::ColumnReport&;
  CardLines lines = ColumnLines(
      "inputs", card.columns(), [](Column column) { return column.needed(); },
      [](Column column) { return column.role() > v1::COLUMN_ROLE_TARGET; });
  for (const v1::CleaningStep& step : card.cleaning()) lines.emplace_back("cleaning", CleaningLine(step));
  return lines;
}

void AddPropertyTrainCommands(CLI::App& property, Context& context) {
  const auto train = context.AddCommand(property, "train",
                                        "Train a model on a file of coils with their lab results", RunTrain);
  v1::TrainPropertyModelRequest& request = train.values.start.request;
  AddModelArgument(train.app, request);
  train.app.add_option("FILE", train.values.start.file, "[train again, on the model's dataset and outcomes]");
  AddColumnFlags(train, context);
  v1::TrainingSettings& settings = *request.mutable_settings();
  train.app.add_option("--method", *settings.mutable_method(),
                       "blend, or gcn for the graph networks alone [blend]");
  AddNumber(train.app, "--seed", settings, &v1::TrainingSettings::set_seed, "The random seed [0]");
  AddNumber(train.app, "--retrain-after", settings, &v1::TrainingSettings::set_retrain_after,
            "New results that set off retraining; 0 for never [500]");
  AddJobFlags(train.app, train.values.start);

  const auto columns = context.AddCommand(
      property, "columns", "Show what training would make of a file's columns and rows", RunColumns);
  columns.app.add_option("FILE", columns.values.start.file, "Coils with their lab results")->required();
  AddColumnFlags(columns, context);

  const auto scores =
      context.AddCommand(property, "scores", "Held-out scores overall, by cluster and by grade", RunScores);
  AddModelAndVersion(scores.app, scores.values);

  const auto live =
      context.AddCommand(property, "live", "Errors against lab results, and drift of the inputs", RunLive);
  AddModelArgument(live.app, live.values);

  const auto specs = context.AddCommand(
      property, "specs", "Show a model's specifications, or import their next version", RunSpecs);
  AddModelArgument(specs.app, specs.values.request);
  specs.app.add_option("FILE", specs.values.file, "A sheet of limits by grade and thickness");
  AddNumber(specs.app, "--version", specs.values.request, &v1::GetSpecificationsRequest::set_version,
            "The one to show [the latest]")
      ->excludes("FILE");
  context.AddFileFlags(specs.app);
}

}  // namespace tundish::cli
