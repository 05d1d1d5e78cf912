#include "services/property/answers.h"

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "services/property/shapley.h"

namespace tundish::property {
namespace {

using google::protobuf::RepeatedPtrField;

constexpr double kBlockProbability = 0.05;
constexpr int kCoilsAStep = 4096;

void AddVerdict(const PropertyModel& model, const Predictions& predictions, int coil,
                v1::CoilPrediction& answer) {
  v1::Conformance& conformance = *answer.mutable_conformance();
  conformance.set_verdict(v1::VERDICT_REVIEW);
  if (conformance.limits().empty()) return;
  const auto bounds = BoundsOf(model, conformance.limits());
  if (!bounds.ok())
    return void(absl::StrAppend(conformance.mutable_specification(), ", but ", bounds.status().message()));
  conformance.set_probability(model.regressor->ProbabilityWithin(predictions, coil, *bounds));
  if (!answer.flags().empty()) return;
  if (conformance.probability() >= kPassProbability) conformance.set_verdict(v1::VERDICT_PASS);
  if (conformance.probability() < kBlockProbability) conformance.set_verdict(v1::VERDICT_BLOCK);
}

void AddContributions(const PropertyModel& model, const float* coil, v1::CoilPrediction& answer) {
  const Explanation explanation =
      Explain([&](const Matrix& x) { return model.regressor->Predict(x).value; }, model.past.x(), coil);
  for (int t = 0; t < answer.properties_size(); ++t) {
    v1::PropertyPrediction& property = *answer.mutable_properties(t);
    property.set_base_value(explanation.base[t]);
    for (size_t input = 0; input < model.encoder.inputs().size(); ++input) {
      v1::Contribution& contribution = *property.add_contributions();
      contribution.set_input(model.encoder.inputs()[input].name);
      contribution.set_amount(explanation.contributions(input, t));
    }
    std::stable_sort(property.mutable_contributions()->pointer_begin(),
                     property.mutable_contributions()->pointer_end(),
                     [](const v1::Contribution* a, const v1::Contribution* b) {
                       return std::abs(a->amount()) > std::abs(b->amount());
                     });
  }
}

void AddSimilar(const PropertyModel& model, const float* coil, int count, v1::CoilPrediction& answer) {
  for (const PastCoils::Near& near : model.past.Nearest(coil, count)) {
    v1::SimilarCoil& similar = *answer.add_similar();
    common::v1::Record& record = *similar.mutable_coil() =
        model.encoder.Describe(model.past.x().row(near.coil).data());
    record.set_id(model.past.id(near.coil));
    for (size_t t = 0; t < model.targets.size(); ++t) {
      if (const float result = model.past.y()(near.coil, t); !std::isnan(result))
        (*record.mutable_numbers())[model.targets[t]] = AsWritten(result);
    }
    similar.set_distance(near.distance);
  }
}

}  // namespace

absl::StatusOr<std::vector<Bounds>> BoundsOf(const PropertyModel& model,
                                             const RepeatedPtrField<v1::Limit>& limits) {
  std::vector<Bounds> bounds(model.targets.size());
  for (const v1::Limit& limit : limits) {
    ASSIGN_OR_RETURN(const int target, FindTarget(model.targets, limit.target()));
    if (limit.has_minimum()) bounds[target].minimum = std::max(limit.minimum(), bounds[target].minimum);
    if (limit.has_maximum()) bounds[target].maximum = std::min(limit.maximum(), bounds[target].maximum);
    if (!(bounds[target].minimum < bounds[target].maximum) ||
        (!limit.has_minimum() && !limit.has_maximum())) {
      return InvalidArgument("the limit on ", Quoted(limit.target()),
                             " needs a minimum, a maximum, or a minimum below its maximum");
    }
  }
  return bounds;
}

void AddProperties(const PropertyModel& model, const Predictions& predictions, int coil,
                   RepeatedPtrField<v1::PropertyPrediction>& properties) {
  for (size_t t = 0; t < model.targets.size(); ++t) {
    v1::PropertyPrediction& property = *properties.Add();
    property.set_target(model.targets[t]);
    property.set_value(AsWritten(predictions.value(coil, t)));
    property.set_lower(AsWritten(predictions.lower(coil, t)));
    property.set_upper(AsWritten(predictions.upper(coil, t)));
  }
}

std::string FlagsText(const RepeatedPtrField<v1::Flag>& flags) {
  return absl::StrJoin(flags, " | ", [](std::string* text, const v1::Flag& flag) {
    absl::StrAppend(text, flag.column(), ": ", flag.message());
  });
}

absl::Status AnswerCoils(const Call& call, const Judge& judge, const datasets::Frame& coils,
                         const CoilEncoder::Binding& binding, Extras extras,
                         RepeatedPtrField<v1::CoilPrediction>& answers) {
  const PropertyModel& model = judge.model;
  for (int first = 0; first < coils.rows(); first += kCoilsAStep) {
    if (first > 0) RETURN_IF_ERROR(call.CheckWanted());
    Matrix x =
        Matrix::Constant(std::min(kCoilsAStep, coils.rows() - first), model.encoder.inputs().size(), NAN);
    for (int i = 0; i < x.rows(); ++i) {
      v1::CoilPrediction& answer = *answers.Add();
      const absl::Status encoded =
          model.encoder.Encode(binding, first + i, x.row(i).data(), *answer.mutable_flags());
      if (encoded.ok()) continue;
      answer.clear_flags();
      answer.set_error(absl::StrCat(coils.Where(first + i), ", ", encoded.message()));
    }
    const Predictions predictions = model.regressor->Predict(x);
    for (int i = 0; i < x.rows(); ++i) {
      v1::CoilPrediction& answer = answers[first + i];
      if (!answer.error().empty()) continue;
      AddProperties(model, predictions, i, *answer.mutable_properties());
      answer.set_cluster(predictions.clusters[i] + 1);
      if (judge.specifications != nullptr) {
        *answer.mutable_conformance() = judge.specifications->Find(
            model.encoder.GradeOf(binding, first + i), model.encoder.ThicknessOf(binding, first + i));
        AddVerdict(model, predictions, i, answer);
      }
      if (extras.explain || extras.similar > 0) RETURN_IF_ERROR(call.CheckWanted());
      if (extras.explain) AddContributions(model, x.row(i).data(), answer);
      if (extras.similar > 0) AddSimilar(model, x.row(i).data(), extras.similar, answer);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Table> AnswerTable(const PropertyModel& model,
                                  const RepeatedPtrField<v1::CoilPrediction>& answers) {
  std::vector<Column> columns;
  for (const char* name : {"row", "id", "target", "prediction", "lower", "upper", "cluster", "verdict",
                           "probability", "specification", "flags", "error"}) {
    columns.emplace_back(name);
  }
  for (const v1::CoilPrediction& answer : answers) {
    const bool answered = answer.error().empty();
    const v1::Conformance& conformance = answer.conformance();
    for (size_t t = 0; t < model.targets.size(); ++t) {
      auto column = columns.begin();
      (column++)->AddNumber(answer.row());
      (column++)->AddText(answer.id());
      (column++)->AddText(model.targets[t]);
      (column++)->AddNumber(answered ? answer.properties(t).value() : NAN);
      (column++)->AddNumber(answered ? answer.properties(t).lower() : NAN);
      (column++)->AddNumber(answered ? answer.properties(t).upper() : NAN);
      (column++)->AddNumber(answered ? answer.cluster() : NAN);
      (column++)->AddText(answer.has_conformance() ? EnumWord(conformance.verdict()) : "");
      (column++)->AddNumber(conformance.has_probability() ? AsWritten(conformance.probability()) : NAN);
      (column++)->AddText(conformance.specification());
      (column++)->AddText(FlagsText(answer.flags()));
      column->AddText(answer.error());
    }
  }
  return Table::Make("predictions", std::move(columns));
}

}  // namespace tundish::property
