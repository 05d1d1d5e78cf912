#pragma once

#include <arrow/result.h>

#include "common/base/status.h"

namespace tundish::table_readers {

inline absl::Status FromArrow(const arrow::Status& status) {
  return status.ok() ? absl::OkStatus()
                     : InvalidArgument("it is damaged or cut short: ", Quoted(status.message()));
}

template <typename T>
absl::StatusOr<T> FromArrow(arrow::Result<T> result) {
  RETURN_IF_ERROR(FromArrow(result.status()));
  return std::move(result).ValueUnsafe();
}

}  // namespace tundish::table_readers
