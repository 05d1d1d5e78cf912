// Enum values as people write them: RELATION_ROLE_CAUSE_TO_EFFECT is "cause-to-effect".
#pragma once

#include <absl/status/statusor.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/generated_enum_reflection.h>

#include <string>
#include <string_view>

namespace tundish {

std::string EnumWord(const google::protobuf::EnumDescriptor& type, int number);
absl::StatusOr<int> ParseEnumWord(const google::protobuf::EnumDescriptor& type, std::string_view kind,
                                  std::string_view word);

template <typename Enum>
std::string EnumWord(Enum value) {
  return EnumWord(*google::protobuf::GetEnumDescriptor<Enum>(), value);
}

// Never gives the unspecified value. `kind` names the enum in the error, which lists the choices.
template <typename Enum>
absl::StatusOr<Enum> ParseEnumWord(std::string_view kind, std::string_view word) {
  const absl::StatusOr<int> number = ParseEnumWord(*google::protobuf::GetEnumDescriptor<Enum>(), kind, word);
  if (!number.ok()) return number.status();
  return static_cast<Enum>(*number);
}

}  // namespace tundish
