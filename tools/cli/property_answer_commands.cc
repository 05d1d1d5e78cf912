// Asking a property model.
#include <absl/strings/numbers.h>

#include "common/base/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/file_rows.h"
#include "tundish/property/v1/property.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = property::v1;

struct Predict {
  v1::PredictPropertiesRequest request;
  std::string file;
  int row = 1;
};

absl::Status RunPredict(Context& context, Predict& given) {
  ASSIGN_OR_RETURN(const FileRows coils, FileRows::Read(context, given.file));
  given.request.set_as_table(context.format() != Format::kJson);
  v1::PredictPropertiesResponse all;
  ASSIGN_OR_RETURN(const Table table, CallInParts(context, "property", coils, 5000, given.request, all));
  if (!given.request.as_table()) {
    RETURN_IF_ERROR(context.Print(Sheet({}), &all));
    const auto has_failed = [](const v1::CoilPrediction& answer) { return !answer.error().empty(); };
    return RowsFailed(std::ranges::count_if(all.predictions(), has_failed), coils.count());
  }
  if (const int flagged = RowsWith(table, "flags"))
    Tell(absl::StrCat(flagged, " of ", Counted(coils.count(), "coil"),
                      " flagged: outside the training data. See the column `flags`."));
  RETURN_IF_ERROR(PrintAnswers(context, table));
  return RowsFailed(RowsWith(table, "error"), coils.count());
}

std::string PredictionLine(const v1::PropertyPrediction& property) {
  return absl::StrFormat("%s: %.4g (90 %% interval %.4g to %.4g)\n", Printable(property.target()),
                         property.value(), property.lower(), property.upper());
}

absl::Status RunExplain(Context& context, Predict& given) {
  ASSIGN_OR_RETURN(const FileRows coils, FileRows::Read(context, given.file));
  RETURN_IF_ERROR(coils.FillOne(*given.request.mutable_table(), given.row));
  given.request.set_explain(true);
  given.request.set_rows_before(given.row - 1);
  v1::PredictPropertiesResponse response;
  RETURN_IF_ERROR(context.Call("property", given.request, response));
  if (response.predictions().empty()) return InvalidArgument("that row is not a coil");
  const v1::CoilPrediction& answer = response.predictions(0);
  if (!answer.error().empty()) return InvalidArgument(answer.error());

  constexpr int kShown = 8;
  Sheet sheet({"target", "input", "contribution"});
  std::string text;
  for (const v1::PropertyPrediction& property : answer.properties()) {
    sheet.Add({property.target(), "(typical coil)", property.base_value()});
    absl::StrAppendFormat(&text, "%s  %9.4g  a typical coil\n", PredictionLine(property),
                          property.base_value());
    double rest = 0;
    for (int i = 0; i < property.contributions_size(); ++i) {
      const v1::Contribution& contribution = property.contributions(i);
      sheet.Add({property.target(), contribution.input(), contribution.amount()});
      if (i < kShown)
        absl::StrAppendFormat(&text, "  %+9.3g  %s\n", contribution.amount(),
                              Printable(contribution.input()));
      rest += i < kShown ? 0 : contribution.amount();
    }
    if (property.contributions_size() > kShown) absl::StrAppendFormat(&text, "  %+9.3g  all others\n", rest);
  }
  for (const v1::SimilarCoil& similar : answer.similar()) {
    absl::StrAppendFormat(&text, "Similar: %s (distance %.2f)", Printable(similar.coil().id()),
                          similar.distance());
    for (const v1::PropertyPrediction& property : answer.properties()) {
      const auto result = similar.coil().numbers().find(property.target());
      if (result != similar.coil().numbers().end())
        absl::StrAppend(&text, ", ", Printable(result->first), " ", result->second);
    }
    text += "\n";
  }
  for (const v1::Flag& flag : answer.flags())
    Tell(absl::StrCat("Flag: ", flag.column(), ": ", flag.message()));
  return context.Print(sheet, &response, text);
}

struct Design {
  v1::DesignCoilRequest request;
  std::string file;
  int row = 1;
  std::vector<std::string> adjustable;
  std::vector<std::string> limits;
};

// NAME=MIN:MAX, where either end may be left out.
template <typename Message>
absl::Status ReadRange(std::string_view flag, std::string_view text, std::string& name, Message& range) {
  ASSIGN_OR_RETURN(const auto parts, SplitAssignment(flag, text, text.rfind('=')));
  name = parts.first;
  const std::vector<std::string_view> ends = absl::StrSplit(parts.second, ':');
  for (size_t i = 0; i < ends.size(); ++i) {
    double value = 0;
    if (ends.size() != 2 || (!ends[i].empty() && !absl::SimpleAtod(ends[i], &value))) {
      return InvalidArgument(flag, " ", Quoted(text),
                             " is not NAME=MIN:MAX, such as yield=355: or CT=560:640");
    }
    if (!ends[i].empty()) i == 0 ? range.set_minimum(value) : range.set_maximum(value);
  }
  return absl::OkStatus();
}

