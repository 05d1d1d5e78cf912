#include <map>

#include "common/base/services.h"
#include "common/base/text.h"
#include "tools/cli/commands.h"

namespace tundish::cli {
namespace {

namespace v1 = common::v1;

double ValueOf(const v1::Score& score) { return score.has_value() ? score.value() : NAN; }
double BaselineOf(const v1::Score& score) { return score.has_baseline() ? score.baseline() : NAN; }

absl::Status RunList(Context& context, v1::ListModelVersionsRequest& request) {
  v1::ListModelVersionsResponse response;
  for (const std::string_view process : context.Started(kTrainingProcesses))
    RETURN_IF_ERROR(context.CallAllPages(process, request, response));
  Sheet sheet(
      {"service", "model", "version", "live", "method", "score", "value", "baseline", "creator", "created"});
  for (const v1::ModelVersion& version : response.versions()) {
    const v1::Score score = version.card().scores().empty() ? v1::Score() : version.card().scores(0);
    sheet.Add({version.name().substr(0, version.name().find('/')), version.model(), version.version(),
               version.live() ? "yes" : "no", version.card().method(), score.name(), ValueOf(score),
               BaselineOf(score), version.creator(), TimeText(version.create_time())});
  }
  return context.Print(sheet, &response);
}

template <typename Request, typename Response>
absl::Status RunOnVersion(Context& context, Request& request) {
  // A version's full name, as training prints it.
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(request.model(), absl::MaxSplits("/versions/", 1));
  if (int version = 0; request.version() == 0 && absl::SimpleAtoi(parts.second, &version)) {
    request.set_model(parts.first);
    request.set_version(version);
  }
  ASSIGN_OR_RETURN(const std::string_view process,
                   FindModelOwner(context, kTrainingProcesses, *request.mutable_model()));
  Response response;
  RETURN_IF_ERROR(context.Call(process, request, response));
  if (std::is_same_v<Request, v1::DeleteModelVersionRequest>) Tell("This version has been deleted:");
  return PrintModelCard(context, response.version());
}

// Returns the argument VERSION.
template <typename Request, typename Response>
CLI::Option* AddOnVersion(Context& context, CLI::App& models, const std::string& name,
                          const std::string& description) {
  const auto [app, request] = context.AddCommand(models, name, description, RunOnVersion<Request, Response>);
  app.add_option("MODEL", *request.mutable_model(), "A link model has its graph's name")->required();
  return AddNumber(app, "VERSION", request, &Request::set_version, "From 1");
}

}  // namespace

absl::StatusOr<std::string_view> FindModelOwner(const Context& context,
                                                std::span<const std::string_view> processes,
                                                std::string& model) {
  for (const std::string_view process : processes) {
    const std::string prefix = absl::StrCat(process, "/models/");
    if (!model.starts_with(prefix)) continue;
    model.erase(0, prefix.size());
    return process;
  }
  if (processes.size() == 1) return processes[0];
  std::vector<std::string_view> owners;
  for (const std::string_view process : context.Started(processes)) {
    v1::ListModelVersionsRequest request;
    request.set_model(model);
    request.set_page_size(1);
    v1::ListModelVersionsResponse response;
    const absl::Status listed = context.Call(process, request, response);
    if (absl::IsUnavailable(listed))
      return WithContext(listed,
                         "name the model in full, as SERVICE/models/NAME, to do without asking each service");
    RETURN_IF_ERROR(listed);
    if (!response.versions().empty()) owners.push_back(process);
  }
  if (owners.size() == 1) return owners[0];
  if (owners.empty())
    return absl::NotFoundError(
        absl::StrCat("no model ", Quoted(model), "; `tundish models list` shows those that there are"));
  return InvalidArgument("several services have a model ", Quoted(model), "; name one in full, such as ",
                         owners[0], "/models/", model);
}

absl::Status PrintModelCard(const Context& context, const v1::ModelVersion& version) {
  const v1::ModelCard& card = version.card();
  std::string text = absl::StrCat(version.name(), version.live() ? " (live)\n" : " (not live)\n");
  const auto line = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) absl::StrAppendFormat(&text, "  %-9s %s\n", key, Printable(value));
  };
  line("method", card.method());
  line("data", card.has_graph_revision()
                   ? absl::StrCat(card.data(), " (graph revision ", card.graph_revision(), ")")
                   : card.data());
  line("settings", absl::StrJoin(std::map(card.settings().begin(), card.settings().end()), ", ",
                                 absl::PairFormatter("=")));
  line("trained", absl::StrFormat("%s by %s, in %.1f s on %s, seed %d", TimeText(version.create_time()),
                                  version.creator(), card.training_seconds(), card.device(), card.seed()));
  for (const auto lines_of :
       {LinkCardLines, PropertyCardLines, FailureCardLines, RouteCardLines, DiagnosisCardLines}) {
    for (const auto& [key, value] : lines_of(card)) line(key, value);
  }
  line("baseline", card.baseline());
  for (const std::string& note : card.notes()) line("note", note);

  Sheet sheet({"model", "version", "live", "score", "value", "baseline"});
  Sheet scores({"held-out score", "model", "baseline"});
  for (const v1::Score& score : card.scores()) {
    sheet.Add({version.model(), version.version(), version.live() ? "yes" : "no", score.name(),
               ValueOf(score), BaselineOf(score)});
    scores.Add({score.name(), ValueOf(score), BaselineOf(score)});
  }
  ASSIGN_OR_RETURN(const Table table, scores.ToTable());
  return context.Print(sheet, &version, absl::StrCat(text, "\n", ToAlignedText(table)));
}

void AddModelCommands(CLI::App& app, Context& context) {
  CLI::App& models =
      Context::AddGroup(app, "models", "See trained models, and choose the version that answers");
  const auto list = context.AddCommand(models, "list", "Versions, newest first", RunList);
  list.app.add_option("MODEL", *list.values.mutable_model(), "Only this model's");

  AddOnVersion<v1::GetModelVersionRequest, v1::GetModelVersionResponse>(context, models, "show",
                                                                        "A version's card")
      ->description("[the live one]");
  AddOnVersion<v1::DeleteModelVersionRequest, v1::DeleteModelVersionResponse>(
      context, models, "delete", "Erase a version that is not live")
      ->required();
  AddOnVersion<v1::PromoteModelVersionRequest, v1::PromoteModelVersionResponse>(
      context, models, "promote", "Make a version live; an older one rolls back")
      ->required();
}

}  // namespace tundish::cli
