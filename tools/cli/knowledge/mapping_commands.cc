#include "tools/cli/knowledge/groups.h"
#include "tundish/graph/v1/mappings.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

Sheet SheetOf(const google::protobuf::RepeatedPtrField<v1::Mapping>& mappings) {
  Sheet sheet({"mapping", "links"});
  for (const v1::Mapping& mapping : mappings) {
    sheet.Add(
        {mapping.name(), absl::StrJoin(mapping.links(), "; ", [](std::string* text, const v1::Link& link) {
           absl::StrAppend(text, link.head_column(), " → ", link.relation(), link.relation_column(), " → ",
                           link.tail_column());
         })});
  }
  return sheet;
}

struct Named {
  std::string name, file;
};

absl::Status RunSave(Context& context, Named& given) {
  v1::SaveMappingRequest request;
  request.mutable_mapping()->set_name(given.name);
  ASSIGN_OR_RETURN(*request.mutable_json(), ReadMessageText(context, given.file));
  v1::SaveMappingResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  google::protobuf::RepeatedPtrField<v1::Mapping> saved;
  *saved.Add() = response.mapping();
  return context.Print(SheetOf(saved), &response);
}

absl::Status RunList(Context& context, v1::ListMappingsRequest& request) {
  v1::ListMappingsResponse response;
  RETURN_IF_ERROR(context.CallAllPages("graph", request, response));
  return context.Print(SheetOf(response.mappings()), &response);
}

absl::Status RunShow(Context& context, Named& given) {
  v1::ListMappingsResponse response;
  RETURN_IF_ERROR(context.CallAllPages("graph", v1::ListMappingsRequest(), response));
  std::vector<std::string> names;
  for (const v1::Mapping& mapping : response.mappings()) {
    if (mapping.name() == given.name) return PrintEditable(mapping);
    names.push_back(mapping.name());
  }
  return NoSuch("mapping", given.name, names);
}

absl::Status RunDelete(Context& context, v1::DeleteMappingRequest& request) {
  v1::DeleteMappingResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Tell(absl::StrCat("Forgot ", request.name(), "; what it imported stays."));
  return absl::OkStatus();
}

}  // namespace

void AddMappingCommands(CLI::App& app, Context& context) {
  CLI::App& mappings =
      Context::AddGroup(app, "mappings", "Saved ways to read a sheet, for `graph import --mapping`");
  const auto save = context.AddCommand(mappings, "save", "Save a mapping from a JSON file", RunSave);
  const auto show = context.AddCommand(mappings, "show", "Print a mapping as JSON", RunShow);
  for (const auto& command : {save, show})
    command.app.add_option("NAME", command.values.name, "The mapping's name")->required();
  save.app.add_option("FILE", save.values.file, "Its links and rules")->required();
  context.AddEncodingFlag(save.app);
  context.AddCommand(mappings, "list", "The saved mappings", RunList);
  const auto remove = context.AddCommand(mappings, "delete", "Forget a mapping", RunDelete);
  remove.app.add_option("NAME", *remove.values.mutable_name(), "The mapping's name")->required();
}

}  // namespace tundish::cli
