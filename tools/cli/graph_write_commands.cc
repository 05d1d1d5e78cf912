#include "common/base/enum_words.h"
#include "common/base/text.h"
#include "tools/cli/knowledge/groups.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

struct Drop {
  v1::DeleteGraphRequest request;
  bool sure = false;
};

absl::Status RunDrop(Context& context, Drop& given) {
  if (!given.sure) {
    return InvalidArgument("this erases ", Quoted(given.request.graph()),
                           " with its history, review queue and documents, and cannot be undone; add --yes");
  }
  v1::DeleteGraphResponse response;
  RETURN_IF_ERROR(context.Call("graph", given.request, response));
  const v1::Graph& graph = response.graph();
  Sheet sheet({"graph", "entities", "facts"});
  sheet.Add({graph.name(), graph.entity_count(), graph.fact_count()});
  return context.Print(
      sheet, &response,
      absl::StrCat("Erased ", graph.name(), ", which had ", Counted(graph.fact_count(), "fact"), ".\n"));
}

absl::Status RunUndo(Context& context, v1::UndoRevisionRequest& request) {
  v1::UndoRevisionResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"graph", "revision", "removed_facts"});
  sheet.Add({request.graph(), response.revision(), response.removed_facts()});
  return context.Print(
      sheet, &response,
      absl::StrCat("Revision ", response.revision(), " removed ", Counted(response.removed_facts(), "fact"),
                   " that had no other source.\n"));
}

absl::Status RunEditFacts(Context& context, v1::EditFactsRequest& request) {
  return WriteGraph<v1::EditFactsResponse>(context, request);
}

// An edit keeps what its flags do not name. Only a new weight keeps the fact's sources too.
absl::Status RunEdit(Context& context, v1::EditFactsRequest& request) {
  const v1::Triple& old = request.remove(0);
  v1::Triple changed = old;
  changed.MergeFrom(request.add(0));
  const bool renames =
      changed.head() != old.head() || changed.relation() != old.relation() || changed.tail() != old.tail();
  if (!renames && !changed.has_weight())
    return InvalidArgument("say what changes, with --head, --relation, --tail or --weight");
  v1::ListNeighboursRequest lookup;
  lookup.set_graph(request.graph());
  lookup.set_entity(old.head());
  lookup.set_relation(old.relation());
  v1::ListNeighboursResponse around;
  RETURN_IF_ERROR(context.CallAllPages("graph", lookup, around));
  const auto fact = std::ranges::find_if(around.facts(), [&](const v1::Fact& candidate) {
    return candidate.head().name() == old.head() && candidate.relation() == old.relation() &&
           candidate.tail().name() == old.tail();
  });
  if (fact != around.facts().end()) {
    if (!changed.has_weight() && fact->has_weight()) changed.set_weight(fact->weight());
    if (!renames) request.clear_remove();
  }
  *request.mutable_add(0) = changed;
  return RunEditFacts(context, request);
}

struct Role {
  v1::SetRelationRoleRequest request;
  std::string role;
};

absl::Status RunRole(Context& context, Role& given) {
  ASSIGN_OR_RETURN(const auto role, ParseEnumWord<v1::RelationRole>("role", given.role));
  given.request.set_role(role);
  return WriteGraph<v1::SetRelationRoleResponse>(context, given.request);
}

struct Describe {
  v1::ListNeighboursRequest lookup;
  std::optional<std::string> label;
  std::optional<std::string> type;
  std::vector<std::string> aliases;
  std::vector<std::string> dropped_aliases;
  std::vector<std::string> attributes;
};

