// Training a diagnosis model, and how good it is.
#include <absl/strings/numbers.h>

#include "common/base/enum_words.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "tools/cli/file_rows.h"
#include "tools/cli/job_start.h"
#include "tools/cli/model_cards.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = diagnosis::v1;

struct Train {
  JobStart<v1::TrainDiagnosisModelRequest> start;
  std::string network;
  std::vector<std::string> healthy, noise;
};

absl::Status CompleteSettings(Train& train) {
  v1::DiagnosisSettings& settings = *train.start.request.mutable_settings();
  for (const std::string& text : train.healthy) {
    ASSIGN_OR_RETURN(const auto healthy, SplitAssignment("--healthy", text, text.find('=')));
    (*settings.mutable_healthy())[healthy.first] = healthy.second;
  }
  for (const std::string& text : train.noise) {
    ASSIGN_OR_RETURN(const auto noise, SplitAssignment("--noise", text, text.rfind('=')));
    if (!absl::SimpleAtod(noise.second, &(*settings.mutable_noise())[noise.first]))
      return InvalidArgument("--noise ", Quoted(text), " is not COLUMN=NUMBER");
  }
  return absl::OkStatus();
}

absl::Status RunTrain(Context& context, Train& train) {
  RETURN_IF_ERROR(CompleteSettings(train));
  if (!train.network.empty()) {
    v1::TrainDiagnosisModelRequest& request = train.start.request;
    ASSIGN_OR_RETURN(*request.mutable_network(), context.ReadText(train.network));
    request.set_network_file(Printable(std::filesystem::path(train.network).filename().string()));
    if (request.network().empty() || request.network().size() > kMaxMessageBytes / 2)
      return InvalidArgument(request.network_file(), " is empty, or past the limit of 32 MiB for a network");
  }
  return RunTraining<v1::TrainDiagnosisModelResponse>(context, "diagnosis", train.start);
}

absl::Status RunColumns(Context& context, Train& train) {
  RETURN_IF_ERROR(CompleteSettings(train));
  v1::InspectCasesRequest request;
  *request.mutable_settings() = train.start.request.settings();
  v1::InspectCasesResponse response;
  RETURN_IF_ERROR(context.Upload("diagnosis", request, train.start.file, response));
  Sheet sheet({"column", "role", "missing", "reason"});
  for (const v1::CaseColumn& column : response.card().columns())
    sheet.Add({column.name(), EnumWord(column.role()), column.missing(), column.reason()});
  RETURN_IF_ERROR(context.Print(sheet, &response));
  for (const std::string& skipped : response.card().skipped()) Tell(skipped);
  if (!response.objection().empty()) Tell("Before training: " + response.objection());
  return absl::OkStatus();
}

absl::Status RunEvaluate(Context& context, CardRequest& request) {
  common::v1::GetModelVersionResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", request, response));
  v1::DiagnosisCard card;
  response.version().card().details().UnpackTo(&card);
  if (card.held_out().empty() && card.missing_signs().empty())
    return FailedPrecondition("model ", Quoted(request.model()),
                              " was not made from cases or a graph, so it has no such scores");
  Sheet sheet(
      {"test", "column", "hidden", "removed", "cases", "top_1", "top_3", "log_loss", "baseline_top_1"});
  for (const v1::HiddenSignScores& s : card.held_out()) {
    sheet.Add({"held-out cases", s.column(), s.hidden(), NAN, s.cases(), s.top_1(), s.top_3(),
               s.has_log_loss() ? s.log_loss() : NAN, s.baseline_top_1()});
  }
  for (const v1::MissingSignScores& s : card.missing_signs())
    sheet.Add({"the graph's own signs", "", NAN, s.removed(), s.cases(), s.top_1(), s.top_3(), NAN,
               s.rule_top_1()});
  Tell("Baseline: " + response.version().card().baseline());
  if (context.format() == Format::kJson) return context.Print(sheet, &card);
  ASSIGN_OR_RETURN(const Table table, sheet.ToTable());
  return PrintAnswers(context, table);
}

