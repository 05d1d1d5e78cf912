#include "services/gateway/openapi.h"

#include <nlohmann/json.hpp>

#include "common/base/enum_words.h"
#include "common/base/rpc_methods.h"
#include "common/table/table_stream.h"

namespace tundish::gateway {
namespace {

namespace pb = google::protobuf;
using Json = nlohmann::json;

// What does not come from the descriptors.
constexpr std::string_view kFrame = R"({
  "openapi": "3.1.0",
  "info": {"title": "Tundish", "description": "The gRPC methods of the suite, as JSON over HTTP."},
  "security": [{"token": []}],
  "components": {
    "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    "schemas": {
      "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
      "google.protobuf.Any": {
        "type": "object", "properties": {"@type": {"type": "string"}}, "additionalProperties": true},
      "Error": {"type": "object", "properties": {"error": {"type": "object", "properties": {
        "code": {"type": "integer", "description": "The HTTP status."},
        "status": {"type": "string", "description": "The gRPC code, such as NOT_FOUND."},
        "message": {"type": "string", "description": "What is wrong and how to fix it."}}}}}},
    "parameters": {
      "name": {"name": "name", "in": "query", "required": true, "schema": {"type": "string"},
               "description": "The file's name, for sources and messages."},
      "encoding": {"name": "encoding", "in": "query", "schema": {"type": "string"},
                   "description": "Of a text file that is not UTF-8."},
      "delimiter": {"name": "delimiter", "in": "query", "schema": {"type": "string"},
                    "description": "Of a text file: one character, or tab."},
      "sheet": {"name": "sheet", "in": "query", "schema": {"type": "string"},
                "description": "Of a workbook that has several."},
      "format": {"name": "format", "in": "query", "schema": {"type": "string", "enum": ["json", "csv"]},
                 "description": "With csv, the answer is the response's table."}}}})";

Json Reference(std::string_view name, std::string_view kind = "schemas") {
  return {{"$ref", absl::StrCat("#/components/", kind, "/", name)}};
}

Json Content(const char* type, Json schema) { return {{type, {{"schema", std::move(schema)}}}}; }

Json ArrayOf(Json items) { return {{"type", "array"}, {"items", std::move(items)}}; }

class Writer {
 public:
  Writer(const Protocol& protocol, const std::vector<std::string>& processes)
      : protocol_(protocol), processes_(processes) {}

  std::string Write() && {
    document_["info"]["version"] = TUNDISH_VERSION;
    for (const pb::MethodDescriptor* method : protocol_.methods()) {
      const std::string_view process = ProcessOf(*method->service());
      if (!process.empty() && std::ranges::count(processes_, process) == 0) continue;
      for (const Transfer transfer : TransfersOf(*method)) {
        Json operation = Operation(*method, transfer);
        document_["paths"][absl::StrCat("/", NameOf(transfer), "/", process.empty() ? "{process}" : process,
                                        "/", method->service()->name(), "/", method->name())]["post"] =
            std::move(operation);
      }
    }
    // The results of jobs are named by no field, since they travel in an Any.
    for (const pb::MethodDescriptor* method : protocol_.methods()) {
      for (int m = 0; m < method->file()->message_type_count(); ++m) Schema(*method->file()->message_type(m));
    }
    return document_.dump(1);
  }

