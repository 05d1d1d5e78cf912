#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/knowledge/groups.h"
#include "tundish/graph/v1/mappings.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

struct Import {
  v1::ImportTableRequest request;
  std::vector<std::string> files;
  std::vector<std::string> links;
  std::vector<std::string> columns;
  std::vector<std::string> roles;
  std::vector<std::string> dittos, splits, types, attributes;
  std::string save_as;
};

absl::Status AddRules(Import& import) {
  const auto rule_of = [&rules =
                            *import.request.mutable_rules()](std::string_view column) -> v1::ColumnRule& {
    const auto known = std::ranges::find(rules, Squeezed(column),
                                         [](const v1::ColumnRule& rule) { return Squeezed(rule.column()); });
    v1::ColumnRule& rule = known == rules.end() ? *rules.Add() : *known;
    rule.set_column(Trimmed(column));
    return rule;
  };
  // First, since their order counts.
  for (const std::string& column : import.dittos) rule_of(column).set_ditto(true);
  for (const std::string& text : import.types) {
    ASSIGN_OR_RETURN(const auto type, SplitAssignment("--type", text, text.rfind('=')));
    rule_of(type.first).set_type(type.second);
  }
  for (const std::string& text : import.splits) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('=', 1));
    rule_of(parts.first).set_split(true);
    rule_of(parts.first).set_separators(parts.second);
  }
  for (const std::string& text : import.attributes) {
    ASSIGN_OR_RETURN(const auto attribute, SplitAssignment("--attribute", text, text.find('=')));
    rule_of(attribute.first).add_attribute_columns(attribute.second);
  }
  return absl::OkStatus();
}

// Saves the request's links, rules and roles, and has it name them instead.
absl::Status SaveMapping(const Context& context, Import& import) {
  v1::SaveMappingRequest request;
  v1::Mapping& mapping = *request.mutable_mapping();
  mapping.set_name(import.save_as);
  mapping.mutable_links()->Swap(import.request.mutable_links());
  mapping.mutable_rules()->Swap(import.request.mutable_rules());
  mapping.mutable_roles()->swap(*import.request.mutable_roles());
  mapping.set_append(import.request.append());
  import.request.set_mapping(import.save_as);
  v1::SaveMappingResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Tell(absl::StrCat("Saved; next time, import with --mapping ", import.save_as, "."));
  return absl::OkStatus();
}

absl::Status CompleteRequest(Import& import) {
  v1::ImportTableRequest& request = import.request;
  for (const std::string& text : import.links) {
    const std::vector<std::string> parts = absl::StrSplit(text, ',');
    if (parts.size() != 3) {
      return InvalidArgument(
          "--link ", Quoted(text),
          " is not HEAD_COLUMN,RELATION,TAIL_COLUMN; leave out any comma in a column's name");
    }
    v1::Link& link = *request.add_links();
    link.set_head_column(Trimmed(parts[0]));
    link.set_relation(parts[1]);
    link.set_tail_column(Trimmed(parts[2]));
  }
  for (const std::string& column : import.columns) request.add_columns(Trimmed(column));
  for (const std::string& text : import.roles) {
    ASSIGN_OR_RETURN(const auto role, SplitAssignment("--role", text, text.rfind('=')));
    ASSIGN_OR_RETURN((*request.mutable_roles())[role.first],
                     ParseEnumWord<v1::RelationRole>("role", role.second));
  }
  if (request.replaces_revision() != 0 && import.files.size() > 1)
    return InvalidArgument("--replace takes one file");
  return AddRules(import);
}

std::string ReportText(std::string_view file, const v1::ImportTableResponse& report, bool dry_run) {
  std::string text;
  const auto line = [&](const auto&... parts) {
    absl::StrAppend(&text, Printable(absl::StrCat(parts...)), "\n");
  };
  line(file, ": ", Counted(report.rows_read(), "row"), " read as ", report.read_as());
  if (report.changed()) {
    line("  ", dry_run ? "Dry run; it would bring " : absl::StrCat("Revision ", report.revision(), ": "),
         report.relations().empty() ? Counted(report.described_entities(), "description")
                                    : absl::StrCat(Counted(report.new_facts(), "new fact"), ", ",
                                                   Counted(report.new_sources(), "source")),
         ", ", Counted(report.new_entities(), "new entity", "new entities"));
  } else {
    line("  Nothing new: the graph has this file already, and stays at revision ", report.revision());
  }
  // Of many relations, those that only describe are counted and not listed.
  int unlisted = 0;
  for (const v1::Relation& relation : report.relations()) {
    if (report.relations_size() > 20 && relation.role() == v1::RELATION_ROLE_DESCRIPTION) {
      ++unlisted;
      continue;
    }
    line("  ", Quoted(relation.name()), " has the role ", EnumWord(relation.role()), " (",
         Counted(relation.fact_count(), "row"), ")");
  }
  if (unlisted > 0)
    line("  With the role description: ", Counted(unlisted, "relation"), "; `tundish graph show` lists them");
  if (dry_run) {
    for (const v1::Triple& fact : report.sample())
      line("  ", fact.head(), " → ", fact.relation(), " → ", fact.tail());
  }
  return text;
}

