// One line an event, on standard error.
#pragma once

#include <absl/strings/str_cat.h>

#include <string>
#include <string_view>

namespace tundish {

enum class LogLevel { kDebug, kInfo, kWarning, kError };

// `level` is debug, info, warning or error.
void StartLogging(const std::string& process, const std::string& level);

bool Logs(LogLevel level);

// Control characters are escaped, so a user's text cannot forge a line.
void WriteLog(LogLevel level, std::string_view message);

template <typename... Parts>
void Log(LogLevel level, const Parts&... parts) {
  if (Logs(level)) WriteLog(level, absl::StrCat(parts...));
}

}  // namespace tundish
