#include "services/property/metallurgy_answers.h"

#include "common/base/status.h"
#include "services/property/column_names.h"
#include "services/property/metallurgy.h"

namespace tundish::property {
namespace {

using Columns = std::vector<std::pair<const datasets::Series*, Recognised>>;

absl::Status Answer(const Columns& columns, int row, double temperature_c, v1::Metallurgy& answer) {
  Steel steel{.c = NAN, .mn = NAN};
  for (const auto& [series, named] : columns) {
    if (series->IsWord(row))
      return InvalidArgument("column ", Quoted(series->name), ": ", Quoted(series->texts[row]),
                             " is not a number");
    const double value = series->numbers[row] * named.to_mass_pct;
    if (std::isnan(value)) continue;
    double* const element = steel.Element(named.meaning);
    if (element != nullptr && (value < 0 || value > 50))
      return InvalidArgument("column ", Quoted(series->name), ": ", value, " is not a content in mass %");
    *(element == nullptr ? &temperature_c : element) = value;
  }
  if (std::isnan(steel.c) || std::isnan(steel.mn)) return InvalidArgument("it needs C and Mn");
  if (!(temperature_c >= 200 && temperature_c <= 1200))
    return InvalidArgument("the temperature ", temperature_c, " is not from 200 to 1,200 °C");
  const Ferrite ferrite = FerriteAt(steel, temperature_c);
  answer.set_a1_c(Ae1(steel));
  answer.set_a3_c(Ae3(steel));
  answer.set_paraequilibrium_a3_c(ParaequilibriumA3(steel));
  answer.set_temperature_c(temperature_c);
  answer.set_driving_force_j_per_mol(ferrite.driving_force_j_per_mol);
  answer.set_ferrite_fraction(ferrite.fraction);
  answer.set_ceq(CarbonEquivalent(steel));
  answer.set_pcm(Pcm(steel));
  for (std::string& warning : RangeWarnings(steel, temperature_c)) answer.add_flags(std::move(warning));
  return absl::OkStatus();
}

}  // namespace

absl::Status AnswerMetallurgy(const datasets::Frame& steels, double temperature_c,
                              v1::ComputeMetallurgyResponse& response) {
  Columns columns;
  for (const datasets::Series& series : steels.columns()) {
    const Recognised named = Recognise(series.name);
    if (Steel().Element(named.meaning) == nullptr && named.meaning != kCoilingTemperature) continue;
    RETURN_IF_ERROR(series.ambiguity);
    columns.emplace_back(&series, named);
  }
  for (const char* symbol : {"C", "Mn"}) {
    if (std::ranges::any_of(columns, [&](const auto& column) { return column.second.meaning == symbol; }))
      continue;
    return InvalidArgument("no column holds ", symbol, "; there are: ", ListChoices(steels.names()));
  }
  for (int row = 0; row < steels.rows(); ++row) {
    v1::Metallurgy& answer = *response.add_steels();
    answer.set_row(row + 1);
    const absl::Status status = Answer(columns, row, temperature_c, answer);
    if (!status.ok()) answer.set_error(absl::StrCat(steels.Where(row), ", ", status.message()));
  }
  return absl::OkStatus();
}

}  // namespace tundish::property