 private:
  Json Operation(const pb::MethodDescriptor& method, Transfer transfer) {
    const Json request = Content("application/json", Schema(*method.input_type()));
    const Json answer = Schema(*method.output_type());
    const Json csv = Content("text/csv", {{"type", "string"}});
    Json operation = {
        {"operationId", absl::StrCat(NameOf(transfer), method.service()->name(), method.name())},
        {"tags", Json::array({method.service()->name()})},
        {"description", absl::StrCat(protocol_.CommentOn(method.full_name()), " Needs the role ",
                                     EnumWord(RoleFor(method)), ".")},
        {"requestBody", {{"content", request}}},
        {"responses",
         {{"200",
           {{"description", "The answer."},
            {"content",
             transfer == Transfer::kDownload
                 ? csv
                 : Content("application/json", method.server_streaming() ? ArrayOf(answer) : answer)}}},
          {"default",
           {{"description", "A failure."}, {"content", Content("application/json", Reference("Error"))}}}}}};
    if (ProcessOf(*method.service()).empty()) {
      operation["parameters"].push_back({{"name", "process"},
                                         {"in", "path"},
                                         {"required", true},
                                         {"description", "A process that has this service."},
                                         {"schema", {{"type", "string"}, {"enum", processes_}}}});
    }
    if (transfer == Transfer::kUpload) {
      operation["requestBody"]["content"] =
          Content("application/octet-stream", {{"type", "string"}, {"format", "binary"}});
      operation["parameters"].push_back({{"name", "request"},
                                         {"in", "query"},
                                         {"description", "The request without its table."},
                                         {"content", request}});
      for (const char* name : {"name", "encoding", "delimiter", "sheet"}) {
        operation["parameters"].push_back(Reference(name, "parameters"));
      }
      if (CarriesTable(*method.output_type())) {
        operation["parameters"].push_back(Reference("format", "parameters"));
        operation["responses"]["200"]["content"].update(csv);
      }
    }
    return operation;
  }

  // Both add the type to the document if it is new, and refer to it.
  Json Schema(const pb::Descriptor& type) {
    Json& schema = document_["components"]["schemas"][type.full_name()];
    if (schema.is_null()) {
      schema = {{"type", "object"}, {"description", protocol_.CommentOn(type.full_name())}};
      for (int f = 0; f < type.field_count(); ++f) {
        schema["properties"][type.field(f)->json_name()] = Property(*type.field(f));
      }
    }
    return Reference(type.full_name());
  }

  Json Schema(const pb::EnumDescriptor& type) {
    Json schema = {{"type", "string"}};
    std::string description = protocol_.CommentOn(type.full_name());
    for (int v = 0; v < type.value_count(); ++v) {
      schema["enum"].push_back(type.value(v)->name());
      absl::StrAppend(&description, "\n- ", type.value(v)->name(), ": ",
                      protocol_.CommentOn(type.value(v)->full_name()));
    }
    schema["description"] = description;
    document_["components"]["schemas"][type.full_name()] = std::move(schema);
    return Reference(type.full_name());
  }

  Json Property(const pb::FieldDescriptor& field) {
    Json schema = field.is_map() ? Json{{"type", "object"},
                                        {"additionalProperties", Value(*field.message_type()->map_value())}}
                  : field.is_repeated() ? ArrayOf(Value(field))
                                        : Value(field);
    schema["description"] = protocol_.CommentOn(field.full_name());
    return schema;
  }

  Json Value(const pb::FieldDescriptor& field) {
    using Field = pb::FieldDescriptor;
    switch (field.cpp_type()) {
      case Field::CPPTYPE_MESSAGE:
        return Schema(*field.message_type());
      case Field::CPPTYPE_ENUM:
        return Schema(*field.enum_type());
      case Field::CPPTYPE_BOOL:
        return {{"type", "boolean"}};
      case Field::CPPTYPE_INT32:
      case Field::CPPTYPE_UINT32:
        return {{"type", "integer"}, {"format", field.cpp_type_name()}};
      case Field::CPPTYPE_INT64:
      case Field::CPPTYPE_UINT64:
        return {{"type", "string"}, {"format", field.cpp_type_name()}};
      case Field::CPPTYPE_FLOAT:
      case Field::CPPTYPE_DOUBLE:
        return {{"type", Json::array({"number", "string"})}, {"pattern", "^(NaN|-?Infinity)$"}};
      default:
        if (field.type() == Field::TYPE_BYTES) return {{"type", "string"}, {"contentEncoding", "base64"}};
        return {{"type", "string"}};
    }
  }

  const Protocol& protocol_;
  const std::vector<std::string>& processes_;
  Json document_ = Json::parse(kFrame);
};

}  // namespace

std::string OpenApiDocument(const Protocol& protocol, const std::vector<std::string>& processes) {
  return Writer(protocol, processes).Write();
}

}  // namespace tundish::gateway
