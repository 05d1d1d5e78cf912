#include "tests/services/diagnosis/failure/engine_scores.h"

#include "common/base/status.h"
#include "common/table/numbers.h"
#include "common/table_readers/read_table.h"
#include "services/diagnosis/failure/predictions.h"
#include "services/diagnosis/failure/training.h"
#include "tests/support/paths.h"

namespace tundish::test {
namespace {

namespace failure = diagnosis::failure;
using datasets::Frame;

const std::vector<double>& Numbers(const Frame& frame, std::string_view name) {
  return frame.columns()[*frame.Find(name)].numbers;
}

absl::StatusOr<std::shared_ptr<failure::FailureModel>> ModelOf(const Frame& engines) {
  common::v1::Table rows = engines.ToProto(0, engines.rows());
  common::v1::Column& failed = *rows.add_columns();
  failed.set_name("failed");
  for (const double left : Numbers(engines, "rul")) failed.add_numbers(left == 0);
  const Frame frame = Frame::FromProto(rows);
  diagnosis::v1::FailureSettings settings;
  settings.set_unit("unit");
  settings.set_time("cycle");
  ASSIGN_OR_RETURN(const failure::Prepared prepared, failure::Prepare(frame, settings));
  RETURN_IF_ERROR(prepared.objection);
  ASSIGN_OR_RETURN(const failure::Trained trained, failure::Train(prepared, [](double) {}));
  return failure::FailureModel::Load(trained.model.SerializeAsString());
}

}  // namespace

absl::StatusOr<EngineScores> ScoreEngines(std::span<const int> folds, bool cut_short) {
  ASSIGN_OR_RETURN(const Table table,
                   table_readers::ReadTableFile(DataPath("diagnosis/cmapss_fd001.csv.gz")));
  ASSIGN_OR_RETURN(const Frame all, Frame::Read(table, datasets::AlwaysInPercent));
  const auto &fold_of = Numbers(all, "fold"), &units = Numbers(all, "unit"), &cycles = Numbers(all, "cycle"),
             &left = Numbers(all, "rul");
  diagnosis::v1::Windows windows;
  windows.mutable_lengths()->Assign(kEngineWindows.begin(), kEngineWindows.end());
  EngineScores scores;
  for (const int fold : folds) {
    std::vector<int> train, test;
    for (int row = 0; row < all.rows(); ++row) {
      const int unit = units[row];
      if (fold_of[row] == fold) {
        test.push_back(row);
      } else if (!cut_short || unit % 2 == 0 || cycles[row] < 40 + unit * 37 % 160) {
        train.push_back(row);
      }
    }
    ASSIGN_OR_RETURN(const auto model, ModelOf(all.Select(train)));
    ASSIGN_OR_RETURN(const Table answers,
                     failure::PredictHistories({}, *model, all.Select(test), windows, false));
    ASSIGN_OR_RETURN(const NumberColumn probabilities, ParseNumbers(answers, 4, 0));
    for (int i = 0; i < test.size(); ++i, ++scores.rows) {
      const auto own = std::span(probabilities.values).subspan(3 * i, 3);
      scores.inversions += !std::ranges::is_sorted(own);
      for (int w = 0; w < 3; ++w)
        scores.briers[w] += std::pow(own[w] - (left[test[i]] <= kEngineWindows[w]), 2);
    }
  }
  for (double& brier : scores.briers) brier /= scores.rows;
  return scores;
}

}  // namespace tundish::test
