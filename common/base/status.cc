#include "common/base/status.h"

#include <absl/strings/escaping.h>

#include "common/base/text.h"

namespace tundish {

absl::Status WithContext(const absl::Status& status, std::string_view where) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(where, ": ", status.message())};
}

std::string Quoted(std::string_view text) {
  return absl::StrCat("\"", Printable(absl::Utf8SafeCEscape(Abbreviated(text, 100))), "\"");
}

std::string ListChoices(const std::vector<std::string>& choices) {
  constexpr size_t kMaxBytes = 700;
  std::string list;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (list.size() > kMaxBytes) return absl::StrCat(list, " and ", choices.size() - i, " more");
    absl::StrAppend(&list, i == 0 ? "" : ", ", Quoted(choices[i]));
  }
  return list;
}

absl::Status NoSuch(std::string_view kind, std::string_view name, const std::vector<std::string>& choices) {
  return absl::NotFoundError(
      absl::StrCat("no ", kind, " ", Quoted(name),
                   choices.empty() ? "; there are none yet" : "; there are: ", ListChoices(choices)));
}

absl::StatusOr<int> BoundedCount(std::string_view field, int value, int fallback, int most) {
  if (value < 0 || value > most) return InvalidArgument(field, " is ", value, "; it can be from 1 to ", most);
  return value == 0 ? fallback : value;
}

}  // namespace tundish
