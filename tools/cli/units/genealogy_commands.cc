// Recording units, and following them up and down.
#include <map>

#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/units/commands.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

struct Import {
  v1::ImportUnitsRequest request;
  std::string file;
  std::vector<std::string> roles;
};

std::string ColumnsText(const v1::ImportUnitsResponse& report) {
  std::map<int, std::vector<std::string>> by_role;
  for (const v1::UnitColumn& column : report.columns()) by_role[column.role()].push_back(column.name());
  std::string text;
  for (const auto& [role, names] : by_role)
    absl::StrAppendFormat(&text, "  %-10s %s\n", EnumWord(static_cast<v1::UnitColumnRole>(role)),
                          ListChoices(names));
  return text;
}

absl::Status RunImport(Context& context, Import& given) {
  for (const std::string& text : given.roles) {
    ASSIGN_OR_RETURN(const auto sides, SplitAssignment("--role", text, text.rfind('=')));
    ASSIGN_OR_RETURN((*given.request.mutable_roles())[sides.first],
                     ParseEnumWord<v1::UnitColumnRole>("role", sides.second));
  }
  v1::ImportUnitsResponse report;
  RETURN_IF_ERROR(context.Upload("graph", given.request, given.file, report));
  for (const common::v1::RowProblem& problem : report.skipped_rows())
    Tell(absl::StrCat("row ", problem.source_row(), ": ", problem.reason()));
  const v1::UnitChanges& changes = report.changes();
  Sheet sheet({"rows", "created", "updated", "unchanged", "rows_with_problems"});
  sheet.Add({report.rows_read(), changes.created(), changes.updated(), changes.unchanged(),
             report.skipped_row_count()});
  RETURN_IF_ERROR(context.Print(
      sheet, &report,
      absl::StrCat("Read ", Counted(report.rows_read(), "row"), ", ", report.skipped_row_count(),
                   " with problems. ",
                   given.request.check_only()
                       ? "Nothing was stored."
                       : absl::StrCat(Counted(changes.created(), "new unit"), ", ", changes.updated(),
                                      " updated, ", changes.unchanged(), " unchanged."),
                   "\n", ColumnsText(report))));
  return report.objection().empty() ? absl::OkStatus() : InvalidArgument(report.objection());
}

template <typename Map>
std::map<std::string, typename Map::mapped_type> Sorted(const Map& values) {
  return {values.begin(), values.end()};
}

// A row for each thing that is known of the unit.
void AddFacts(const v1::Unit& unit, Sheet& sheet, std::string& text) {
  absl::StrAppend(&text, Printable(unit.kind().empty() ? "unit" : unit.kind()), " ", Printable(unit.id()),
                  unit.simulated() ? " (simulated)\n" : "\n");
  const auto add = [&](std::string_view what, std::string_view name, std::string_view value = "") {
    sheet.Add({unit.id(), unit.kind(), what, name, value});
    absl::StrAppendFormat(&text, "  %-10s %s%s%s\n", what, Printable(name),
                          value.empty() || name.empty() ? "" : ": ", Printable(value));
  };
  if (unit.has_time()) add("made", "", TimeText(unit.time()));
  for (const std::string& parent : unit.parents()) add("parent", parent);
  for (const std::string& defect : unit.defects()) add("defect", defect);
  for (const v1::EquipmentVisit& visit : unit.visits()) {
    add("equipment", visit.equipment(),
        absl::StrCat(visit.has_time() ? TimeText(visit.time()) : "",
                     visit.has_end_time() ? " to " + TimeText(visit.end_time()) : ""));
  }
  for (const auto& [name, value] : Sorted(unit.attributes())) add("attribute", name, value);
  for (const auto& [name, value] : Sorted(unit.readings())) add("reading", name, NumberText(value));
}

absl::Status RunShow(Context& context, std::string& id) {
  ASSIGN_OR_RETURN(const client::Client graph, context.Connect("graph"));
  ASSIGN_OR_RETURN(const v1::GetUnitResponse found, GetUnit(graph, id));
  Sheet sheet({"id", "kind", "what", "name", "value"});
  std::string text;
  AddFacts(found.unit(), sheet, text);
  for (const v1::Unit& ancestor : found.ancestors()) AddFacts(ancestor, sheet, text);
  return context.Print(sheet, &found, text);
}

absl::Status RunValues(Context& context, std::vector<std::string>& ids) {
  ASSIGN_OR_RETURN(const client::Client graph, context.Connect("graph"));
  std::vector<Column> columns = {Column("id")};
  std::map<std::string, Column> values;
  for (const std::string& id : ids) {
    ASSIGN_OR_RETURN(const v1::GetUnitResponse found, GetUnit(graph, id));
    const int row = columns[0].size();
    for (const auto& [name, value] : found.values().numbers())
      values.try_emplace(name, name, row).first->second.AddNumber(value);
    for (const auto& [name, value] : found.values().texts())
      values.try_emplace(name, name, row).first->second.AddText(value);
    for (auto& [name, column] : values) {
      if (column.size() == row) column.AddText("");
    }
    columns[0].AddText(found.unit().id());
  }
  for (auto& [name, column] : values) columns.push_back(std::move(column));
  ASSIGN_OR_RETURN(const Table table, Table::Make("", std::move(columns)));
  return context.Print(table, context.format(Format::kCsv));
}

