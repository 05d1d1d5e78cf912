// Analysing a vibration record, and passing its signs on to a diagnosis.
#include <fstream>

#include "common/base/enum_words.h"
#include "common/base/files.h"
#include "common/base/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/diagnosis_output.h"
#include "tundish/diagnosis/v1/vibration.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = diagnosis::v1;

struct Vibration {
  v1::AnalyseVibrationRequest request;
  std::string file;
  std::string spectrum;
  v1::DiagnoseRequest diagnosis;
};

// A pipe can be read only once, so its name alone can tell.
bool IsWav(const std::filesystem::path& file) {
  std::string start(12, '\0');
  std::error_code ignored;
  if (is_regular_file(file, ignored)) std::ifstream(file).read(start.data(), start.size());
  return start.ends_with("WAVE") || Squeezed(file.extension().string()) == "wav";
}

absl::Status Attach(const Context& context, const std::filesystem::path& file,
                    v1::AnalyseVibrationRequest& request) {
  if (IsWav(file)) {
    request.set_source(file.filename().string());
    ASSIGN_OR_RETURN(*request.mutable_wav(), ReadFile(file));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const Table table, context.ReadFile(file));
  table.ToProto(*request.mutable_table());
  return absl::OkStatus();
}

absl::Status PrintSpectrum(const Context& context, const v1::Spectrum& spectrum) {
  Sheet sheet({"hz", "value", "unit"});
  for (int i = 0; i < spectrum.values_size(); ++i)
    sheet.Add({AsWritten(i * spectrum.step_hz()), AsWritten(spectrum.values(i)), spectrum.unit()});
  return context.Print(sheet, &spectrum);
}

absl::Status PrintAnalysis(const Context& context, const v1::AnalyseVibrationResponse& response) {
  Sheet sheet({"item", "value", "unit", "reason"});
  if (response.fault() != v1::BEARING_FAULT_UNSPECIFIED) {
    sheet.Add({"bearing fault", EnumWord(response.fault()), "", response.summary()});
    sheet.Add({"likeliest if damaged", EnumWord(response.likeliest_fault()), "", ""});
  }
  std::string text = response.summary() + "\n\n";
  for (const v1::VibrationSign& sign : response.signs()) {
    sheet.Add({sign.name(), sign.present() ? "present" : "absent", "", sign.reason()});
    absl::StrAppendFormat(&text, "  %-7s  %-28s  %s\n", sign.present() ? "PRESENT" : "absent", sign.name(),
                          sign.reason());
  }
  text += "\n";
  for (const v1::VibrationFeature& feature : response.features()) {
    sheet.Add({feature.name(), AsWritten(feature.value()), feature.unit(), ""});
    absl::StrAppendFormat(&text, "  %-18s %9.4g%s%s\n", feature.name(), feature.value(),
                          feature.unit().empty() ? "" : " ", feature.unit());
  }
  return context.Print(sheet, &response, text);
}

// With those of the signs that the model knows.
absl::Status Diagnose(const Context& context, const v1::AnalyseVibrationResponse& analysis,
                      v1::DiagnoseRequest& request) {
  v1::GetCatalogueRequest asking;
  asking.set_model(request.model());
  v1::GetCatalogueResponse known;
  RETURN_IF_ERROR(context.Call("diagnosis", asking, known));
  absl::flat_hash_set<std::string> names;
  for (const v1::Sign& sign : known.catalogue().signs()) {
    names.insert(Squeezed(sign.name()));
    for (const std::string& alias : sign.aliases()) names.insert(Squeezed(alias));
  }
  auto& texts = *request.add_cases()->mutable_texts();
  std::vector<std::string> unknown;
  for (const v1::VibrationSign& sign : analysis.signs()) {
    if (names.contains(Squeezed(sign.name()))) {
      texts[sign.name()] = sign.present() ? "present" : "absent";
    } else {
      unknown.push_back(sign.name());
    }
  }
  if (texts.empty())
    return FailedPrecondition("model ", Quoted(request.model()), " has none of the signs ",
                              ListChoices(unknown));
  if (!unknown.empty()) Tell("Left out, since the model has no such sign: " + ListChoices(unknown));
  // CSV and JSON hold one answer.
  if (context.format() == Format::kTable) {
    RETURN_IF_ERROR(PrintAnalysis(context, analysis));
    RETURN_IF_ERROR(context.Print(Sheet({}), nullptr, "\n"));
  }
  return PrintDiagnosis(context, request);
}

absl::Status RunVibration(Context& context, Vibration& given) {
  RETURN_IF_ERROR(Attach(context, given.file, given.request));
  v1::AnalyseVibrationResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", given.request, response));
  for (const std::string& note : response.notes()) Tell(note);
  if (given.spectrum == "envelope" && !response.has_envelope_spectrum())
    return InvalidArgument("the envelope spectrum needs --bearing");
  if (!given.spectrum.empty())
    return PrintSpectrum(
        context, given.spectrum == "envelope" ? response.envelope_spectrum() : response.velocity_spectrum());
  return given.diagnosis.model().empty() ? PrintAnalysis(context, response)
                                         : Diagnose(context, response, given.diagnosis);
}

}  // namespace

void AddVibrationCommand(CLI::App& diagnosis, Context& context) {
  using Request = v1::AnalyseVibrationRequest;
  const auto [app, given] = context.AddCommand(
      diagnosis, "vibration", "Turn a vibration record into signs, and judge the bearing", RunVibration);
  Request& request = given.request;
  app.add_option("FILE", given.file, "A column of samples, or a .wav file")->required();
  AddNumber(app, "--rate", request, &Request::set_rate_hz, "Samples a second, in Hz [what the file says]");
  AddNumber(app, "--rpm", request, &Request::set_rpm, "The shaft's speed, to within 1.5 %")->required();
  app.add_option(
      "--bearing", *request.mutable_bearing(),
      "BALLS,BALL_DIAMETER,PITCH_DIAMETER[,ANGLE] such as 9,7.94,39.04, or multiples of the speed such as "
      "bpfo=3.58,bpfi=5.42,bsf=2.36");
  app.add_option("--channel", *request.mutable_channel(),
                 "A column's name or a channel's number, of several");
  app.add_option("--unit", *request.mutable_unit(), "g, m/s2 or mm/s [the header's, else g]");
  AddNumber(app, "--scale", request, &Request::set_scale,
            "What a sample of 1, or a WAV file's full scale, is in that unit");
  AddNumber(app, "--velocity-limit", request, &Request::set_velocity_limit_mm_s, "In mm/s RMS [4.5]");
  app.add_option("--spectrum", given.spectrum, "Print this spectrum instead")
      ->check(CLI::IsMember({"velocity", "envelope"}));
  app.add_option("--model", *given.diagnosis.mutable_model(), "Pass the signs on to this diagnosis model")
      ->excludes("--spectrum");
  app.add_option("--equipment", *given.diagnosis.mutable_equipment(),
                 "Only the faults of this machine or part")
      ->needs("--model");
  context.AddFileFlags(app);
}

}  // namespace tundish::cli
