// audit and health.
#include "common/base/services.h"
#include "common/base/time.h"
#include "tools/cli/operations/commands.h"
#include "tundish/common/v1/audit.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = common::v1;

struct Audit {
  v1::ListWritesRequest request;
  std::string since = "24h";
};

absl::Status RunAudit(Context& context, Audit& given) {
  absl::Time start;
  if (absl::Duration span; absl::ParseDuration(given.since, &span)) {
    start = std::max(absl::Now() - span, absl::UnixEpoch());
  } else if (!absl::ParseTime("%Y-%m-%d", given.since, &start, nullptr) &&
             !absl::ParseTime(absl::RFC3339_sec, given.since, &start, nullptr)) {
    return InvalidArgument(
        "--since takes a span such as 12h, a date such as 2030-01-31, or a time such as "
        "2030-01-31T06:00:00Z");
  }
  *given.request.mutable_start_time() = TimestampFromMs(absl::ToUnixMillis(start));
  std::vector<std::pair<v1::Write, std::string_view>> writes;
  // The miner has tokens of its own, and is asked where it runs.
  for (const std::string_view process :
       context.Started(std::span(kProcesses).subspan(1, kProcesses.size() - 2))) {
    v1::ListWritesResponse response;
    RETURN_IF_ERROR(context.CallAllPages(process, given.request, response));
    for (v1::Write& write : *response.mutable_writes()) writes.emplace_back(std::move(write), process);
  }
  std::ranges::stable_sort(writes, {}, [](const auto& one) {
    return std::pair(one.first.time().seconds(), one.first.time().nanos());
  });
  Sheet sheet({"time", "caller", "service", "method", "request_id"});
  for (const auto& [write, process] : writes)
    sheet.Add({TimeText(write.time()), write.caller(), process, write.method(), write.request_id()});
  return context.Print(sheet);
}

absl::Status RunHealth(Context& context, std::string& service) {
  std::ranges::replace(service, '-', '_');
  if (std::ranges::count(kProcesses, service) == 0 || service == "gateway")
    return NoSuch("service", service, {kProcesses.begin() + 1, kProcesses.end()});
  ASSIGN_OR_RETURN(const client::Client client, context.Connect(service));
  return client.CheckHealth(absl::Seconds(5));
}

}  // namespace

void AddWatchCommands(CLI::App& app, Context& context) {
  const auto audit = context.AddCommand(app, "audit", "Who wrote what, and when", RunAudit);
  audit.app.add_option("--since", audit.values.since, "A span, a date or a time, in UTC")
      ->capture_default_str();
  audit.app.add_option("--caller", *audit.values.request.mutable_caller(),
                       "Only the writes of tokens with this name");
  const auto health =
      context.AddCommand(app, "health", "Fail unless one service passes its gRPC health check", RunHealth);
  health.app.add_option("SERVICE", health.values, "Such as graph")->required();
}

}  // namespace tundish::cli
