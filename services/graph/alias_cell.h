// Aliases share one cell, separated by | or ;. A backslash before one of these, or before itself, makes it
// text.
#pragma once

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <string>
#include <string_view>
#include <vector>

#include "common/base/text.h"

namespace tundish::graph {

template <typename Aliases>
std::string JoinAliases(const Aliases& aliases, std::string_view separator = "|") {
  return absl::StrJoin(aliases, separator, [](std::string* cell, const std::string& alias) {
    *cell += absl::StrReplaceAll(alias, {{"\\", "\\\\"}, {"|", "\\|"}, {";", "\\;"}});
  });
}

inline std::vector<std::string> SplitAliases(std::string_view cell) {
  std::vector<std::string> aliases;
  std::string alias;
  for (size_t i = 0; i <= cell.size(); ++i) {
    if (i < cell.size() && cell[i] != '|' && cell[i] != ';') {
      if (cell[i] == '\\' && i + 1 < cell.size() && absl::StrContains("\\|;", cell[i + 1])) ++i;
      alias += cell[i];
      continue;
    }
    if (!Trimmed(alias).empty()) aliases.emplace_back(Trimmed(alias));
    alias.clear();
  }
  return aliases;
}

}  // namespace tundish::graph
