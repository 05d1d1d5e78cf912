#include "services/property/answers.h"

#include <absl/strings/str_format.h>

#include "common/base/enum_words.h"
#include "common/base/status.h"
#include "services/property/column_names.h"
#include "services/property/design.h"
#include "services/property/shapley.h"

namespace tundish::property {
namespace {

using google::protobuf::RepeatedPtrField;

constexpr double kPassProbability = 0.95;
constexpr double kBlockProbability = 0.05;
constexpr int kCoilsAStep = 4096;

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

std::string FlagsText(const RepeatedPtrField<v1::Flag>& flags) {
  return absl::StrJoin(flags, " | ", [](std::string* text, const v1::Flag& flag) {
    absl::StrAppend(text, flag.column(), ": ", flag.message());
  });
}

absl::StatusOr<std::vector<Knob>> KnobsOf(const PropertyModel& model, const v1::DesignCoilRequest& request,
                                          const Matrix& planned) {
  if (request.adjustable().empty()) return InvalidArgument("name an input that may change");
  std::vector<Knob> knobs;
  for (const v1::Adjustable& adjustable : request.adjustable()) {
    ASSIGN_OR_RETURN(const int input, model.encoder.InputCalled(adjustable.input()));
    const v1::ColumnReport& column = model.encoder.ColumnOf(input);
    if (!column.has_minimum())
      return InvalidArgument(Quoted(column.name()), " is a category, and only numbers can be adjusted");
    if (std::isnan(planned(0, input)))
      return InvalidArgument(Quoted(column.name()), " needs a planned value to be adjusted from");
    if (std::ranges::count(knobs, input, &Knob::input) > 0)
      return InvalidArgument(Quoted(column.name()), " is named twice as adjustable");
    const double least =
        adjustable.has_minimum() ? std::max(adjustable.minimum(), column.minimum()) : column.minimum();
    const double most =
        adjustable.has_maximum() ? std::min(adjustable.maximum(), column.maximum()) : column.maximum();
    if (!(least <= most)) {
      return InvalidArgument("the range for ", Quoted(column.name()),
                             " is empty, or outside the training data's ", column.minimum(), " to ",
                             column.maximum());
    }
    knobs.push_back({input, static_cast<float>(least), static_cast<float>(most),
                     static_cast<float>(column.maximum() - column.minimum())});
  }
  return knobs;
}

}  // namespace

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

absl::Status AnswerDesign(const Call& call, const Judge& judge, const datasets::Frame& coil,
                          const v1::DesignCoilRequest& request, v1::DesignCoilResponse& response) {
  const PropertyModel& model = judge.model;
  DesignGoal goal{.probability = request.probability() == 0 ? kPassProbability : request.probability()};
  if (!(goal.probability >= 0.5 && goal.probability <= 0.99))
    return InvalidArgument("probability is ", goal.probability, "; it can be from 0.5 to 0.99");
  ASSIGN_OR_RETURN(const CoilEncoder::Binding binding, model.encoder.Bind(coil));
  Matrix planned(1, model.encoder.inputs().size());
  RepeatedPtrField<v1::Flag> flags;
  RETURN_IF_ERROR(model.encoder.Encode(binding, 0, planned.data(), flags));
  ASSIGN_OR_RETURN(goal.knobs, KnobsOf(model, request, planned));
  const auto is_adjustable = [&](auto test) {
    return std::ranges::any_of(goal.knobs,
                               [&](const Knob& knob) { return test(model.encoder.inputs()[knob.input]); });
  };

  RepeatedPtrField<v1::Limit> limits = request.limits();
  if (limits.empty()) {
    if (judge.specifications == nullptr)
      return InvalidArgument("give the limits to meet, or import specifications for the model");
    if (is_adjustable([](const Input& input) { return input.meaning == kThickness; })) {
      return InvalidArgument("thickness chooses the specification; to adjust it, give the limits to meet");
    }
    const v1::Conformance found =
        judge.specifications->Find(model.encoder.GradeOf(binding, 0), model.encoder.ThicknessOf(binding, 0));
    if (found.limits().empty())
      return InvalidArgument("give the limits to meet; its specification is ", found.specification());
    limits = found.limits();
  }
  ASSIGN_OR_RETURN(goal.bounds, BoundsOf(model, limits));
  Predictions predictions = model.regressor->Predict(planned);
  response.set_probability_before(model.regressor->ProbabilityWithin(predictions, 0, goal.bounds));

  flags.erase(
      std::remove_if(flags.begin(), flags.end(),
                     [&](const v1::Flag& flag) {
                       return is_adjustable([&](const Input& input) { return input.name == flag.column(); });
                     }),
      flags.end());
  Design design;
  if (flags.empty()) {
    ASSIGN_OR_RETURN(design, FindDesign(call, *model.regressor, model.past, planned, goal));
  }
  if (design.coil) {
    predictions = model.regressor->Predict(*design.coil);
    for (const Knob& knob : goal.knobs) {
      if ((*design.coil)[knob.input] == planned(0, knob.input)) continue;
      v1::Change& change = *response.add_changes();
      change.set_input(model.encoder.inputs()[knob.input].name);
      change.set_before(AsWritten(planned(0, knob.input)));
      change.set_after(AsWritten((*design.coil)[knob.input]));
    }
  }
  AddProperties(model, predictions, 0, *response.mutable_properties());
  response.set_probability(model.regressor->ProbabilityWithin(predictions, 0, goal.bounds));
  response.set_reached(design.coil.has_value());
  if (!flags.empty()) {
    response.set_message("No advice: the coil is outside the training data. " + FlagsText(flags));
  } else if (!design.coil) {
    response.set_message(
        absl::StrFormat("The limits cannot be reached with a probability of %g by changing these inputs "
                        "within what real coils "
                        "show; the best found is %.2f.",
                        goal.probability, design.best_probability));
  } else {
    response.set_message(
        response.changes().empty()
            ? "The coil meets the limits as it is."
            : "By the model, these changes meet the limits. It has learnt what went together in the past, "
              "not what causes what, so confirm them with a trial.");
  }
  return absl::OkStatus();
}

}  // namespace tundish::property
