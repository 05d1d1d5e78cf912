#include "common/base/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "common/base/text.h"

namespace tundish {
namespace {

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  return kLevels[static_cast<int>(level)];
}

}  // namespace

void StartLogging(const std::string& process, const std::string& level) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt(process));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %n[%P] %v", spdlog::pattern_time_type::utc);
  spdlog::set_level(spdlog::level::from_str(level));
}

bool Logs(LogLevel level) { return spdlog::should_log(ToSpdlog(level)); }

void WriteLog(LogLevel level, std::string_view message) {
  const std::string line = Printable(message);
  spdlog::default_logger_raw()->log(ToSpdlog(level), spdlog::string_view_t(line));
}

}  // namespace tundish
