#pragma once

#include <arrow/result.h>

#include "common/table_readers/formats.h"

namespace tundish::table_readers {

inline absl::Status FromArrow(const arrow::Status& status) {
  return status.ok() ? absl::OkStatus() : Damaged(Quoted(status.message()));
}

template <typename T>
absl::StatusOr<T> FromArrow(arrow::Result<T> result) {
  RETURN_IF_ERROR(FromArrow(result.status()));
  return std::move(result).ValueUnsafe();
}

}  // namespace tundish::table_readers
