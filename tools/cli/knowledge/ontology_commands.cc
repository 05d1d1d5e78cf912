#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/knowledge/groups.h"
#include "tundish/graph/v1/ontology.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

absl::Status RunShow(Context& context, v1::GetOntologyRequest& request) {
  v1::GetOntologyResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  if (response.ontology().ByteSizeLong() == 0)
    Tell("It has none yet; see `tundish ontology propose` and `tundish ontology stock`.");
  return PrintEditable(response.ontology());
}

absl::Status RunPropose(Context& context, v1::ProposeOntologyRequest& request) {
  v1::ProposeOntologyResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  return PrintEditable(response.ontology());
}

absl::Status RunStock(Context& context, std::string& name) {
  v1::ListStockOntologiesResponse response;
  RETURN_IF_ERROR(context.Call("graph", v1::ListStockOntologiesRequest(), response));
  if (response.ontologies().contains(name)) return PrintEditable(response.ontologies().at(name));
  Sheet sheet({"name", "types", "relations", "description"});
  std::vector<std::string> names;
  for (const auto& [each, ontology] : std::map(response.ontologies().begin(), response.ontologies().end()))
    sheet.Add(
        {names.emplace_back(each), ontology.types_size(), ontology.relations_size(), ontology.description()});
  return name.empty() ? context.Print(sheet, &response) : NoSuch("stock ontology", name, names);
}

struct Set {
  v1::SetOntologyRequest request;
  std::string file;
};

absl::Status RunSet(Context& context, Set& given) {
  if (given.file.empty() == given.request.stock().empty())
    return InvalidArgument("give a FILE, or --stock NAME");
  if (!given.file.empty()) {
    ASSIGN_OR_RETURN(*given.request.mutable_json(), ReadMessageText(context, given.file));
  }
  v1::SetOntologyResponse response;
  RETURN_IF_ERROR(context.Call("graph", given.request, response));
  const std::string& graph = given.request.graph();
  Sheet sheet({"graph", "revision", "violations"});
  sheet.Add({graph, response.revision(), response.violations()});
  return context.Print(
      sheet, &response,
      absl::StrCat(graph, " is at revision ", response.revision(),
                   response.violations() == 0 ? ", and keeps to the ontology"
                                              : absl::StrCat(", and breaks the ontology in ",
                                                             Counted(response.violations(), "place"),
                                                             "; see `tundish graph check ", graph, "`"),
                   ".\n"));
}

absl::Status RunCheck(Context& context, v1::CheckGraphRequest& request) {
  v1::CheckGraphResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"kind", "entity", "message", "source"});
  std::string text;
  for (const v1::IssueCount& count : response.counts()) {
    absl::StrAppend(&text, EnumWord(count.kind()), ": ", count.count(), "\n");
    for (const v1::Issue& issue : response.issues()) {
      if (issue.kind() != count.kind()) continue;
      const std::string source = issue.facts().empty() ? "" : SourceText(issue.facts(0).sources(0));
      sheet.Add({EnumWord(issue.kind()), issue.entity().name(), issue.message(), source});
      absl::StrAppend(&text, "    ", Printable(issue.message()),
                      source.empty() ? "" : absl::StrCat("  [", Printable(source), "]"), "\n");
    }
  }
  if (!response.has_ontology())
    Tell("The graph has no ontology, so its types, cardinalities and attributes were not checked.");
  return context.Print(sheet, &response, text.empty() ? "No issue.\n" : text);
}

}  // namespace

void AddOntologyCommands(CLI::App& app, CLI::App& graph, Context& context) {
  CLI::App& ontology =
      Context::AddGroup(app, "ontology", "The types, relations and attributes that a graph should have");
  const auto show = context.AddCommand(ontology, "show", "Print a graph's ontology as JSON", RunShow);
  AddGraphArgument(show.app, show.values);
  const auto propose = context.AddCommand(ontology, "propose",
                                          "Print an ontology that describes a graph as it is", RunPropose);
  AddGraphArgument(propose.app, propose.values);
  const auto stock = context.AddCommand(ontology, "stock", "The ontologies that come with Tundish", RunStock);
  stock.app.add_option("NAME", stock.values, "Print this one as JSON");
  const auto set =
      context.AddCommand(ontology, "set", "Give a graph an ontology; no fact is removed", RunSet);
  AddGraphArgument(set.app, set.values.request);
  set.app.add_option("FILE", set.values.file, "JSON, as the other commands print it");
  set.app.add_option("--stock", *set.values.request.mutable_stock(), "One that comes with Tundish, instead");
  context.AddEncodingFlag(set.app);

  const auto check = context.AddCommand(
      graph, "check", "Violations, contradictions, cycles, and defects without a cause or remedy", RunCheck);
  AddGraphArgument(check.app, check.values);
  AddWord(check.app, "--kind", check.values, &v1::CheckGraphRequest::set_kind,
          "List only these, such as cycle or no-remedy");
  AddNumber(check.app, "--top", check.values, &v1::CheckGraphRequest::set_limit,
            "Issues listed of each kind [100]");
}

}  // namespace tundish::cli
