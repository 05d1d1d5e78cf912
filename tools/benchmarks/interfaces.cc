// What the gateway and the command line add to a call.
#include "common/base/services.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tundish/link_prediction/v1/link_prediction.pb.h"

namespace tundish::bench {
namespace {

constexpr int kCalls = 500;

// One curl keeps its connection for all calls, and times each.
absl::StatusOr<double> HttpSeconds(const test::Stack& stack) {
  ASSIGN_OR_RETURN(const std::string token, ReadFile(stack.data() / "admin.token"));
  std::vector<std::string> curl = {"curl",
                                   "-sS",
                                   "--fail",
                                   "--noproxy",
                                   "*",
                                   "-w",
                                   "%{stderr}%{time_total}\n",
                                   "-H",
                                   "content-type: application/json",
                                   "-H",
                                   absl::StrCat("authorization: Bearer ", Trimmed(token)),
                                   "-d",
                                   R"({"graph": "g", "defect": "centre segregation"})"};
  curl.insert(
      curl.end(), kCalls,
      absl::StrCat(Loopback(stack.port()), "/api/link_prediction/LinkPredictionService/FindRootCauses"));
  ASSIGN_OR_RETURN(const test::Ran ran, test::RunProgram(curl));
  std::vector<double> seconds;
  for (const std::string_view line : absl::StrSplit(ran.errors, '\n', absl::SkipEmpty())) {
    if (!absl::SimpleAtod(line, &seconds.emplace_back())) return absl::InternalError(line);
  }
  return Median(seconds);
}

absl::Status Interfaces() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start());
  RETURN_IF_ERROR(stack->Run({"graph", "import", "g", test::SourcePath("deploy/demo/casting.csv")}).status());
  ASSIGN_OR_RETURN(const client::Client service, stack->Connect("link_prediction"));
  link_prediction::v1::FindRootCausesRequest request;
  request.set_graph("g");
  request.set_defect("centre segregation");
  link_prediction::v1::FindRootCausesResponse response;
  ASSIGN_OR_RETURN(const double grpc, MedianSeconds(kCalls, [&] { return service.Call(request, response); }));
  ASSIGN_OR_RETURN(const double http, HttpSeconds(*stack));
  ASSIGN_OR_RETURN(const double command,
                   MedianSeconds(20, [&] { return stack->Run({"causes", "g", request.defect()}).status(); }));
  for (const auto& [way, seconds] :
       {std::pair("gRPC", grpc), {"the gateway", http}, {"the command line", command}}) {
    Report({.what = absl::StrCat("centre segregation's causes through ", way),
            .unit = "ms",
            .tundish = 1e3 * seconds});
  }
  return absl::OkStatus();
}

const bool registered = Register("interfaces", Interfaces);

}  // namespace
}  // namespace tundish::bench