absl::Status RunDesign(Context& context, Design& given) {
  v1::DesignCoilRequest& request = given.request;
  for (const std::string& text : given.adjustable) {
    v1::Adjustable& adjustable = *request.add_adjustable();
    RETURN_IF_ERROR(ReadRange("--adjust", absl::StrContains(text, '=') ? text : text + "=:",
                              *adjustable.mutable_input(), adjustable));
  }
  for (const std::string& text : given.limits) {
    v1::Limit& limit = *request.add_limits();
    RETURN_IF_ERROR(ReadRange("--limit", text, *limit.mutable_target(), limit));
  }
  ASSIGN_OR_RETURN(const FileRows coils, FileRows::Read(context, given.file));
  RETURN_IF_ERROR(coils.FillOne(*request.mutable_table(), given.row));
  v1::DesignCoilResponse response;
  RETURN_IF_ERROR(context.Call("property", request, response));
  if (!response.reached() && context.format() != Format::kJson) return FailedPrecondition(response.message());

  Sheet sheet({"input", "before", "after"});
  std::string text = Printable(response.message()) + "\n\n";
  for (const v1::Change& change : response.changes()) {
    sheet.Add({change.input(), change.before(), change.after()});
    absl::StrAppend(&text, Printable(change.input()), ": ", change.before(), " → ", change.after(), "\n");
  }
  for (const v1::PropertyPrediction& property : response.properties()) text += PredictionLine(property);
  absl::StrAppendFormat(&text, "Probability of meeting the limits: %.3f; as planned, %.3f\n",
                        response.probability(), response.probability_before());
  RETURN_IF_ERROR(context.Print(sheet, &response, text));
  return response.reached() ? absl::OkStatus() : FailedPrecondition(response.message());
}

struct Metallurgy {
  v1::ComputeMetallurgyRequest request;
  std::string file;
};

absl::Status RunMetallurgy(Context& context, Metallurgy& given) {
  ASSIGN_OR_RETURN(const Table table, context.ReadFile(given.file));
  table.ToProto(*given.request.mutable_table());
  v1::ComputeMetallurgyResponse response;
  RETURN_IF_ERROR(context.Call("property", given.request, response));
  Sheet sheet({"row", "a1_c", "a3_c", "paraequilibrium_a3_c", "temperature_c", "driving_force_j_per_mol",
               "ferrite_fraction", "ceq", "pcm", "flags", "error"});
  int failed = 0;
  for (const v1::Metallurgy& s : response.steels()) {
    const auto known = [&](double value) { return s.error().empty() ? AsWritten(value) : NAN; };
    sheet.Add({s.row(), known(s.a1_c()), known(s.a3_c()), known(s.paraequilibrium_a3_c()),
               known(s.temperature_c()), known(s.driving_force_j_per_mol()), known(s.ferrite_fraction()),
               known(s.ceq()), known(s.pcm()), absl::StrJoin(s.flags(), " | "), s.error()});
    failed += s.error().empty() ? 0 : 1;
  }
  RETURN_IF_ERROR(context.Print(sheet, &response));
  return RowsFailed(failed, response.steels_size());
}

}  // namespace

void AddPropertyAnswerCommands(CLI::App& property, Context& context) {
  const auto predict = context.AddCommand(
      property, "predict", "Predict each coil of a file, with an interval, flags and a verdict", RunPredict);
  const auto explain = context.AddCommand(
      property, "explain", "Why one coil gets its prediction, and the past coils most like it", RunExplain);
  const auto design = context.AddCommand(property, "design",
                                         "The smallest change to one coil that meets its limits", RunDesign);
  const auto add_arguments = [&](const auto& command) {
    AddModelArgument(command.app, command.values.request);
    command.app.add_option("FILE", command.values.file, "Coils, with the model's input columns")->required();
    context.AddFileFlags(command.app);
  };
  add_arguments(predict);
  predict.app.add_option("--id", *predict.values.request.mutable_id_column(),
                         "The column of unit ids; logs the answers, for `datasets outcomes`");

  add_arguments(explain);
  explain.app.add_option("--row", explain.values.row, "Which coil, from 1")->capture_default_str();
  explain.values.request.set_similar(3);
  AddNumber(explain.app, "--similar", explain.values.request, &v1::PredictPropertiesRequest::set_similar,
            "Past coils to show [3]");

  add_arguments(design);
  design.app.add_option("--row", design.values.row, "Which coil, from 1")->capture_default_str();
  AddRepeatable(design.app, "--adjust", design.values.adjustable, "INPUT or INPUT=MIN:MAX that may change")
      ->required();
  AddRepeatable(design.app, "--limit", design.values.limits,
                "TARGET=MIN:MAX to meet; either end may be left out [its specification]");
  AddNumber(design.app, "--probability", design.values.request, &v1::DesignCoilRequest::set_probability,
            "Of meeting them [0.95]");

  const auto metallurgy =
      context.AddCommand(property, "metallurgy",
                         "A1, A3, driving force, ferrite fraction and carbon equivalents", RunMetallurgy);
  metallurgy.app.add_option("FILE", metallurgy.values.file, "Steels, with elements in mass %")->required();
  AddNumber(metallurgy.app, "--temperature", metallurgy.values.request,
            &v1::ComputeMetallurgyRequest::set_temperature_c,
            "In °C, where there is no coiling temperature [600]");
  context.AddFileFlags(metallurgy.app);
}

}  // namespace tundish::cli
