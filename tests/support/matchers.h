#pragma once

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "common/base/status.h"

namespace tundish::test {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// A Status or StatusOr with this code, whose message holds `words`.
MATCHER_P2(FailsWith, code, words, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << status;
  return status.code() == code && status.message().find(words) != std::string_view::npos;
}

// A message from its text form.
template <typename Message>
Message Proto(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

// For helpers that return a value. A failure ends the test.
template <typename T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

}  // namespace tundish::test

#define EXPECT_OK(...) EXPECT_EQ(::tundish::test::StatusOf(__VA_ARGS__), absl::OkStatus())
#define ASSERT_OK(...) ASSERT_EQ(::tundish::test::StatusOf(__VA_ARGS__), absl::OkStatus())
