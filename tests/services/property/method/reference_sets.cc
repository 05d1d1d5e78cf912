#include "tests/services/property/method/reference_sets.h"

#include "common/base/status.h"
#include "common/table_readers/read_table.h"
#include "services/property/coil_encoder.h"
#include "tests/support/paths.h"

namespace tundish::test {
namespace {

constexpr std::string_view kYield = "yield_mpa";

absl::StatusOr<property::Prepared> PrepareYield(const datasets::Frame& frame) {
  property::v1::TrainingSettings settings;
  settings.add_targets(kYield);
  ASSIGN_OR_RETURN(property::Prepared prepared, property::Prepare(frame, settings));
  RETURN_IF_ERROR(prepared.objection);
  return prepared;
}

}  // namespace

absl::StatusOr<HeldOutSet> HoldOutFold(std::string_view name, int fold) {
  ASSIGN_OR_RETURN(const Table table,
                   table_readers::ReadTableFile(DataPath(absl::StrCat("property/", name, ".csv.gz"))));
  ASSIGN_OR_RETURN(const datasets::Frame frame, property::ReadFrame(table));
  ASSIGN_OR_RETURN(const int folds, frame.Require("fold"));
  ASSIGN_OR_RETURN(const int yields, frame.Require(kYield));
  std::vector<int> seen, held_out;
  std::vector<float> measured;
  for (int row = 0; row < frame.rows(); ++row) {
    if (frame.columns()[folds].numbers[row] != fold) {
      seen.push_back(row);
    } else if (const double yield = frame.columns()[yields].numbers[row]; yield > 0) {
      held_out.push_back(row);
      measured.push_back(yield);
    }
  }
  ASSIGN_OR_RETURN(property::Prepared prepared, PrepareYield(frame.Select(seen)));
  ASSIGN_OR_RETURN(property::Matrix x, property::CoilEncoder(prepared.card).EncodeRows(frame, held_out));
  return HeldOutSet{std::move(prepared.set), std::move(x),
                    Eigen::VectorXf::Map(measured.data(), measured.size())};
}

absl::StatusOr<property::Prepared> PrepareYield(const Table& table) {
  ASSIGN_OR_RETURN(const datasets::Frame frame, property::ReadFrame(table));
  return PrepareYield(frame);
}

}  // namespace tundish::test
