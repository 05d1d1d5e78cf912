#include "tests/fuzz/targets.h"

#include <utf8_validity.h>

namespace tundish::fuzz {

Targets AllTargets() {
  Targets all = FileTargets();
  all.merge(TableTargets());
  all.merge(TextTargets());
  return all;
}

std::string FaultIn(const absl::Status& verdict) {
  if (verdict.ok()) return "";
  const bool blames_input = absl::IsInvalidArgument(verdict) || absl::IsNotFound(verdict) ||
                            absl::IsFailedPrecondition(verdict) || absl::IsPermissionDenied(verdict);
  if (!blames_input) return verdict.ToString();
  if (verdict.message().empty() || verdict.message().size() >= 4096 || !IsText(verdict.message()))
    return absl::StrCat("its message is empty, long or not UTF-8: ", verdict.message());
  return "";
}

bool IsText(std::string_view bytes) { return utf8_range::IsStructurallyValid(bytes); }

}  // namespace tundish::fuzz
