#include "services/route/names.h"

#include <absl/strings/ascii.h>

#include "common/base/text.h"

namespace tundish::route {

std::string NameKey(std::string_view name) {
  std::string marks;
  int place = 0;
  for (const char c : name) {
    if (absl::ascii_ispunct(c)) absl::StrAppend(&marks, place, std::string_view(&c, 1));
    place += absl::ascii_isalnum(c) ? 1 : 0;
  }
  // The line break keeps keys apart from spellings.
  return Squeezed(name).empty() ? absl::StrCat("\n", name) : absl::StrCat("\n", Squeezed(name), "\n", marks);
}

int Names::Find(std::string_view name) const {
  auto found = numbers_.find(name);
  if (found == numbers_.end()) found = numbers_.find(NameKey(name));
  return found == numbers_.end() ? kNone : found->second;
}

int Names::Add(std::string_view name) {
  if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
  const int number = numbers_.try_emplace(NameKey(name), all_.size()).first->second;
  if (number == all_.size()) all_.emplace_back(name);
  return numbers_[name] = number;
}

}  // namespace tundish::route
