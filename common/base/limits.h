// The limits that docs/api.md states.
#pragma once

#include <cstdint>

namespace tundish {

inline constexpr int kMaxMessageBytes = 64 << 20;
inline constexpr int64_t kMaxFileBytes = int64_t{2} << 30;
inline constexpr int kMaxColumns = 2'000;
inline constexpr int kMaxRows = 20'000'000;
inline constexpr int64_t kMaxCells = 500'000'000;
inline constexpr int kMaxTriples = 20'000'000;
inline constexpr int kMaxRelations = 10'000;
inline constexpr int kMaxDescriptionBytes = 64 << 10;
inline constexpr int kMaxNameBytes = 1'024;
inline constexpr int kMaxAnswers = 1'000;
inline constexpr int kMaxHops = 8;

}  // namespace tundish
