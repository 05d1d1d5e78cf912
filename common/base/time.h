// Times are stored as milliseconds since 1970 and sent as Timestamps.
#pragma once

#include <absl/time/clock.h>
#include <google/protobuf/timestamp.pb.h>

#include <cstdint>

namespace tundish {

inline int64_t NowMs() { return absl::ToUnixMillis(absl::Now()); }

inline google::protobuf::Timestamp TimestampFromMs(int64_t ms) {
  google::protobuf::Timestamp timestamp;
  timestamp.set_seconds(ms / 1000);
  timestamp.set_nanos(ms % 1000 * 1'000'000);
  return timestamp;
}

}  // namespace tundish
