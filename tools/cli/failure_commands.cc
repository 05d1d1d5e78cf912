// Training a failure model, asking it about histories, and keeping its machines' states.
#include <absl/strings/numbers.h>

#include "common/base/text.h"
#include "tools/cli/file_rows.h"
#include "tools/cli/job_start.h"
#include "tools/cli/model_cards.h"
#include "tundish/diagnosis/v1/failure.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = diagnosis::v1;
using Risks = google::protobuf::RepeatedPtrField<v1::MachineRisk>;

absl::Status RunTrain(Context& context, JobStart<v1::TrainFailureModelRequest>& start) {
  return RunTraining<v1::TrainFailureModelResponse>(context, "diagnosis", start);
}

template <typename Request>
struct Question {
  Request request;
  std::string file;
  std::vector<std::string> within;

  absl::Status ReadWindows() {
    v1::Windows& windows = *request.mutable_within();
    for (const std::string& text : within) {
      const std::string_view unit = text.ends_with('h') ? "hours" : text.ends_with('d') ? "days" : "";
      double length = 0;
      if (!absl::SimpleAtod(text.substr(0, text.size() - !unit.empty()), &length))
        return InvalidArgument("--within ", Quoted(text), " is not a length of time, such as 30, 12h or 7d");
      if (!windows.lengths().empty() && unit != windows.unit())
        return InvalidArgument("give all of --within in one unit");
      windows.add_lengths(length);
      windows.set_unit(unit);
    }
    return absl::OkStatus();
  }
};

void TellUnit(const v1::Windows& windows) {
  if (!windows.unit().empty()) Tell(absl::StrCat("Windows and remaining life are in ", windows.unit(), "."));
}

absl::Status RunPredict(Context& context, Question<v1::PredictFailuresRequest>& given) {
  RETURN_IF_ERROR(given.ReadWindows());
  v1::PredictFailuresResponse response;
  RETURN_IF_ERROR(context.Upload("diagnosis", given.request, given.file, response));
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(response.table()));
  TellUnit(response.within());
  RETURN_IF_ERROR(PrintAnswers(context, table));
  return RowsFailed(RowsWith(table, "error"), table.rows() / response.within().lengths_size());
}

// A row for each of `risks`, and a column for each window.
template <typename Response>
absl::Status PrintRisks(const Context& context, const Risks& risks, const Response& response) {
  if (context.format() == Format::kJson) return context.Print(Sheet({}), &response);
  std::vector<Column> columns;
  const auto add = [&](std::string name, auto cell_of) {
    Column& column = columns.emplace_back(std::move(name));
    for (const v1::MachineRisk& risk : risks) {
      if constexpr (std::is_arithmetic_v<decltype(cell_of(risk))>) {
        column.AddNumber(cell_of(risk));
      } else {
        column.AddText(cell_of(risk));
      }
    }
  };
  using Risk = const v1::MachineRisk&;
  add("machine", [](Risk risk) { return risk.machine(); });
  add("state", [](Risk risk) { return risk.state(); });
  add("time", [](Risk risk) { return risk.time(); });
  add("health", [](Risk risk) { return risk.has_health() ? risk.health() : NAN; });
  for (int w = 0; w < response.within().lengths_size(); ++w) {
    add("within_" + NumberText(response.within().lengths(w)),
        [&](Risk risk) { return risk.probabilities().empty() ? NAN : risk.probabilities(w); });
  }
  add("remaining", [](Risk risk) { return risk.has_remaining() ? risk.remaining() : NAN; });
  add("flags", [](Risk risk) { return absl::StrJoin(risk.flags(), "; "); });
  ASSIGN_OR_RETURN(const Table table, Table::Make("", std::move(columns)));
  TellUnit(response.within());
  return PrintAnswers(context, table);
}

