#include "services/graph/json.h"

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
  return status.ok() ? status
                     : InvalidArgument("the JSON cannot be read: ", Abbreviated(status.message(), 500));
}

}  // namespace

absl::Status ParseWrittenJson(std::string_view json, pb::Message& message) {
  if (json.size() > kMaxJsonBytes) return InvalidArgument("the JSON is past the limit of 4 MiB");
  pb::Struct object;
  RETURN_IF_ERROR(Explained(pb::util::JsonStringToMessage(Trimmed(json), &object)));
  RETURN_IF_ERROR(SpellOut(*message.GetDescriptor(), object));
  std::string spelled_out;
  RETURN_IF_ERROR(Explained(pb::util::MessageToJsonString(object, &spelled_out)));
  return Explained(pb::util::JsonStringToMessage(spelled_out, &message));
}

}  // namespace tundish::graph