absl::Status RunDescribe(Context& context, Describe& given) {
  v1::ListNeighboursResponse found;
  given.lookup.set_page_size(1);
  RETURN_IF_ERROR(context.Call("graph", given.lookup, found));
  v1::UpdateEntityRequest request;
  request.set_graph(given.lookup.graph());
  v1::Entity& entity = *request.mutable_entity() = found.entity();
  if (given.label) entity.set_label(*given.label);
  if (given.type) entity.set_type(*given.type);
  entity.clear_aliases();
  given.aliases.insert(given.aliases.begin(), found.entity().aliases().begin(),
                       found.entity().aliases().end());
  for (const std::string& alias : given.aliases) {
    if (std::ranges::count(given.dropped_aliases, alias) == 0) entity.add_aliases(alias);
  }
  for (const std::string& text : given.attributes) {
    ASSIGN_OR_RETURN(const auto attribute, SplitAssignment("--set", text, text.find('=')));
    (*entity.mutable_attributes())[attribute.first] = attribute.second;
    if (attribute.second.empty()) entity.mutable_attributes()->erase(attribute.first);
  }
  if (entity.name() != given.lookup.entity()) Tell(absl::StrCat("Describing ", Quoted(entity.name()), "."));
  return WriteGraph<v1::UpdateEntityResponse>(context, request);
}

void AddTriple(CLI::App& app, v1::Triple& triple) {
  app.add_option("HEAD", *triple.mutable_head(), "An entity's exact name")->required();
  app.add_option("RELATION", *triple.mutable_relation(), "Such as causes")->required();
  app.add_option("TAIL", *triple.mutable_tail(), "An entity's exact name")->required();
}

}  // namespace

void AddGraphWriteCommands(CLI::App& graph, Context& context) {
  AddImportCommand(graph, context);

  const auto undo = context.AddCommand(graph, "undo", "Take back an import, a merge or a review", RunUndo);
  AddGraphArgument(undo.app, undo.values);
  AddNumber(undo.app, "REVISION", undo.values, &v1::UndoRevisionRequest::set_revision,
            "As `graph history` shows it")
      ->required();

  const auto drop =
      context.AddCommand(graph, "drop", "Erase a whole graph, for good; needs an admin", RunDrop);
  AddGraphArgument(drop.app, drop.values.request);
  drop.app.add_flag("--yes", drop.values.sure, "Confirm it");

  const auto add = context.AddCommand(graph, "add", "Add a fact, with you as its source", RunEditFacts);
  const auto edit = context.AddCommand(graph, "edit", "Change a fact", RunEdit);
  const auto remove = context.AddCommand(graph, "delete", "Delete a fact with all its sources", RunEditFacts);
  for (const auto& command : {add, edit, remove}) AddGraphArgument(command.app, command.values);
  AddTriple(add.app, *add.values.add_add());
  for (const auto& command : {edit, remove}) AddTriple(command.app, *command.values.add_remove());
  v1::Triple& changed = *edit.values.add_add();
  edit.app.add_option("--head", *changed.mutable_head(), "Its new head");
  edit.app.add_option("--relation", *changed.mutable_relation(), "Its new relation");
  edit.app.add_option("--tail", *changed.mutable_tail(), "Its new tail");
  for (const auto& command : {add, edit})
    AddNumber(command.app, "--weight", *command.values.mutable_add(0), &v1::Triple::set_weight,
              "Its strength, from 0 up");

  const auto role = context.AddCommand(graph, "role", "Say what a relation means for root causes", RunRole);
  AddGraphArgument(role.app, role.values.request);
  role.app.add_option("RELATION", *role.values.request.mutable_relation(), "The relation's name")->required();
  role.app
      .add_option("ROLE", role.values.role,
                  "cause-to-effect, effect-to-cause, remedy, remedy-for or description")
      ->required();

  const auto [app, describe] = context.AddCommand(
      graph, "describe", "Change an entity's label, type, aliases or attributes", RunDescribe);
  AddGraphArgument(app, describe.lookup);
  app.add_option("ENTITY", *describe.lookup.mutable_entity(), "Its name, label or alias")->required();
  app.add_option("--label", describe.label, "What to show instead of its name");
  app.add_option("--type", describe.type, "Such as defect");
  AddRepeatable(app, "--alias", describe.aliases, "Another name to find it by");
  AddRepeatable(app, "--drop-alias", describe.dropped_aliases, "An alias to take away");
  AddRepeatable(app, "--set", describe.attributes, "ATTRIBUTE=VALUE; an empty value takes it away");
}

}  // namespace tundish::cli
