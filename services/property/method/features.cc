#include "services/property/method/features.h"

#include "common/learning/statistics.h"
#include "services/property/metallurgy.h"

namespace tundish::property {
namespace {

using Features = saved::Features;

// Reads the steel and its temperature from a row without gaps.
class SteelReader {
 public:
  explicit SteelReader(const Features& features) : features_(features) {
    for (int column = 0; column < features.inputs_size(); ++column) {
      const Features::Input& input = features.inputs(column);
      if (double* member = steel_.Element(input.element()))
        places_.push_back({column, input.to_mass_pct(), member});
    }
  }
  SteelReader(const SteelReader&) = delete;

  const Steel& SteelOf(const float* row) {
    for (const auto& [column, to_mass_pct, member] : places_)
      *member = std::clamp(row[column] * to_mass_pct, 0.0, 100.0);
    return steel_;
  }

  double TemperatureOf(const float* row) const {
    return features_.has_coiling_temperature() ? row[features_.coiling_temperature()] : kDefaultCoilingC;
  }

 private:
  struct Place {
    int column;
    double to_mass_pct;
    double* member;
  };

  const Features& features_;
  Steel steel_;
  std::vector<Place> places_;
};

std::optional<int> Find(const TrainingSet& set, InputKind kind, std::string_view meaning) {
  const auto found = std::ranges::find_if(
      set.inputs, [&](const Input& input) { return input.kind == kind && input.meaning == meaning; });
  return found == set.inputs.end() ? std::nullopt : std::optional<int>(found - set.inputs.begin());
}

}  // namespace

Features FitFeatures(const TrainingSet& set) {
  Features features;
  for (int column = 0; column < set.inputs.size(); ++column) {
    const Input& input = set.inputs[column];
    const std::vector<float> sorted = learning::SortedColumn(set.x, column);
    Features::Input& stored = *features.add_inputs();
    stored.set_least(learning::Quantile(sorted, 0));
    stored.set_most(learning::Quantile(sorted, 1));
    stored.set_filler(input.kind == InputKind::kCategory ? kUnknownLevel : learning::Quantile(sorted, 0.5));
    if (Steel().Element(input.meaning) && Find(set, InputKind::kElement, input.meaning) == column) {
      stored.set_element(input.meaning);
      stored.set_to_mass_pct(input.to_mass_pct);
    }
  }
  if (const auto column = Find(set, InputKind::kProcess, "coiling temperature"))
    features.set_coiling_temperature(*column);
  if (!Find(set, InputKind::kElement, "C") || !Find(set, InputKind::kElement, "Mn")) return features;
  for (const Features::Variable variable : {Features::A1, Features::A3, Features::DF, Features::VF}) {
    if (!Find(set, InputKind::kMetallurgy, Features::Variable_Name(variable)))
      features.add_computed(variable);
  }
  return features;
}

Matrix ComputeFeatures(const Features& features, const Matrix& x) {
  Matrix result(x.rows(), x.cols() + features.computed_size());
  SteelReader reader(features);
  for (int row = 0; row < x.rows(); ++row) {
    float* const values = &result(row, 0);
    int column = 0;
    for (const Features::Input& input : features.inputs()) {
      const float value = x(row, column);
      values[column++] = std::isnan(value) ? input.filler() : std::clamp(value, input.least(), input.most());
    }
    if (features.computed().empty()) continue;
    const Steel& steel = reader.SteelOf(values);
    const Ferrite ferrite = FerriteAt(steel, reader.TemperatureOf(values));
    const std::array variables = {Ae1(steel), Ae3(steel), ferrite.driving_force_j_per_mol, ferrite.fraction};
    for (const int variable : features.computed())
      values[column++] = std::isfinite(variables[variable]) ? variables[variable] : 0;
  }
  return result;
}

std::vector<Input> DescribeFeatures(const Features& features, const TrainingSet& set) {
  std::vector<Input> described = set.inputs;
  for (const int variable : features.computed()) {
    const std::string& meaning = Features::Variable_Name(variable);
    const bool taken = std::ranges::count(set.inputs, meaning, &Input::name) > 0;
    described.push_back({taken ? meaning + " (computed)" : meaning, InputKind::kMetallurgy, meaning});
  }
  return described;
}

std::vector<std::string> MetallurgyNotes(const Features& features, const Matrix& x) {
  if (features.computed().empty()) return {};
  SteelReader reader(features);
  int outside = 0;
  for (int row = 0; row < x.rows(); ++row) {
    outside +=
        std::ranges::any_of(RangeWarnings(reader.SteelOf(&x(row, 0)), reader.TemperatureOf(&x(row, 0))),
                            [](const std::string& line) { return line.find("Pcm:") == std::string::npos; });
  }
  const std::string names = absl::StrJoin(features.computed(), ", ", [](std::string* out, int variable) {
    out->append(Features::Variable_Name(variable));
  });
  return {absl::StrCat(
      "Computed from the chemistry, at ",
      features.has_coiling_temperature() ? "the coiling temperature" : absl::StrCat(kDefaultCoilingC, " °C"),
      ": ", names, ". ", outside, " of ", x.rows(), " rows are outside the formulas' range.")};
}

bool IsSound(const Features& features) {
  return features.coiling_temperature() >= 0 && features.coiling_temperature() < features.inputs_size() &&
         std::ranges::all_of(features.computed(), Features::Variable_IsValid);
}

}  // namespace tundish::property
