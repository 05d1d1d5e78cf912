#include "services/property/design_answer.h"

#include <absl/strings/str_format.h>

#include "common/base/status.h"
#include "services/property/column_names.h"
#include "services/property/design.h"

namespace tundish::property {
namespace {

using google::protobuf::RepeatedPtrField;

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
                        "within what real coils show; the best found is %.2f.",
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
