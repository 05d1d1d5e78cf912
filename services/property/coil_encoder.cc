#include "services/property/coil_encoder.h"

#include <absl/strings/str_format.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/table/header.h"
#include "services/property/cleaning.h"
#include "services/property/column_names.h"
#include "services/property/column_roles.h"

namespace tundish::property {
namespace {

using datasets::Frame;
using datasets::Series;

InputKind KindOf(v1::ColumnRole role) {
  if (HoldsWords(role)) return InputKind::kCategory;
  if (role == v1::COLUMN_ROLE_ELEMENT) return InputKind::kElement;
  return role == v1::COLUMN_ROLE_METALLURGY ? InputKind::kMetallurgy : InputKind::kProcess;
}

// New rows from the same mill fall just outside the old ones' range now and then.
bool IsWithin(const v1::ColumnReport& column, double value) {
  const double range = column.maximum() - column.minimum();
  const double margin = range > 0 ? 0.05 * range : std::max(0.05 * std::abs(column.maximum()), 0.002);
  return value >= column.minimum() - margin && value <= column.maximum() + margin;
}

// The slip of unit that brings the value nearest to the usual one, if any brings it into the range.
std::string_view UnitHint(const v1::ColumnReport& column, double value) {
  const bool element = column.role() == v1::COLUMN_ROLE_ELEMENT;
  const bool hot = !element && column.minimum() > 300 && column.maximum() < 1700;
  const std::pair<double, std::string_view> slips[] = {
      {element ? value * 1e-4 : NAN, "; is it in ppm, where the training data has %?"},
      {element ? value * 1e4 : NAN, "; is it in %, where the training data has ppm?"},
      {value * 100, "; is it a fraction, where the training data has per cent?"},
      {value / 100, "; is it 100 times too large, as per cent for a fraction?"},
      {value * 1000, "; is it in a unit 1,000 times as large?"},
      {value / 1000, "; is it in a unit 1,000 times as small?"},
      {hot ? value - 273.15 : NAN, "; is it in kelvin?"},
      {hot ? (value - 32) / 1.8 : NAN, "; is it in °F?"}};
  const double usual = column.median() > 0 ? column.median() : column.maximum() / 2;
  // Beyond a factor of 3 it is a coincidence of a range that starts at 0.
  std::pair<double, std::string_view> best = {std::log(3), ""};
  for (const auto& [meant, hint] : slips) {
    if (meant > 0 && IsWithin(column, meant))
      best = std::min(best, {std::abs(std::log(meant / usual)), hint});
  }
  return best.second;
}

}  // namespace

std::string WordKey(std::string_view word) {
  return Squeezed(word).empty() ? std::string(word) : Squeezed(word);
}

CoilEncoder::CoilEncoder(const v1::PropertyCard& card) {
  for (const v1::ColumnReport& column : card.columns()) {
    if (!IsInput(column.role())) continue;
    if (column.role() == v1::COLUMN_ROLE_GRADE) grade_ = watched_.size();
    if (column.meaning() == kThickness) thickness_ = watched_.size();
    Watched& watched = watched_.emplace_back(
        Watched{.column = column,
                .to_mass_pct = Recognise(column.name()).to_mass_pct,
                .may_be_missing = 100 * int64_t{column.missing()} >= std::max(card.rows_used(), 1)});
    for (int code = 0; code < column.levels_size(); ++code)
      watched.codes[column.levels(code)] = watched.codes[WordKey(column.levels(code))] = code;
    if (!column.needed()) continue;
    watched.input = inputs_.size();
    watched_of_input_.push_back(watched_.size() - 1);
    inputs_.push_back(
        {column.name(), KindOf(column.role()), column.meaning(), watched.to_mass_pct, column.levels_size()});
  }
}

absl::StatusOr<int> CoilEncoder::InputCalled(std::string_view name) const {
  Header header;
  for (const Input& input : inputs_) header.names.push_back(input.name);
  return header.Require(name);
}

absl::StatusOr<CoilEncoder::Binding> CoilEncoder::Bind(const Frame& frame) const {
  absl::flat_hash_map<std::string_view, const Series*> unclaimed;
  for (const Series& series : frame.columns()) unclaimed[series.name] = &series;
  Binding binding;
  for (const Watched& watched : watched_) {
    const auto exact = unclaimed.extract(watched.column.name());
    binding.series.push_back(exact.empty() ? nullptr : exact.mapped());
  }
  std::vector<std::string> lacking;
  for (size_t w = 0; w < watched_.size(); ++w) {
    const v1::ColumnReport& column = watched_[w].column;
    const auto find = [&](absl::FunctionRef<bool(std::string_view)> fits) {
      for (const Series& series : frame.columns()) {
        if (binding.series[w] == nullptr && unclaimed.contains(series.name) && fits(series.name))
          binding.series[w] = unclaimed.extract(series.name).mapped();
      }
    };
    if (binding.series[w] == nullptr && !unclaimed.empty()) {
      const std::string key = Squeezed(column.name());
      find([&](std::string_view name) { return Squeezed(name) == key; });
      find([&](std::string_view name) {
        if (column.meaning().empty() && column.role() != v1::COLUMN_ROLE_GRADE) return false;
        const Recognised named = Recognise(name);
        return named.role == column.role() && named.meaning == column.meaning() &&
               named.to_mass_pct == watched_[w].to_mass_pct;
      });
    }
    if (binding.series[w] == nullptr && column.needed()) lacking.push_back(column.name());
    if (binding.series[w] != nullptr && !HoldsWords(column.role()))
      RETURN_IF_ERROR(binding.series[w]->ambiguity);
  }
  if (lacking.empty()) return binding;
  return InvalidArgument(frame.source().empty() ? "the request" : frame.source(), " lacks ",
                         Counted(lacking.size(), "column"), " that the model needs: ", ListChoices(lacking),
                         ". If a value is not known, give the column and leave it empty");
}

float CoilEncoder::Watched::ValueAt(const Series& series, int row) const {
  if (!HoldsWords(column.role())) return InputValue(column, series.numbers[row]);
  const std::string word = series.Text(row);
  auto found = codes.find(word);
  if (found == codes.end() && !word.empty()) found = codes.find(WordKey(word));
  return found == codes.end() ? NAN : found->second;
}

std::string CoilEncoder::Watched::Objection(const Series& series, int row, float value) const {
  if (!std::isnan(value) && (HoldsWords(column.role()) || IsWithin(column, value))) return "";
  const std::string cell = series.Text(row);
  if (cell.empty())
    return may_be_missing || input < 0 ? "" : "it is missing, which it hardly ever was in training";
  if (HoldsWords(column.role())) {
    return absl::StrCat(
        Quoted(cell), " is not in the training data, which has ",
        ListChoices({column.levels().begin(), column.levels().begin() + std::min(column.levels_size(), 8)}),
        column.levels_size() > 8 ? " and others" : "");
  }
  if (std::isnan(value))
    return may_be_missing && series.numbers[row] == 0
               ? ""
               : absl::StrCat(Quoted(cell), " is impossible, and was taken as missing");
  return absl::StrFormat("%g is outside the training data's %g to %g%s", value, column.minimum(),
                         column.maximum(), UnitHint(column, value));
}

absl::Status CoilEncoder::Encode(const Binding& binding, int row, float* inputs,
                                 google::protobuf::RepeatedPtrField<v1::Flag>& flags) const {
  bool any = false;
  for (size_t w = 0; w < watched_.size(); ++w) {
    const Watched& watched = watched_[w];
    const Series* series = binding.series[w];
    if (series == nullptr) continue;
    const float value = watched.ValueAt(*series, row);
    if (watched.input >= 0) {
      inputs[watched.input] = value;
      any = any || !std::isnan(value);
      if (!series->absent.empty() && series->absent[row])
        return InvalidArgument("it lacks ", Quoted(series->name), ", which the model needs");
      if (!HoldsWords(watched.column.role()) && series->IsWord(row)) {
        return InvalidArgument("column ", Quoted(series->name), ": ", Quoted(series->texts[row]),
                               " is not a number");
      }
    }
    if (std::string objection = watched.Objection(*series, row, value); !objection.empty()) {
      v1::Flag& flag = *flags.Add();
      flag.set_column(watched.column.name());
      flag.set_message(std::move(objection));
    }
  }
  return any ? absl::OkStatus() : InvalidArgument("all of its inputs are missing");
}

absl::StatusOr<Matrix> CoilEncoder::EncodeRows(const Frame& frame, const std::vector<int>& rows) const {
  ASSIGN_OR_RETURN(const Binding binding, Bind(frame));
  Matrix x(rows.size(), inputs_.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const int w : watched_of_input_)
      x(i, watched_[w].input) = watched_[w].ValueAt(*binding.series[w], rows[i]);
  }
  return x;
}

