// Asking a diagnosis model.
#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/diagnosis_output.h"
#include "tools/cli/file_rows.h"
#include "tundish/common/v1/datasets.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = diagnosis::v1;

struct Ask {
  v1::DiagnoseRequest request;
  std::string file, id;
  int row = 1;
  std::vector<std::string> present, absent, values;
};

// So many that their answers fit a message, if each cause takes about as much as in the model's catalogue.
absl::StatusOr<int> RowsPerCall(const Context& context, const v1::DiagnoseRequest& request) {
  v1::GetCatalogueRequest asking;
  asking.set_model(request.model());
  v1::GetCatalogueResponse known;
  RETURN_IF_ERROR(context.Call("diagnosis", asking, known));
  const auto& causes = known.catalogue().causes();
  size_t largest = 0;
  for (const v1::Cause& cause : causes) largest = std::max(largest, cause.ByteSizeLong());
  const int each = std::min(causes.size(), request.top() > 0          ? request.top()
                                           : request.all_posteriors() ? causes.size()
                                                                      : 100);
  return std::clamp<int64_t>((16 << 20) / (each * (largest + 100)), 1, 1000);
}

absl::Status RunPredict(Context& context, Ask& given) {
  v1::DiagnoseRequest& request = given.request;
  request.set_as_table(context.format() != Format::kJson);
  if (request.top() == 0 && !request.all_posteriors() && context.format() == Format::kTable)
    request.set_top(3);
  ASSIGN_OR_RETURN(const FileRows cases, FileRows::Read(context, given.file));
  ASSIGN_OR_RETURN(const int most, RowsPerCall(context, request));
  v1::DiagnoseResponse all;
  ASSIGN_OR_RETURN(const Table table, CallInParts(context, "diagnosis", cases, most, request, all));
  std::vector<std::string_view> errors;
  for (const v1::Diagnosis& answer : all.diagnoses()) {
    if (!answer.error().empty()) errors.push_back(answer.error());
  }
  if (!request.as_table()) {
    RETURN_IF_ERROR(context.Print(Sheet({}), &all));
  } else {
    for (int row = 0; row < table.rows(); ++row) {
      if (const std::string_view error = table.Cell(row, table.width() - 1); !error.empty())
        errors.push_back(error);
    }
    if (const int noted = RowsWith(table, "notes"))
      Tell(absl::StrCat("See the column `notes` for ", Counted(noted, "case"), "."));
    RETURN_IF_ERROR(PrintAnswers(context, table));
  }
  if (!errors.empty()) Tell(absl::StrCat("The first error: ", errors[0]));
  return RowsFailed(errors.size(), cases.count());
}

absl::Status RunExplain(Context& context, Ask& given) {
  v1::DiagnoseRequest& request = given.request;
  if (!given.file.empty()) {
    ASSIGN_OR_RETURN(const FileRows cases, FileRows::Read(context, given.file));
    RETURN_IF_ERROR(cases.FillOne(*request.mutable_table(), given.row));
    request.set_rows_before(given.row - 1);
    return PrintDiagnosis(context, request);
  }
  common::v1::Record& signs = *request.add_cases();
  signs.set_id(given.id);
  const auto add = [&](const std::string& sign, const std::string& value) {
    return signs.mutable_texts()->try_emplace(sign, value).first->second == value
               ? absl::OkStatus()
               : InvalidArgument(Quoted(sign), " is given twice, with different values");
  };
  for (const std::string& sign : given.present) RETURN_IF_ERROR(add(sign, "present"));
  for (const std::string& sign : given.absent) RETURN_IF_ERROR(add(sign, "absent"));
  for (const std::string& text : given.values) {
    ASSIGN_OR_RETURN(const auto value, SplitAssignment("--set", text, text.find('=')));
    RETURN_IF_ERROR(add(value.first, value.second));
  }
  return PrintDiagnosis(context, request);
}

struct Confirm {
  common::v1::RecordOutcomesRequest request;
  std::string id;
  std::vector<std::string> causes;
};

absl::Status RunConfirm(Context& context, Confirm& given) {
  v1::GetCatalogueRequest asking;
  asking.set_model(given.request.model());
  v1::GetCatalogueResponse known;
  RETURN_IF_ERROR(context.Call("diagnosis", asking, known));
  const auto& causes = known.catalogue().causes();
  const bool one_column = causes.rbegin()->column() == causes[0].column();
  std::vector<Column> columns = {Column("id")};
  columns[0].AddText(given.id);
  if (one_column) columns.emplace_back(causes[0].column()).AddText(absl::StrJoin(given.causes, "; "));
  for (size_t i = 0; i < given.causes.size() && !one_column; ++i) {
    ASSIGN_OR_RETURN(const auto cause, SplitAssignment("CAUSE", given.causes[i], given.causes[i].find('=')));
    if (std::ranges::count(causes, cause.first, &v1::Cause::column) == 0)
      return InvalidArgument("the model has no cause column ", Quoted(cause.first));
    columns.emplace_back(cause.first).AddText(cause.second);
  }
  if (one_column && given.causes.size() > 1 && known.catalogue().knowledge() != v1::KNOWLEDGE_GRAPH)
    return InvalidArgument("this model's cases have one cause each");
  ASSIGN_OR_RETURN(const Table table, Table::Make("the cause", std::move(columns)));
  ASSIGN_OR_RETURN(const client::Client client, context.Connect("diagnosis"));
  common::v1::RecordOutcomesResponse response;
  RETURN_IF_ERROR(client.Upload(given.request, table, response));
  if (!response.skipped_rows().empty()) return InvalidArgument(response.skipped_rows(0).reason());
  Sheet sheet({"recorded", "without_answer"});
  sheet.Add({response.recorded(), response.without_answer()});
  return context.Print(sheet, &response,
                       response.without_answer() > 0
                           ? "Recorded. It counts once a case with this id has been diagnosed.\n"
                           : absl::StrCat("Recorded. `tundish diagnosis train ", given.request.model(),
                                          "` learns it now; retraining does so by itself later.\n"));
}