void TellProblems(std::string_view file, const v1::ImportTableResponse& report) {
  std::map<std::string, std::vector<int>> rows_by_reason;
  for (const auto& problem : report.skipped_rows())
    rows_by_reason[problem.reason()].push_back(problem.source_row());
  for (const auto& problem : report.skipped_rows()) {
    const std::vector<int>& rows = rows_by_reason[problem.reason()];
    if (rows[0] != problem.source_row()) continue;
    Tell(absl::StrCat(file, rows.size() == 1 ? " row " : " rows ", absl::StrJoin(rows, ", "),
                      " left out, wholly or in part: ", problem.reason()));
  }
  if (const int unlisted = report.skipped_row_count() - report.skipped_rows_size())
    Tell(absl::StrCat("… and ", Counted(unlisted, "more row")));
  for (const std::string& note : report.notes()) Tell(note);
}

absl::Status RunImport(Context& context, Import& import) {
  RETURN_IF_ERROR(CompleteRequest(import));
  ASSIGN_OR_RETURN(const client::Client client, context.Connect("graph"));
  std::vector<Table> tables;
  for (const std::string& file : import.files) {
    ASSIGN_OR_RETURN(tables.emplace_back(), context.ReadFile(file));
  }
  v1::ImportTableResponse report;
  // Each file is a revision of its own, so all are checked before the first goes in.
  if (!import.request.validate_only()) {
    v1::ImportTableRequest trial = import.request;
    trial.set_validate_only(true);
    for (size_t i = import.save_as.empty() ? 1 : 0; i < tables.size(); ++i)
      RETURN_IF_ERROR(client.Upload(trial, tables[i], report));
    if (!import.save_as.empty()) RETURN_IF_ERROR(SaveMapping(context, import));
  }
  Sheet sheet({"file", "revision", "rows_read", "new_facts", "new_sources", "new_entities",
               "described_entities", "skipped_rows", "read_as"});
  std::string text;
  for (const Table& table : tables) {
    const absl::Status status = client.Upload(import.request, table, report);
    if (!status.ok() && !text.empty()) RETURN_IF_ERROR(context.Print(sheet, nullptr, text));
    RETURN_IF_ERROR(status);
    sheet.Add({table.source(), report.revision(), report.rows_read(), report.new_facts(),
               report.new_sources(), report.new_entities(), report.described_entities(),
               report.skipped_row_count(), report.read_as()});
    text += ReportText(table.source(), report, import.request.validate_only());
    TellProblems(table.source(), report);
  }
  return context.Print(sheet, tables.size() == 1 ? &report : nullptr, text);
}

}  // namespace

void AddImportCommand(CLI::App& graph, Context& context) {
  const auto [app, import] = context.AddCommand(
      graph, "import", "Import triples, entities or a sheet; makes the graph if need be", RunImport);
  AddGraphArgument(app, import.request);
  app.add_option("FILE", import.files, "CSV, TSV (gzipped too), Excel or Parquet")->required();
  AddRepeatable(app, "--link", import.links,
                "HEAD_COLUMN,RELATION,TAIL_COLUMN of a sheet, such as \"cause,causes,defect\"");
  AddRepeatable(app, "--columns", import.columns,
                "Names for the columns of a file without a header; - skips one")
      ->delimiter(',');
  AddRepeatable(app, "--role", import.roles,
                "RELATION=ROLE, where the default is not right; see `graph role`");
  AddRepeatable(app, "--split", import.splits, "COLUMN, or COLUMN=SEPARATORS, whose cells may list several");
  AddRepeatable(app, "--ditto", import.dittos, "A column where blank means as above; the outermost first");
  AddRepeatable(app, "--type", import.types, "COLUMN=TYPE of the entities in a column");
  AddRepeatable(app, "--attribute", import.attributes,
                "COLUMN=OTHER: the other column describes the first's entities");
  CLI::Option* saved = app.add_option("--mapping", *import.request.mutable_mapping(),
                                      "A saved mapping; a changed file then updates what it brought before");
  app.add_option("--save-mapping", import.save_as, "Save the links, rules and roles under this name")
      ->excludes(saved);
  AddSwitch(app, "--append", import.request, &v1::ImportTableRequest::set_append,
            "The file continues an earlier one of its name, and does not update it");
  AddWord(app, "--layout", import.request, &v1::ImportTableRequest::set_layout,
          "triples, entities or neo4j, if the header does not show which");
  AddNumber(app, "--replace", import.request, &v1::ImportTableRequest::set_replaces_revision,
            "An earlier import's revision, to take back in the same step");
  AddDryRunFlag(app, import.request);
  context.AddFileFlags(app);
}

}  // namespace tundish::cli