common::v1::Record CoilEncoder::Describe(const Binding& binding, int row) const {
  common::v1::Record record;
  for (size_t w = 0; w < watched_.size(); ++w) {
    const v1::ColumnReport& column = watched_[w].column;
    if (binding.series[w] == nullptr) continue;
    if (HoldsWords(column.role())) {
      (*record.mutable_texts())[column.name()] = Abbreviated(binding.series[w]->Text(row), 200);
    } else {
      (*record.mutable_numbers())[column.name()] = binding.series[w]->numbers[row];
    }
  }
  return record;
}

common::v1::Record CoilEncoder::Describe(const float* inputs) const {
  common::v1::Record record;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (std::isnan(inputs[i])) continue;
    if (inputs_[i].kind == InputKind::kCategory) {
      (*record.mutable_texts())[inputs_[i].name] = ColumnOf(i).levels(inputs[i]);
    } else {
      (*record.mutable_numbers())[inputs_[i].name] = AsWritten(inputs[i]);
    }
  }
  return record;
}

std::string CoilEncoder::GradeOf(const Binding& binding, int row) const {
  return grade_ < 0 || binding.series[grade_] == nullptr ? "" : binding.series[grade_]->Text(row);
}

double CoilEncoder::ThicknessOf(const Binding& binding, int row) const {
  return thickness_ < 0 || binding.series[thickness_] == nullptr ? NAN
                                                                 : binding.series[thickness_]->numbers[row];
}

}  // namespace tundish::property
