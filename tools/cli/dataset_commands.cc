#include <map>

#include "common/base/services.h"
#include "common/base/text.h"
#include "tools/cli/commands.h"
#include "tundish/common/v1/datasets.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = common::v1;

template <typename Request>
struct WithFile {
  Request request;
  std::string file;
};

absl::StatusOr<std::string_view> OwnerOf(const Context& context, std::string& dataset_or_model) {
  for (const std::string_view process : kLearningProcesses) {
    if (dataset_or_model.starts_with(absl::StrCat(process, "/datasets/"))) return process;
  }
  return FindModelOwner(context, kLearningProcesses, dataset_or_model);
}

absl::Status RunList(Context& context, v1::ListDatasetsRequest& request) {
  v1::ListDatasetsResponse response;
  for (const std::string_view process : context.Started(kLearningProcesses))
    RETURN_IF_ERROR(context.CallAllPages(process, request, response));
  Sheet sheet({"name", "model", "rows", "columns", "creator", "created", "files"});
  for (const v1::Dataset& d : response.datasets()) {
    sheet.Add({d.name(), d.model(), d.row_count(), d.columns_size(), d.creator(), TimeText(d.create_time()),
               absl::StrJoin(d.files(), ", ")});
  }
  return context.Print(sheet, &response);
}

absl::Status RunAppend(Context& context, WithFile<v1::AppendRowsRequest>& given) {
  ASSIGN_OR_RETURN(const std::string_view process, OwnerOf(context, *given.request.mutable_dataset()));
  v1::AppendRowsResponse response;
  RETURN_IF_ERROR(context.Upload(process, given.request, given.file, response));
  const v1::Dataset& dataset = response.dataset();
  Sheet sheet({"name", "added_rows", "rows"});
  sheet.Add({dataset.name(), response.added_rows(), dataset.row_count()});
  return context.Print(sheet, &response,
                       response.added_rows() == 0
                           ? absl::StrCat(dataset.name(), " has these rows already.\n")
                           : absl::StrCat(dataset.name(), " has ", dataset.row_count(),
                                          " rows now. To learn from them, train ", dataset.model(),
                                          " again without a file.\n"));
}

absl::Status RunExport(Context& context, v1::DownloadDatasetRequest& request) {
  ASSIGN_OR_RETURN(const std::string_view process, OwnerOf(context, *request.mutable_dataset()));
  ASSIGN_OR_RETURN(const client::Client client, context.Connect(process));
  v1::DownloadDatasetResponse first;
  ASSIGN_OR_RETURN(const Table table, client.DownloadTable(request, first));
  return context.Print(table, context.format(Format::kCsv));
}

absl::Status RunOutcomes(Context& context, WithFile<v1::RecordOutcomesRequest>& given) {
  ASSIGN_OR_RETURN(const std::string_view process, OwnerOf(context, *given.request.mutable_model()));
  v1::RecordOutcomesResponse response;
  RETURN_IF_ERROR(context.Upload(process, given.request, given.file, response));
  for (const v1::RowProblem& problem : response.skipped_rows())
    Tell(absl::StrCat(given.file, " row ", problem.source_row(),
                      " left out, wholly or in part: ", problem.reason()));
  Sheet sheet({"recorded", "without_answer"});
  sheet.Add({response.recorded(), response.without_answer()});
  return context.Print(sheet, &response,
                       absl::StrCat("Recorded ", Counted(response.recorded(), "outcome"), "; ",
                                    response.without_answer(), " of them without a logged answer so far.\n"));
}

absl::Status RunWithdraw(Context& context, v1::WithdrawOutcomesRequest& request) {
  ASSIGN_OR_RETURN(const std::string_view process, OwnerOf(context, *request.mutable_model()));
  v1::WithdrawOutcomesResponse response;
  RETURN_IF_ERROR(context.Call(process, request, response));
  Sheet sheet({"withdrawn"});
  sheet.Add({response.withdrawn()});
  return context.Print(sheet, &response,
                       absl::StrCat("Withdrew ", Counted(response.withdrawn(), "outcome"), ".\n"));
}

