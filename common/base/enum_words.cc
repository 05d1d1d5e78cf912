#include "common/base/enum_words.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include "common/base/status.h"
#include "common/base/text.h"

namespace tundish {

std::string EnumWord(const google::protobuf::EnumDescriptor& type, int number) {
  const auto* value = type.FindValueByNumber(number);
  if (value == nullptr) return absl::StrCat(number);
  const std::string_view prefix = absl::StripSuffix(type.value(0)->name(), "UNSPECIFIED");
  return absl::StrReplaceAll(absl::AsciiStrToLower(absl::StripPrefix(value->name(), prefix)), {{"_", "-"}});
}

absl::StatusOr<int> ParseEnumWord(const google::protobuf::EnumDescriptor& type, std::string_view kind,
                                  std::string_view word) {
  std::vector<std::string> choices;
  for (int i = 1; i < type.value_count(); ++i) {
    choices.push_back(EnumWord(type, type.value(i)->number()));
    if (Folded(choices.back()) == Folded(word)) return type.value(i)->number();
  }
  return InvalidArgument(Quoted(word), " is not a ", kind, "; there are: ", ListChoices(choices));
}

}  // namespace tundish
