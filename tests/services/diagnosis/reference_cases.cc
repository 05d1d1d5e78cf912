#include "tests/services/diagnosis/reference_cases.h"

#include "common/base/status.h"
#include "common/table_readers/read_table.h"
#include "services/diagnosis/diagnosis_model.h"
#include "services/diagnosis/training.h"
#include "tests/support/paths.h"

namespace tundish::test {

const std::vector<ReferenceCases>& AllReferenceCases() {
  static const std::vector<ReferenceCases> sets = {
      {"soybean", "diagnosis/soybean.csv.gz", "fault", {}, 1, {95.2, 93.0, 86.5}, {0.12, 0.19, 0.39}},
      {"gases", "diagnosis/transformer_dga.csv.gz", "fault", {}, 1, {74.4, 63.8, 54.5}, {0.72, 0.99, 1.21}},
      {"plates", "diagnosis/steel_plates.csv.gz", "fault", {}, 1, {73.5, 70.2, 65.1}, {0.69, 0.77, 0.90}},
      {"valve",
       "diagnosis/hydraulic.csv.gz",
       "valve",
       {"cooler", "pump_leak", "accumulator", "unstable"},
       4,
       {99.8, 98.5, 93.3},
       {0.01, 0.04, 0.19}}};
  return sets;
}

absl::StatusOr<datasets::Frame> ReadReferenceCases(const ReferenceCases& set) {
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTableFile(DataPath(set.file)));
  return datasets::Frame::Read(table, datasets::AlwaysInPercent);
}

absl::Status ScoreFold(const ReferenceCases& set, const datasets::Frame& frame, int fold,
                       HiddenTallies& tallies) {
  const std::vector<double>& folds = frame.columns()[*frame.Require("fold")].numbers;
  const learning::Split split = learning::HoldOut(std::vector<int>(folds.begin(), folds.end()), fold);
  diagnosis::v1::DiagnosisSettings settings;
  settings.add_causes(set.cause);
  settings.mutable_ignore()->Assign(set.ignore.begin(), set.ignore.end());
  ASSIGN_OR_RETURN(const auto material, diagnosis::Material::Read(frame.Select(split.train),
                                                                  split.train.size(), nullptr, settings));
  ASSIGN_OR_RETURN(const diagnosis::Trained trained,
                   Train(material, set.file, [](double, std::string_view) {}));
  ASSIGN_OR_RETURN(const auto model, diagnosis::DiagnosisModel::Load(trained.model.SerializeAsString()));

  const auto& causes = model->catalogue.causes();
  std::mt19937 random(fold);
  std::vector<std::string> notes;
  for (const int row : split.held_out) {
    std::vector<float> whole(model->catalogue.signs_size(), NAN);
    for (int sign = 0; sign < whole.size(); ++sign) {
      const datasets::Series& column = frame.columns()[*frame.Require(model->catalogue.signs(sign).name())];
      RETURN_IF_ERROR(model->reader.Read({&column, {sign}}, row, whole, notes));
    }
    const std::string truth = frame.columns()[*frame.Require(set.cause)].Word(row);
    for (size_t draw = 0; draw < 2 * tallies.size(); ++draw) {
      diagnosis::Observation seen{whole};
      for (size_t sign = 0; sign < whole.size(); sign += set.sensor_columns) {
        if (std::bernoulli_distribution(diagnosis::kHiddenShares[draw / 2])(random))
          std::fill_n(&seen.signs[sign], set.sensor_columns, NAN);
      }
      ASSIGN_OR_RETURN(const diagnosis::Belief belief, model->reasoner->Infer(seen));
      // A cause that training never saw has the last place, and no chance.
      tallies[draw / 2].Add(belief.ByCause(causes.size() + 1),
                            std::ranges::find(causes, truth, &diagnosis::v1::Cause::name) - causes.begin());
    }
  }
  return absl::OkStatus();
}

}  // namespace tundish::test