absl::Status RunAnswers(Context& context, v1::ListAnswersRequest& request) {
  ASSIGN_OR_RETURN(const std::string_view process, OwnerOf(context, *request.mutable_model()));
  v1::ListAnswersResponse response;
  RETURN_IF_ERROR(context.Call(process, request, response));
  Sheet sheet({"id", "time", "version", "name", "answer", "outcome"});
  for (const v1::LoggedAnswer& logged : response.answers()) {
    const auto add = [&](const std::string& name, Cell answer) {
      const v1::Record& outcome = logged.outcome();
      sheet.Add({logged.inputs().id(), TimeText(logged.time()), logged.model_version(), name, answer,
                 outcome.texts().contains(name)     ? Cell(outcome.texts().at(name))
                 : outcome.numbers().contains(name) ? Cell(outcome.numbers().at(name))
                                                    : Cell(NAN)});
    };
    for (const auto& [name, number] :
         std::map(logged.answer().numbers().begin(), logged.answer().numbers().end()))
      add(name, number);
    for (const auto& [name, text] : std::map(logged.answer().texts().begin(), logged.answer().texts().end()))
      add(name, text);
  }
  return context.Print(sheet, &response);
}

absl::Status RunDelete(Context& context, v1::DeleteDatasetRequest& request) {
  const auto process = std::ranges::find_if(kLearningProcesses, [&](std::string_view name) {
    return request.dataset().starts_with(absl::StrCat(name, "/datasets/"));
  });
  if (process == kLearningProcesses.end())
    return InvalidArgument(Quoted(request.dataset()),
                           " is not a dataset's name, such as property/datasets/3");
  v1::DeleteDatasetResponse response;
  RETURN_IF_ERROR(context.Call(*process, request, response));
  Sheet sheet({"deleted", "rows"});
  sheet.Add({response.dataset().name(), response.dataset().row_count()});
  return context.Print(sheet, &response);
}

}  // namespace

void AddDatasetCommands(CLI::App& app, Context& context) {
  CLI::App& datasets = Context::AddGroup(app, "datasets", "Training rows, logged answers and lab results");
  const auto list = context.AddCommand(datasets, "list", "Datasets, newest first", RunList);
  list.app.add_option("MODEL", *list.values.mutable_model(), "Only this model's");

  const std::string which = "A dataset's name, or a model's for the dataset of its live version";
  const auto append = context.AddCommand(datasets, "append", "Add rows for the next training", RunAppend);
  append.app.add_option("DATASET", *append.values.request.mutable_dataset(), which)->required();
  append.app.add_option("FILE", append.values.file, "Rows with the columns that training uses")->required();
  context.AddFileFlags(append.app);

  const auto out = context.AddCommand(datasets, "export", "Print a dataset as CSV", RunExport);
  out.app.add_option("DATASET", *out.values.mutable_dataset(), which)->required();

  const auto erase =
      context.AddCommand(datasets, "delete", "Erase a dataset that no live version uses", RunDelete);
  erase.app.add_option("DATASET", *erase.values.mutable_dataset(), "Its name")->required();

  const auto outcomes =
      context.AddCommand(datasets, "outcomes", "Record or correct results, by unit id", RunOutcomes);
  AddModelArgument(outcomes.app, outcomes.values.request);
  outcomes.app.add_option("FILE", outcomes.values.file, "Unit ids, and columns named as the model's targets")
      ->required();
  outcomes.app.add_option("--id", *outcomes.values.request.mutable_id_column(),
                          "The column of unit ids [id]");
  context.AddFileFlags(outcomes.app);

  const auto withdraw =
      context.AddCommand(datasets, "withdraw", "Take back the results of some units", RunWithdraw);
  AddModelArgument(withdraw.app, withdraw.values);
  AddList(withdraw.app, "ID", withdraw.values.mutable_ids(), "Unit ids")->required();

  const auto answers =
      context.AddCommand(datasets, "answers", "The latest logged answers, with their outcomes", RunAnswers);
  AddModelArgument(answers.app, answers.values);
  answers.app.add_option("ID", *answers.values.mutable_id(), "Only this unit's");
  AddNumber(answers.app, "--top", answers.values, &v1::ListAnswersRequest::set_page_size,
            "Units wanted [100]");
}

}  // namespace tundish::cli
