// Failures as values: early returns, and the wording that all errors share.
#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#define TUNDISH_JOIN_TOKENS(a, b) a##b
#define TUNDISH_UNIQUE(a, b) TUNDISH_JOIN_TOKENS(a, b)

#define RETURN_IF_ERROR(...)                                                    \
  do {                                                                          \
    if (absl::Status failure_ = (__VA_ARGS__); !failure_.ok()) return failure_; \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define TUNDISH_ASSIGN_OR_RETURN(result, target, ...)  \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define ASSIGN_OR_RETURN(target, ...) \
  TUNDISH_ASSIGN_OR_RETURN(TUNDISH_UNIQUE(result_, __LINE__), target, __VA_ARGS__)

namespace tundish {

template <typename... Parts>
absl::Status InvalidArgument(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

template <typename... Parts>
absl::Status FailedPrecondition(const Parts&... parts) {
  return absl::FailedPreconditionError(absl::StrCat(parts...));
}

// The same failure, with "`where`: " in front of its message.
absl::Status WithContext(const absl::Status& status, std::string_view where);

// A user's text for a message: in quotes, on one line, and cut short if it is long.
std::string Quoted(std::string_view text);

// The first few of `choices`, quoted, and how many more there are.
std::string ListChoices(const std::vector<std::string>& choices);

// NOT_FOUND: no model "ys"; there are: "rebar", "strip"
absl::Status NoSuch(std::string_view kind, std::string_view name, const std::vector<std::string>& choices);

// A count from a request: `fallback` for 0, an error naming `field` if it is negative or above `most`.
absl::StatusOr<int> BoundedCount(std::string_view field, int value, int fallback, int most);

}  // namespace tundish
