#include <map>

#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/knowledge/groups.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

// `heading` goes above the table in the format for terminals.
absl::Status PrintUnder(const Context& context, std::string_view heading, const Sheet& sheet,
                        const google::protobuf::Message& message) {
  ASSIGN_OR_RETURN(const Table table, sheet.ToTable());
  return context.Print(sheet, &message, absl::StrCat(Printable(heading), "\n\n", ToAlignedText(table)));
}

absl::Status RunList(Context& context, v1::ListGraphsRequest& request) {
  v1::ListGraphsResponse response;
  RETURN_IF_ERROR(context.CallAllPages("graph", request, response));
  Sheet sheet({"graph", "revision", "entities", "facts"});
  for (const v1::Graph& graph : response.graphs())
    sheet.Add({graph.name(), graph.revision(), graph.entity_count(), graph.fact_count()});
  return context.Print(sheet, &response);
}

absl::Status RunShow(Context& context, v1::GetGraphRequest& request) {
  v1::GetGraphResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  const v1::Graph& graph = response.graph();
  Sheet sheet({"relation", "role", "facts"});
  for (const v1::Relation& relation : graph.relations())
    sheet.Add({relation.name(), EnumWord(relation.role()), relation.fact_count()});
  return PrintUnder(context,
                    absl::StrCat(graph.name(), ", revision ", graph.revision(), ": ",
                                 Counted(graph.entity_count(), "entity", "entities"), ", ",
                                 Counted(graph.fact_count(), "fact")),
                    sheet, graph);
}

absl::Status RunExport(Context& context, v1::ExportTableRequest& request) {
  ASSIGN_OR_RETURN(const client::Client client, context.Connect("graph"));
  v1::ExportTableResponse first;
  ASSIGN_OR_RETURN(const Table table, client.DownloadTable(request, first));
  return context.Print(table, context.format(Format::kCsv));
}

absl::Status RunSearch(Context& context, v1::SearchEntitiesRequest& request) {
  v1::SearchEntitiesResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"name", "label", "type", "matched", "score", "facts"});
  for (const v1::EntityMatch& match : response.matches()) {
    sheet.Add({match.entity().name(), match.entity().label(), match.entity().type(), match.matched_text(),
               match.score(), match.fact_count()});
  }
  return context.Print(sheet, &response);
}

absl::Status RunNeighbours(Context& context, v1::ListNeighboursRequest& request) {
  v1::ListNeighboursResponse response;
  RETURN_IF_ERROR(context.CallAllPages("graph", request, response));
  // Merging the pages has repeated the aliases.
  const v1::Entity& entity = response.entity();
  auto& aliases = *response.mutable_entity()->mutable_aliases();
  if (!aliases.empty())
    aliases.erase(std::find(aliases.begin() + 1, aliases.end(), aliases[0]), aliases.end());
  std::string heading = entity.name();
  if (!entity.label().empty()) absl::StrAppend(&heading, "; label: ", entity.label());
  if (!entity.type().empty()) absl::StrAppend(&heading, "; type: ", entity.type());
  if (!aliases.empty()) absl::StrAppend(&heading, "; aliases: ", absl::StrJoin(aliases, ", "));
  for (const auto& [key, value] : std::map(entity.attributes().begin(), entity.attributes().end()))
    absl::StrAppend(&heading, "; ", key, ": ", value);
  Sheet sheet({"head", "relation", "tail", "weight", "sources", "first_source"});
  for (const v1::Fact& fact : response.facts()) {
    sheet.Add({fact.head().name(), fact.relation(), fact.tail().name(),
               fact.has_weight() ? AsWritten(fact.weight()) : NAN, fact.source_count(),
               SourceText(fact.sources(0))});
  }
  return PrintUnder(context, heading, sheet, response);
}

absl::Status RunPaths(Context& context, v1::FindPathsRequest& request) {
  v1::FindPathsResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"path", "step", "head", "relation", "tail"});
  std::string text = response.paths().empty() ? "No path joins them within the limit of hops.\n" : "";
  for (int p = 0; p < response.paths_size(); ++p) {
    const v1::Path& path = response.paths(p);
    std::string line(DisplayName(path.entities(0)));
    for (int step = 0; step < path.facts_size(); ++step) {
      const v1::Fact& fact = path.facts(step);
      sheet.Add({p + 1, step + 1, fact.head().name(), fact.relation(), fact.tail().name()});
      const bool forward = fact.head().name() == path.entities(step).name();
      absl::StrAppend(&line, forward ? " —" : " ←", fact.relation(), forward ? "→ " : "— ",
                      DisplayName(path.entities(step + 1)));
    }
    absl::StrAppend(&text, Printable(line), "\n");
  }
  return context.Print(sheet, &response, text);
}

