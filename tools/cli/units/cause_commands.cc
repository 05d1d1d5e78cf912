// One unit's cause.
#include "common/base/limits.h"
#include "common/base/text.h"
#include "tools/cli/file_rows.h"
#include "tools/cli/units/commands.h"
#include "tundish/diagnosis/v1/unit_causes.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = diagnosis::v1;

struct Question {
  std::string graph, id, defect, cause, file;
  int top = 5;
};

// A case for the named defect, or else for each that the unit has.
absl::StatusOr<std::vector<v1::DefectCase>> CasesOf(const client::Client& graph, std::string_view id,
                                                    std::string_view defect) {
  ASSIGN_OR_RETURN(const graph::v1::GetUnitResponse found, GetUnit(graph, id));
  std::vector<std::string> defects(found.unit().defects().begin(), found.unit().defects().end());
  if (!defect.empty()) defects = {std::string(defect)};
  if (defects.empty()) return InvalidArgument(Quoted(id), " has no recorded defect; name one with --defect");
  std::vector<v1::DefectCase> cases(defects.size());
  for (size_t i = 0; i < cases.size(); ++i) {
    cases[i].set_unit(found.unit().id());
    cases[i].set_defect(defects[i]);
    *cases[i].mutable_values() = found.values();
  }
  return cases;
}

absl::StatusOr<v1::DefectCase> OneCaseOf(const client::Client& graph, std::string_view id,
                                         std::string_view defect) {
  ASSIGN_OR_RETURN(const std::vector<v1::DefectCase> cases, CasesOf(graph, id, defect));
  if (cases.size() > 1) return InvalidArgument(Quoted(id), " has several defects; say which with --defect");
  return cases[0];
}

void AddRanking(const v1::CauseRanking& ranking, Sheet& sheet, std::string& text) {
  absl::StrAppend(&text, Printable(ranking.defect()), ", from ", Counted(ranking.signs_read(), "sign"),
                  " and ", Counted(ranking.confirmed_cases(), "confirmed case"), "\n");
  if (ranking.has_confirmation()) {
    absl::StrAppend(&text, "  Confirmed by ", Printable(ranking.confirmation().author()), ": ",
                    Printable(ranking.confirmation().cause()), "\n");
  }
  int rank = 0;
  for (const v1::UnitCause& cause : ranking.causes()) {
    std::vector<std::string> evidence;
    for (const v1::ReadingEvidence& one : cause.evidence()) {
      evidence.push_back(absl::StrFormat("%s: %s is %s, %s (odds x%.2g)",
                                         one.factor() >= 1 ? "for" : "against", one.reading(),
                                         NumberText(one.value()), one.finding(), one.factor()));
    }
    sheet.Add({ranking.defect(), ++rank, cause.name(), cause.probability(), cause.prior(),
               absl::StrJoin(evidence, "; "), absl::StrJoin(cause.behind(), "; "),
               absl::StrJoin(cause.remedies(), "; ")});
    absl::StrAppendFormat(&text, "  %d. %s  %.0f %% (%.0f %% before the readings)\n", rank,
                          Printable(cause.label().empty() ? cause.name() : cause.label()),
                          100 * cause.probability(), 100 * cause.prior());
    for (const auto& [what, names] : {std::pair("behind it: ", &cause.behind()),
                                      {"not measured: ", &cause.not_measured()},
                                      {"remedy: ", &cause.remedies()}}) {
      if (!names->empty()) evidence.push_back(what + absl::StrJoin(*names, "; "));
    }
    for (const std::string& line : evidence) absl::StrAppend(&text, "       ", Printable(line), "\n");
  }
}

absl::Status RunCauses(Context& context, Question& given) {
  ASSIGN_OR_RETURN(const client::Client graph, context.Connect("graph"));
  ASSIGN_OR_RETURN(const std::vector<v1::DefectCase> cases, CasesOf(graph, given.id, given.defect));
  v1::RankUnitCausesRequest request;
  request.set_graph(given.graph);
  request.set_max_causes(given.top);
  request.mutable_cases()->Add(cases.begin(), cases.end());
  ASSIGN_OR_RETURN(const int revision, context.LatestRevision(given.graph));
  request.set_min_revision(revision);
  v1::RankUnitCausesResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", request, response));
  Sheet sheet({"defect", "rank", "cause", "probability", "prior", "evidence", "behind", "remedies"});
  std::string text;
  for (const v1::CauseRanking& ranking : response.rankings()) {
    for (const std::string& note : ranking.notes()) Tell(note);
    ranking.error().empty() ? AddRanking(ranking, sheet, text) : Tell(ranking.error());
  }
  return text.empty() ? InvalidArgument("no defect could be ranked") : context.Print(sheet, &response, text);
}