struct Trace {
  v1::TraceUnitsRequest request;
  PeriodFlags period;
};

absl::Status RunTrace(Context& context, Trace& given) {
  RETURN_IF_ERROR(given.period.Fill(given.request));
  given.request.set_as_table(true);
  v1::TraceUnitsResponse response;
  RETURN_IF_ERROR(context.Call("graph", given.request, response));
  const auto counted = [](std::string* out, const v1::UnitCount& kind) {
    out->append(Counted(kind.units(), kind.name().empty() ? "unit" : kind.name()));
  };
  Tell(response.kinds().empty()
           ? "No unit was there in that period."
           : absl::StrCat("Traced ", absl::StrJoin(response.kinds(), ", ", counted), "."));
  if (response.untimed_visits() > 0)
    Tell(absl::StrCat("Not traced, for lack of a time: ", Counted(response.untimed_visits(), "visit"),
                      " to that machine."));
  ASSIGN_OR_RETURN(const Table table, Table::FromProto(response.table()));
  return context.Print(table, context.format());
}

absl::Status RunList(Context& context, v1::ListUnitsRequest& request) {
  v1::ListUnitsResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"id", "kind", "parent", "time", "defects", "simulated"});
  for (const v1::UnitSummary& unit : response.units()) {
    sheet.Add({unit.id(), unit.kind(), absl::StrJoin(unit.parents(), "; "),
               unit.has_time() ? TimeText(unit.time()) : "", absl::StrJoin(unit.defects(), "; "),
               unit.simulated() ? "yes" : "no"});
  }
  return context.Print(sheet, &response);
}

absl::Status RunCount(Context& context, v1::CountUnitsRequest& request) {
  v1::CountUnitsResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"what", "name", "units"});
  for (const auto& [what, counts] : {std::pair("kind", &response.kinds()),
                                     {"defect", &response.defects()},
                                     {"equipment", &response.equipment()}}) {
    for (const v1::UnitCount& count : *counts) sheet.Add({what, count.name(), count.units()});
  }
  return context.Print(sheet, &response);
}

absl::Status RunDelete(Context& context, std::vector<std::string>& ids) {
  v1::DeleteUnitsRequest request;
  request.mutable_ids()->Assign(ids.begin(), ids.end());
  v1::DeleteUnitsResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"deleted"});
  sheet.Add({response.deleted()});
  return context.Print(sheet, &response,
                       absl::StrCat("Deleted ", Counted(response.deleted(), "unit"), ".\n"));
}

void AddImport(CLI::App& units, Context& context) {
  const auto [app, given] =
      context.AddCommand(units, "import", "Add a file's rows to what is known of their units", RunImport);
  app.add_option("FILE", given.file, "A row for each unit, or for each unit and machine")->required();
  app.add_option("--kind", *given.request.mutable_kind(), "Of the units in a column `id`, such as coil");
  AddRepeatable(
      app, "--role", given.roles,
      "COLUMN=ROLE, where its name does not tell: id, heat, slab, coil, kind, parent, time, end-time, "
      "equipment, defect, reading, attribute, simulated or ignored");
  AddSwitch(app, "--check", given.request, &v1::ImportUnitsRequest::set_check_only,
            "Only say how the file is read");
  context.AddFileFlags(app);
}

}  // namespace

void AddGenealogyCommands(CLI::App& units, Context& context) {
  AddImport(units, context);
  const auto show = context.AddCommand(units, "show", "A unit and all that it was made from", RunShow);
  show.app.add_option("ID", show.values, "The unit's id")->required();
  const auto values = context.AddCommand(
      units, "values", "Units' own and inherited values as CSV, for `property predict` or `route recommend`",
      RunValues);
  values.app.add_option("ID", values.values, "The units' ids")->required();

  const auto trace =
      context.AddCommand(units, "trace", "Everything made from a unit, or touched by a machine", RunTrace);
  trace.app.add_option("ID", *trace.values.request.mutable_id(), "The unit to start from");
  trace.app.add_option("--equipment", *trace.values.request.mutable_equipment(),
                       "The machine to start from instead");
  trace.values.period.AddTo(trace.app);
  trace.app.add_option("--kind", *trace.values.request.mutable_kind(), "List only these, such as coil");

  const auto list = context.AddCommand(units, "list", "The latest units", RunList);
  list.app.add_option("--kind", *list.values.mutable_kind(), "Only these, such as coil");
  list.app.add_option("--defect", *list.values.mutable_defect(), "Only those with this defect");
  AddSwitch(list.app, "--defective", list.values, &v1::ListUnitsRequest::set_defective,
            "Only those with any defect");
  AddNumber(list.app, "--top", list.values, &v1::ListUnitsRequest::set_page_size,
            "How many, at most 1,000 [100]");

  context.AddCommand(units, "count", "The kinds, defects and machines that units have", RunCount);
  const auto remove =
      context.AddCommand(units, "delete", "Remove units that were reported by mistake", RunDelete);
  remove.app.add_option("ID", remove.values, "The units' ids")->required();
}

}  // namespace tundish::cli