absl::Status RunSigns(Context& context, v1::GetCatalogueRequest& request) {
  v1::GetCatalogueResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", request, response));
  const v1::Catalogue& catalogue = response.catalogue();
  Sheet sheet({"name", "kind", "values", "where"});
  for (const v1::Sign& sign : catalogue.signs()) {
    if (sign.is_cause() && catalogue.knowledge() == v1::KNOWLEDGE_GRAPH) continue;
    std::string values = absl::StrJoin(sign.states(), " | ");
    if (sign.has_minimum()) values = absl::StrCat(sign.minimum(), " to ", sign.maximum(), " in past cases");
    if (sign.has_above()) values = absl::StrCat("above ", sign.above());
    if (sign.has_below()) absl::StrAppend(&values, sign.has_above() ? " or " : "", "below ", sign.below());
    sheet.Add({sign.name(), EnumWord(sign.kind()), values, sign.point()});
  }
  for (const v1::MeasurementPoint& point : catalogue.points())
    sheet.Add({point.name(), "reading", point.unit(), point.part()});
  for (const v1::Cause& cause : catalogue.causes()) {
    if (!cause.aside())
      sheet.Add({cause.name(), "cause", cause.fault_class(), absl::StrJoin(cause.part_path(), " > ")});
  }
  return context.Print(sheet, &response);
}

template <typename Request>
void AddEquipmentFlag(CLI::App& app, Request& request) {
  app.add_option("--equipment", *request.mutable_equipment(),
                 "Only the faults of this machine or part, and their causes");
}

void AddCaseFlags(const Context::Command<Ask>& command, Context& context, const std::string& top) {
  auto& [app, given] = command;
  AddEquipmentFlag(app, given.request);
  AddNumber(app, "--top", given.request, &v1::DiagnoseRequest::set_top, "Causes for each case " + top);
  AddSwitch(app, "--all", given.request, &v1::DiagnoseRequest::set_all_posteriors,
            "Every state of every variable or cause column, and every fault of a graph");
  AddList(app, "--ignore", given.request.mutable_ignore(), "Columns that are not signs");
  context.AddFileFlags(app);
}

}  // namespace

void AddDiagnosisAnswerCommands(CLI::App& diagnosis, Context& context) {
  const auto predict =
      context.AddCommand(diagnosis, "predict", "Rank the causes of each case in a file", RunPredict);
  AddModelArgument(predict.app, predict.values.request);
  predict.app
      .add_option("FILE", predict.values.file, "Cases; an empty cell or a missing column was not observed")
      ->required();
  predict.app.add_option("--id", *predict.values.request.mutable_id_column(),
                         "The column of case ids; logs the answers, for `confirm`");
  AddCaseFlags(predict, context, "[3 in a table, else 100]");

  const auto explain = context.AddCommand(
      diagnosis, "explain", "One case: causes, evidence, repair and what to check next", RunExplain);
  Ask& given = explain.values;
  AddModelArgument(explain.app, given.request);
  CLI::Option* const file =
      explain.app.add_option("FILE", given.file, "Cases [the signs that the flags give]");
  explain.app.add_option("--row", given.row, "Which case of the file, from 1")
      ->capture_default_str()
      ->needs(file);
  explain.app.add_option("--present", given.present, "Signs that are present")->excludes(file);
  explain.app.add_option("--absent", given.absent, "Signs that were checked and are absent")->excludes(file);
  explain.app.add_option("--set", given.values, "NAME=VALUE of readings and states")->excludes(file);
  explain.app.add_option("--case", given.id, "An id for the case; logs the answer, for `confirm`")
      ->excludes(file);
  AddCaseFlags(explain, context, "[5]");

  const auto confirm = context.AddCommand(diagnosis, "confirm",
                                          "Record what the cause of a case turned out to be", RunConfirm);
  AddModelArgument(confirm.app, confirm.values.request);
  confirm.app.add_option("ID", confirm.values.id, "The id that the case was diagnosed under")->required();
  confirm.app.add_option("CAUSE", confirm.values.causes, "As the model names it, or \"healthy\"")->required();

  const auto signs =
      context.AddCommand(diagnosis, "signs", "The signs, readings and causes that a model knows", RunSigns);
  AddModelArgument(signs.app, signs.values);
  AddEquipmentFlag(signs.app, signs.values);
}

}  // namespace tundish::cli