absl::StatusOr<std::vector<v1::DefectCase>> CasesIn(const Context& context, const client::Client& graph,
                                                    const std::string& file) {
  ASSIGN_OR_RETURN(const FileRows rows, FileRows::Read(context, file));
  const std::optional<int> id =
      rows.header.Find({"id", "unit", "unit id", "coil id", "coil", "slab id", "slab", "heat id", "heat"});
  const std::optional<int> defect = rows.header.Find({"defect"}),
                           cause = rows.header.Find({"cause", "root cause"});
  if (!id || !cause)
    return InvalidArgument(rows.table.source(), " needs the columns \"id\" and \"cause\"; it has: ",
                           ListChoices(rows.header.names));
  std::vector<v1::DefectCase> cases;
  for (int row = rows.header.first_data_row; row < rows.table.rows(); ++row) {
    if (rows.table.Cell(row, *cause).empty() || rows.table.Cell(row, *cause) == rows.header.names[*cause])
      continue;
    absl::StatusOr<v1::DefectCase> one =
        OneCaseOf(graph, rows.table.Cell(row, *id), defect ? rows.table.Cell(row, *defect) : "");
    if (!one.ok()) return WithContext(one.status(), rows.table.Where(row));
    cases.emplace_back(*std::move(one)).set_cause(rows.table.Cell(row, *cause));
  }
  if (cases.empty()) return InvalidArgument("no row of ", rows.table.source(), " names a cause");
  return cases;
}

absl::Status RunConfirm(Context& context, Question& given) {
  if (given.file.empty() == given.cause.empty())
    return InvalidArgument("give either ID and CAUSE, or --file");
  ASSIGN_OR_RETURN(const client::Client graph, context.Connect("graph"));
  std::vector<v1::DefectCase> cases;
  if (given.file.empty()) {
    ASSIGN_OR_RETURN(cases.emplace_back(), OneCaseOf(graph, given.id, given.defect));
    cases[0].set_cause(given.cause);
  } else {
    ASSIGN_OR_RETURN(cases, CasesIn(context, graph, given.file));
  }
  v1::ConfirmUnitCausesRequest request;
  request.set_graph(given.graph);
  ASSIGN_OR_RETURN(const int revision, context.LatestRevision(given.graph));
  request.set_min_revision(revision);
  for (size_t begin = 0; begin < cases.size(); begin += kMaxAnswers) {
    request.mutable_cases()->Assign(cases.begin() + begin,
                                    cases.begin() + std::min(begin + kMaxAnswers, cases.size()));
    v1::ConfirmUnitCausesResponse response;
    const absl::Status status = context.Call("diagnosis", request, response);
    if (!status.ok())
      return begin == 0 ? status : WithContext(status, absl::StrCat("after ", begin, " were stored"));
  }
  Sheet sheet({"confirmed"});
  sheet.Add({static_cast<int>(cases.size())});
  return context.Print(sheet, nullptr, absl::StrCat("Confirmed ", Counted(cases.size(), "cause"), ".\n"));
}

absl::Status RunWithdraw(Context& context, Question& given) {
  v1::WithdrawUnitCauseRequest request;
  request.set_graph(given.graph);
  request.set_unit(given.id);
  request.set_defect(given.defect);
  if (given.defect.empty()) {
    ASSIGN_OR_RETURN(const client::Client graph, context.Connect("graph"));
    ASSIGN_OR_RETURN(const v1::DefectCase one, OneCaseOf(graph, given.id, ""));
    request.set_unit(one.unit());
    request.set_defect(one.defect());
  }
  v1::WithdrawUnitCauseResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", request, response));
  Tell("Withdrawn.");
  return absl::OkStatus();
}

Context::Command<Question> AddQuestion(CLI::App& units, Context& context, const std::string& name,
                                       const std::string& description,
                                       absl::Status (*run)(Context&, Question&)) {
  const auto command = context.AddCommand(units, name, description, run);
  command.app.add_option("GRAPH", command.values.graph, "The graph of defects and causes")->required();
  command.app.add_option("ID", command.values.id, "The unit's id")->required(name != "confirm");
  command.app.add_option("--defect", command.values.defect, "The defect [the unit's own]");
  return command;
}

}  // namespace

void AddUnitCauseCommands(CLI::App& units, Context& context) {
  const auto causes =
      AddQuestion(units, context, "causes", "Rank the causes of a unit's defects by its readings", RunCauses);
  causes.app.add_option("--top", causes.values.top, "Causes for each defect")->capture_default_str();
  const auto confirm = AddQuestion(units, context, "confirm", "Record the cause that was found", RunConfirm);
  confirm.app.add_option("CAUSE", confirm.values.cause, "One of the defect's direct causes");
  confirm.app.add_option("--file", confirm.values.file,
                         "Many instead: the columns id, cause and perhaps defect");
  context.AddFileFlags(confirm.app);
  AddQuestion(units, context, "withdraw", "Take a confirmed cause back", RunWithdraw);
}

}  // namespace tundish::cli