void AddColumnFlags(const Context::Command<Train>& command, Context& context) {
  auto& [app, train] = command;
  v1::DiagnosisSettings& settings = *train.start.request.mutable_settings();
  AddList(app, "--cause", settings.mutable_causes(),
          "The columns of confirmed causes: one for each fault that can occur beside the others");
  AddRepeatable(app, "--healthy", train.healthy, "COLUMN=VALUE that means no fault [a word such as normal]");
  app.add_option("--graph", *settings.mutable_graph(), "The graph of faults and signs; cases then refine it");
  app.add_option("--group", *settings.mutable_group(),
                 "The column that related cases share, such as the machine");
  app.add_option("--case", *settings.mutable_case_column(),
                 "The column that several people's labels for one case share");
  AddList(app, "--votes", settings.mutable_votes(),
          "Instead of --cause: columns that each hold one person's label");
  AddList(app, "--ignore", settings.mutable_ignore(), "Columns that are not signs");
  AddList(app, "--confirm", settings.mutable_confirm(),
          "Columns that are signs, though they look like identifiers or give the cause away");
  AddSwitch(app, "--blank-is-absent", settings, &v1::DiagnosisSettings::set_blank_is_absent,
            "In this file, an empty cell among ticks means absent");
  AddRepeatable(app, "--noise", train.noise, "COLUMN=SD: extra error of that reading in the field");
  context.AddFileFlags(app);
}

}  // namespace

CardLines DiagnosisCardLines(const common::v1::ModelCard& model_card) {
  constexpr int kSkippedShown = 10;
  v1::DiagnosisCard card;
  if (!model_card.details().UnpackTo(&card)) return {};
  using Column = const v1::CaseColumn&;
  CardLines lines = ColumnLines(
      "signs", card.columns(), [](Column column) { return column.role() <= v1::CASE_COLUMN_ROLE_READING; },
      [](Column column) { return column.role() > v1::CASE_COLUMN_ROLE_CAUSE; });
  for (int i = 0; i < std::min(card.skipped_size(), kSkippedShown); ++i)
    lines.emplace_back("skipped", card.skipped(i));
  if (card.skipped_size() > kSkippedShown) lines.emplace_back("skipped", "more, which --format json lists");
  return lines;
}

void AddDiagnosisTrainCommands(CLI::App& diagnosis, Context& context) {
  const auto train = context.AddCommand(
      diagnosis, "train", "Make a model from past cases, a graph, both, or a BIF network", RunTrain);
  v1::TrainDiagnosisModelRequest& request = train.values.start.request;
  AddModelArgument(train.app, request);
  train.app.add_option("FILE", train.values.start.file,
                       "Past cases [without --graph or --network: train again, with the confirmed causes]");
  AddColumnFlags(train, context);
  train.app.add_option("--network", train.values.network,
                       "A Bayesian network in BIF; --cause then names variables [those without parents]");
  v1::DiagnosisSettings& settings = *request.mutable_settings();
  AddNumber(train.app, "--seed", settings, &v1::DiagnosisSettings::set_seed, "The random seed [0]");
  AddNumber(train.app, "--retrain-after", settings, &v1::DiagnosisSettings::set_retrain_after,
            "Confirmed causes that set off retraining; 0 for never [40]");
  AddJobFlags(train.app, train.values.start);

  const auto columns = context.AddCommand(
      diagnosis, "columns", "Show what training would make of a file's columns and rows", RunColumns);
  columns.app.add_option("FILE", columns.values.start.file, "Past cases")->required();
  AddColumnFlags(columns, context);

  const auto evaluate =
      context.AddCommand(diagnosis, "evaluate", "How well a model ranks when signs are missing", RunEvaluate);
  AddModelAndVersion(evaluate.app, evaluate.values);
}

}  // namespace tundish::cli