absl::Status RunHistory(Context& context, v1::ListRevisionsRequest& request) {
  v1::ListRevisionsResponse response;
  RETURN_IF_ERROR(context.CallAllPages("graph", request, response));
  Sheet sheet({"revision", "time", "author", "undone_by", "summary"});
  for (const v1::Revision& revision : response.revisions()) {
    sheet.Add({revision.number(), TimeText(revision.time()), revision.author(),
               revision.undone_by() == 0 ? Cell("") : Cell(revision.undone_by()), revision.summary()});
  }
  return context.Print(sheet, &response);
}

}  // namespace

std::string_view DisplayName(const v1::EntityRef& entity) {
  return entity.label().empty() ? entity.name() : entity.label();
}

std::string BasisText(const v1::Basis& basis) {
  return absl::StrCat(basis.document() == 0
                          ? EnumWord(basis.origin())
                          : absl::StrCat(basis.document_name(), " sentence ", basis.sentence()),
                      basis.text().empty() ? "" : ": ", basis.text());
}

std::string SourceText(const v1::Source& source) {
  if (source.has_basis())
    return absl::StrCat("accepted by ", source.author(), " at ", TimeText(source.time()), ", from ",
                        BasisText(source.basis()));
  return source.file().empty() ? absl::StrCat(source.author(), " at ", TimeText(source.time()))
                               : absl::StrCat(source.file(), " row ", source.row());
}

void AddGraphReadCommands(CLI::App& graph, Context& context) {
  context.AddCommand(graph, "list", "The graphs", RunList);

  const auto show =
      context.AddCommand(graph, "show", "A graph's size, and its relations with their roles", RunShow);
  AddGraphArgument(show.app, show.values);

  const auto out =
      context.AddCommand(graph, "export", "Print the facts as CSV that `graph import` reads", RunExport);
  AddGraphArgument(out.app, out.values);
  const auto choose = [&request = out.values](v1::ExportContent content) {
    return [&request, content] { request.set_content(content); };
  };
  out.app.add_flag_callback("--sources", choose(v1::EXPORT_CONTENT_SOURCES),
                            "A row for each source of each fact");
  out.app.add_flag_callback("--entities", choose(v1::EXPORT_CONTENT_ENTITIES), "The entities instead")
      ->excludes("--sources");

  out.app
      .add_flag_callback("--neo4j-nodes", choose(v1::EXPORT_CONTENT_NEO4J_NODES),
                         "The entities, for Neo4j's bulk import")
      ->excludes("--sources", "--entities");
  out.app
      .add_flag_callback("--neo4j-relationships", choose(v1::EXPORT_CONTENT_NEO4J_RELATIONSHIPS),
                         "The facts, for the same")
      ->excludes("--sources", "--entities", "--neo4j-nodes");

  const auto search = context.AddCommand(graph, "search", "Find entities by name, label or alias", RunSearch);
  AddGraphArgument(search.app, search.values);
  search.app.add_option("WORDS", *search.values.mutable_query(), "[the entities with the most facts]");
  AddNumber(search.app, "--top", search.values, &v1::SearchEntitiesRequest::set_limit, "Matches wanted [10]");

  const auto neighbours = context.AddCommand(graph, "neighbours", "An entity and its facts", RunNeighbours);
  neighbours.app.alias("neighbors");
  AddGraphArgument(neighbours.app, neighbours.values);
  neighbours.app.add_option("ENTITY", *neighbours.values.mutable_entity(), "Its name, label or alias")
      ->required();
  neighbours.app.add_option("--relation", *neighbours.values.mutable_relation(),
                            "Only facts with this relation");

  const auto paths = context.AddCommand(graph, "paths", "The shortest paths between two entities", RunPaths);
  AddGraphArgument(paths.app, paths.values);
  paths.app.add_option("START", *paths.values.mutable_start(), "An entity's name, label or alias")
      ->required();
  paths.app.add_option("END", *paths.values.mutable_end(), "Another's")->required();
  AddNumber(paths.app, "--hops", paths.values, &v1::FindPathsRequest::set_max_hops,
            "Facts a path may have [8]");
  AddNumber(paths.app, "--top", paths.values, &v1::FindPathsRequest::set_limit, "Paths wanted [10]");

  const auto history =
      context.AddCommand(graph, "history", "Who changed the graph, when and how", RunHistory);
  AddGraphArgument(history.app, history.values);
}

}  // namespace tundish::cli