absl::Status RunReport(Context& context, Question<v1::ReportReadingsRequest>& given) {
  RETURN_IF_ERROR(given.ReadWindows());
  ASSIGN_OR_RETURN(const FileRows rows, FileRows::Read(context, given.file));
  if (rows.Fill(*given.request.mutable_table(), 0, 100'000) < rows.count())
    return InvalidArgument(rows.table.source(),
                           " is past the limit of a batch, 100,000 rows or 16 MiB; split it");
  v1::ReportReadingsResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", given.request, response));
  Tell(absl::StrCat("Stored ", Counted(response.accepted(), "reading"), ", ", response.late(),
                    " of them late; ", response.repeated(), " known already; ", response.refused(),
                    " refused."));
  for (const common::v1::RowProblem& problem : response.problems())
    Tell(absl::StrCat("  row ", problem.source_row(), ": ", problem.reason()));
  if (const auto& unknown = response.unknown_columns(); !unknown.empty())
    Tell("Not known to the model: " + ListChoices({unknown.begin(), unknown.end()}));
  if (response.refused() == rows.count()) return InvalidArgument("no reading could be stored");
  return PrintRisks(context, response.machines(), response);
}

absl::Status RunRepair(Context& context, v1::RecordRepairRequest& request) {
  v1::RecordRepairResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", request, response));
  Risks risks;
  *risks.Add() = response.machine();
  return PrintRisks(context, risks, response);
}

absl::Status RunForget(Context& context, v1::ForgetMachineRequest& request) {
  v1::ForgetMachineResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", request, response));
  Tell(absl::StrCat("Removed ", Quoted(request.machine()), " and its readings."));
  return absl::OkStatus();
}

absl::Status RunMachines(Context& context, Question<v1::ListMachinesRequest>& given) {
  RETURN_IF_ERROR(given.ReadWindows());
  v1::ListMachinesResponse response;
  RETURN_IF_ERROR(context.CallAllPages("diagnosis", given.request, response));
  if (response.machines().empty()) Tell("No machine has reported yet: see `tundish failure report`.");
  // Each page has brought the windows again.
  auto& lengths = *response.mutable_within()->mutable_lengths();
  lengths.Truncate(lengths.size() / std::max(1, (response.machines_size() + 999) / 1000));
  return PrintRisks(context, response.machines(), response);
}

absl::Status RunTrend(Context& context, Question<v1::GetMachineTrendRequest>& given) {
  RETURN_IF_ERROR(given.ReadWindows());
  v1::GetMachineTrendResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", given.request, response));
  Risks points = response.points();
  for (v1::MachineRisk& point : points) point.set_machine(response.machine().machine());
  RETURN_IF_ERROR(PrintRisks(context, points, response));
  for (const v1::SensorTrend& sensor : response.sensors()) {
    if (std::abs(sensor.departure()) >= 2)
      Tell(absl::StrFormat("%s is %+.1f standard deviations from healthy machines.", sensor.name(),
                           sensor.departure()));
  }
  return absl::OkStatus();
}

template <typename Request>
Context::Command<Question<Request>> AddQuestion(Context& context, CLI::App& group, const std::string& name,
                                                const std::string& description,
                                                absl::Status (*run)(Context&, Question<Request>&)) {
  const auto command = context.AddCommand(group, name, description, run);
  AddModelArgument(command.app, command.values.request);
  command.app
      .add_option("--within", command.values.within,
                  "Windows, in the time column's unit; for dates, such as 12h or 7d [the card's]")
      ->delimiter(',');
  if constexpr (requires(Request request) { request.table(); }) {
    command.app.add_option("FILE", command.values.file, "Readings, under the training file's column names")
        ->required();
    context.AddFileFlags(command.app);
  }
  return command;
}

template <typename Request>
void AddMachineArgument(CLI::App& app, Request& request) {
  app.add_option("MACHINE", *request.mutable_machine(), "As its readings name it")->required();
}

void AddTrain(CLI::App& group, Context& context) {
  const auto [app, start] = context.AddCommand(
      group, "train", "Train a model on machines' readings up to their failures", RunTrain);
  v1::TrainFailureModelRequest& request = start.request;
  v1::FailureSettings& settings = *request.mutable_settings();
  AddModelArgument(app, request);
  app.add_option("FILE", start.file, "A row for each machine and time [train again, on the model's dataset]");
  app.add_option("--unit", *settings.mutable_unit(), "The column that names the machine");
  app.add_option("--time", *settings.mutable_time(), "The column of times: numbers or dates");
  app.add_option("--failed", *settings.mutable_failed(),
                 "The column that marks failures [failed; without one, each machine fails at its last row]");
  app.add_option("--running", *settings.mutable_running(), "The column that is 0 during stops [running]");
  AddList(app, "--ignore", settings.mutable_ignore(), "Columns that are not sensors");
  AddList(app, "--confirm", settings.mutable_confirm(),
          "Columns that are sensors, though they seem to give the answer away");
  AddNumber(app, "--seed", settings, &v1::FailureSettings::set_seed, "The random seed [0]");
  AddJobFlags(app, start);
  context.AddFileFlags(app);
}

}  // namespace

CardLines FailureCardLines(const common::v1::ModelCard& model_card) {
  v1::FailureCard card;
  if (!model_card.details().UnpackTo(&card)) return {};
  const auto is_sensor = std::mem_fn(&v1::HistoryColumn::sensor);
  CardLines lines = ColumnLines("inputs", card.columns(), is_sensor, std::not_fn(is_sensor));
  for (const common::v1::RowProblem& problem : card.skipped())
    lines.emplace_back("skipped", absl::StrCat("row ", problem.source_row(), ": ", problem.reason()));
  return lines;
}

void AddFailureCommands(CLI::App& app, Context& context) {
  CLI::App& group = Context::AddGroup(app, "failure", "Predict when machines will fail");
  AddTrain(group, context);
  const auto predict =
      AddQuestion(context, group, "predict", "The risk at each row of a file of histories; nothing is stored",
                  RunPredict);
  AddSwitch(predict.app, "--latest", predict.values.request, &v1::PredictFailuresRequest::set_latest_only,
            "Only each machine's latest row");
  AddQuestion(context, group, "report", "Add a batch of readings to their machines' states", RunReport);
  AddQuestion(context, group, "machines", "The machines that have reported, least healthy first",
              RunMachines);
  const auto trend =
      AddQuestion(context, group, "trend", "A machine's health and risk since its last repair", RunTrend);
  AddMachineArgument(trend.app, trend.values.request);

  const auto repair =
      context.AddCommand(group, "repair", "Record a repair, after which a machine starts afresh", RunRepair);
  AddModelArgument(repair.app, repair.values);
  AddMachineArgument(repair.app, repair.values);
  repair.app.add_option("--time", *repair.values.mutable_time(), "When [after its latest reading]");

  const auto forget = context.AddCommand(group, "forget", "Remove a machine and its readings", RunForget);
  AddModelArgument(forget.app, forget.values);
  AddMachineArgument(forget.app, forget.values);
}

}  // namespace tundish::cli
