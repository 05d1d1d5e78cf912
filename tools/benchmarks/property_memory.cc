// A million rows, trained through the service.

#include "common/base/status.h"
#include "common/table/csv_writer.h"
#include "tests/support/stack.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/benchmarks/job_cost.h"
#include "tools/simulator/strip_mill.h"

namespace tundish::bench {
namespace {

constexpr int kCoils = 1'000'000;
constexpr double kKibInGib = 1 << 20;

absl::Status WriteCoils(const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(const Table table, simulator::SimulateStrip(kCoils, 1));
  return WritePrivateFile(file, ToCsv(table));
}

absl::Status MillionRows() {
  ASSIGN_OR_RETURN(const auto stack, test::Stack::Start({"--only", "property"}));
  const std::filesystem::path file = stack->folder() / "strip.csv";
  RETURN_IF_ERROR(WriteCoils(file));
  ASSIGN_OR_RETURN(const int service, stack->PidOf("property"));
  ASSIGN_OR_RETURN(
      const JobCost cost, CostOfJob(service, [&] {
        return stack->Run({"property", "train", "strip", file, "--target", "yield_mpa"}).status();
      }));
  Report({.what = "a million simulated coils, peak memory of the training job",
          .unit = "GiB",
          .tundish = cost.peak_gib,
          .bound = 2});
  Report({.what = "peak memory of the service, which stores the upload",
          .unit = "GiB",
          .tundish = test::StatusNumber(service, "VmHWM") / kKibInGib,
          .bound = 2});
  Report({.what = "from the file to a live model", .unit = "s", .tundish = cost.seconds});
  return absl::OkStatus();
}

const bool registered = Register("property-million", MillionRows);

}  // namespace
}  // namespace tundish::bench
