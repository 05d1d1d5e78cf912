#include "tools/cli/diagnosis_output.h"

#include "common/base/text.h"

namespace tundish::cli {
namespace {

namespace v1 = diagnosis::v1;

std::string EvidenceText(const v1::RankedCause& cause, bool in_favour) {
  std::vector<std::string> parts;
  for (const v1::Evidence& evidence : cause.evidence()) {
    if ((evidence.weight() > 0) == in_favour)
      parts.push_back(
          absl::StrFormat("%s: %s (%+.1f)", evidence.sign(), evidence.value(), evidence.weight()));
  }
  return absl::StrJoin(parts, "; ");
}

void AddLine(std::string& text, std::string_view key, std::string_view value) {
  if (!value.empty()) absl::StrAppendFormat(&text, "     %-9s %s\n", key, Printable(value));
}

}  // namespace

absl::Status PrintDiagnosis(const Context& context, v1::DiagnoseRequest request) {
  request.set_explain(true);
  if (request.top() == 0 && !request.all_posteriors()) request.set_top(5);
  v1::DiagnoseResponse response;
  RETURN_IF_ERROR(context.Call("diagnosis", request, response));
  const v1::Diagnosis& answer = response.diagnoses(0);
  if (!answer.error().empty()) return InvalidArgument(answer.error());

  Sheet sheet({"row", "rank", "cause", "probability", "fault_class", "part", "for", "against", "repair"});
  std::string text = Printable(answer.summary()) + "\n\n";
  for (int rank = 1; const v1::RankedCause& ranked : answer.causes()) {
    const v1::Cause& cause = ranked.cause();
    const std::string part = absl::StrJoin(cause.part_path(), " > "),
                      repair = absl::StrJoin(cause.repairs(), "; ");
    sheet.Add({answer.row(), rank, cause.name(), ranked.probability(), cause.fault_class(), part,
               EvidenceText(ranked, true), EvidenceText(ranked, false), repair});
    absl::StrAppendFormat(&text, "%3d. %s  %.1f %%%s\n", rank++, Printable(cause.name()),
                          100 * ranked.probability(), ranked.recorded() ? " (given)" : "");
    // The reasons for what is all but ruled out would bury the others.
    if (rank > 2 && ranked.probability() < 0.02) continue;
    AddLine(text, "class", cause.fault_class());
    AddLine(text, "part", part);
    AddLine(text, "for", EvidenceText(ranked, true));
    AddLine(text, "against", EvidenceText(ranked, false));
    if (ranked.path_size() > 2) AddLine(text, "path", absl::StrJoin(ranked.path(), " → "));
    AddLine(text, "caused by", absl::StrJoin(cause.caused_by(), "; "));
    AddLine(text, "repair", repair);
  }
  if (!answer.next_checks().empty() || !answer.similar().empty()) text += "\n";
  for (const v1::NextCheck& check : answer.next_checks()) {
    absl::StrAppendFormat(&text, "Check next: %s%s (%.2f bits)\n", Printable(check.sign()),
                          check.point().empty() ? "" : ", at " + Printable(check.point()), check.bits());
  }
  for (const v1::SimilarCase& similar : answer.similar()) {
    absl::StrAppendFormat(
        &text, "Similar: %s, which was %s (cosine %.2f)\n", Printable(similar.id()),
        similar.causes().empty() ? "healthy" : Printable(absl::StrJoin(similar.causes(), ", ")),
        similar.cosine());
  }
  for (const std::string& note : answer.notes()) Tell(note);
  return context.Print(sheet, &response, text);
}

}  // namespace tundish::cli
