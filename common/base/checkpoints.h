#pragma once

#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>

#include <functional>
#include <string>
#include <string_view>

namespace tundish {

// Where long work leaves what it has done, by name, for an attempt that follows a crash. By default nothing
// is kept.
struct Checkpoints {
  // The same, with names of its own.
  Checkpoints Under(const std::string& prefix) const {
    return {[prefix, load = load](std::string_view name) { return load(absl::StrCat(prefix, "/", name)); },
            [prefix, save = save](std::string_view name, std::string_view bytes) {
              return save(absl::StrCat(prefix, "/", name), bytes);
            }};
  }

  // "" if there is none.
  std::function<absl::StatusOr<std::string>(std::string_view name)> load = [](std::string_view) {
    return "";
  };
  std::function<absl::Status(std::string_view name, std::string_view bytes)> save =
      [](std::string_view, std::string_view) { return absl::OkStatus(); };
};

}  // namespace tundish
