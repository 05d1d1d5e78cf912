#include "services/graph/json.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish::graph {
namespace {

namespace pb = google::protobuf;

constexpr size_t kMaxJsonBytes = 4 << 20;

absl::Status SpellOut(const pb::Descriptor& type, pb::Struct& object);

absl::Status SpellOut(const pb::FieldDescriptor& field, pb::Value& value) {
  if (value.has_list_value()) {
    for (pb::Value& item : *value.mutable_list_value()->mutable_values())
      RETURN_IF_ERROR(SpellOut(field, item));
  } else if (field.is_map() && value.has_struct_value()) {
    for (auto& [key, item] : *value.mutable_struct_value()->mutable_fields())
      RETURN_IF_ERROR(SpellOut(*field.message_type()->map_value(), item));
  } else if (field.message_type() != nullptr && value.has_struct_value()) {
    return SpellOut(*field.message_type(), *value.mutable_struct_value());
  } else if (field.enum_type() != nullptr && value.has_string_value() &&
             field.enum_type()->FindValueByName(value.string_value()) == nullptr) {
    ASSIGN_OR_RETURN(const int number, ParseEnumWord(*field.enum_type(), field.name(), value.string_value()));
    value.set_number_value(number);
  }
  return absl::OkStatus();
}

absl::Status SpellOut(const pb::Descriptor& type, pb::Struct& object) {
  for (auto& [name, value] : *object.mutable_fields()) {
    const pb::FieldDescriptor* field = type.FindFieldByName(name);
    if (field == nullptr) field = type.FindFieldByCamelcaseName(name);
    if (field == nullptr) {
      std::vector<std::string> names(type.field_count());
      for (int i = 0; i < type.field_count(); ++i) names[i] = type.field(i)->name();
      return InvalidArgument(NoSuch("field", name, names).message());
    }
    RETURN_IF_ERROR(SpellOut(*field, value));
  }
  return absl::OkStatus();
}

absl::Status Explained(const absl::Status& status) {
  return status.ok() ? status : InvalidArgument("the JSON cannot be read: ", JsonProblem(status));
}

// The place of the last character of the string that starts at `open`.
size_t EndOfString(std::string_view json, size_t open) {
  size_t at = open + 1;
  while (at < json.size() && json[at] != json[open]) at += json[at] == '\\' ? 2 : 1;
  return std::min(at, json.size() - 1);
}

}  // namespace

std::string WithoutComments(std::string_view json) {
  std::string plain(json);
  for (size_t at = 0; at < json.size(); ++at) {
    const std::string_view rest = json.substr(at);
    size_t blank = rest.starts_with("\uFEFF") ? 3 : rest.starts_with("\u00A0") ? 2 : 0;
    if (rest.starts_with("//") || rest.starts_with('#') || rest.starts_with("```"))
      blank = std::min(rest.find_first_of("\r\n"), rest.size());
    if (rest.starts_with("/*")) blank = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    std::replace_if(&plain[at], &plain[at + blank], [](char c) { return c != '\n'; }, ' ');
    if (blank > 0) at += blank - 1;
    if (rest[0] == '"' || rest[0] == '\'') at = EndOfString(json, at);
  }
  return plain;
}

std::vector<std::string_view> SplitObjects(std::string_view json) {
  std::vector<std::string_view> objects;
  while (true) {
    json.remove_prefix(std::min(json.find_first_not_of(" \t\r\n[],"), json.size()));
    if (json.empty()) return objects;
    size_t end = json[0] == '{' ? 1 : json.size();
    for (int depth = 1; depth > 0 && end < json.size(); ++end) {
      if (json[end] == '"' || json[end] == '\'') end = EndOfString(json, end);
      depth += json[end] == '{' ? 1 : json[end] == '}' ? -1 : 0;
    }
    objects.push_back(json.substr(0, end));
    json.remove_prefix(end);
  }
}

std::string JsonProblem(const absl::Status& status) {
  std::string problem(status.message());
  absl::RemoveExtraAsciiWhitespace(&problem);
  const size_t field = problem.find("@ "), place = problem.find("near ");
  if (place != std::string::npos)
    problem.erase(0, field < place && !absl::StrContains(problem, "<struct>") ? field + 2 : place);
  // It may quote half a character.
  return Printable(Abbreviated(problem, 400));
}

absl::Status ParseWrittenJson(std::string_view json, pb::Message& message) {
  if (json.size() > kMaxJsonBytes) return InvalidArgument("the JSON is past the limit of 4 MiB");
  pb::Struct object;
  RETURN_IF_ERROR(Explained(pb::util::JsonStringToMessage(WithoutComments(json), &object)));
  RETURN_IF_ERROR(SpellOut(*message.GetDescriptor(), object));
  std::string spelled_out;
  RETURN_IF_ERROR(Explained(pb::util::MessageToJsonString(object, &spelled_out)));
  return Explained(pb::util::JsonStringToMessage(spelled_out, &message));
}

}  // namespace tundish::graph
