#include "services/diagnosis/answers.h"

#include <absl/strings/str_format.h>

#include <algorithm>

#include "common/base/limits.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/non_inputs.h"
#include "services/diagnosis/answer_table.h"
#include "services/diagnosis/explanation.h"

namespace tundish::diagnosis {
namespace {

using datasets::Frame;

constexpr int kMaxExplained = 100;
constexpr int kDefaultTop = 100;
constexpr std::string_view kNothingObserved = "Nothing was observed, so these are the usual chances.";
constexpr std::string_view kNanAdvice =
    " is NaN; leave a sign out, or its cell empty, if it was not observed";

// The rows of a call, and their columns' meanings.
class Cases {
 public:
  Cases(const DiagnosisModel& model, const v1::DiagnoseRequest& request, const Frame& frame)
      : model_(model), request_(request), frame_(frame) {}

  // In a table an unknown column is the call's error, and in records that of each case which has it.
  absl::Status Bind() {
    if (!request_.id_column().empty()) {
      ASSIGN_OR_RETURN(ids_, frame_.Require(request_.id_column()));
    }
    for (int c = 0; c < frame_.columns().size(); ++c) {
      const datasets::Series& series = frame_.columns()[c];
      if (c == ids_ || std::ranges::count(request_.ignore(), Squeezed(series.name), Squeezed) > 0) continue;
      if (const auto target = model_.reader.Find(series.name)) {
        ASSIGN_OR_RETURN(bound_.emplace_back(), model_.reader.Bind(series, *target));
      } else if (!CanBeLeftOut(series)) {
        if (unknown_.empty() || request_.cases().empty()) first_unknown_ = model_.reader.Unknown(series.name);
        if (request_.cases().empty())
          return InvalidArgument(frame_.source(), ": ", first_unknown_.message(),
                                 ". Rename the column, or name it with --ignore");
        unknown_.push_back(&series);
      }
    }
    if (bound_.empty() && request_.cases().empty())
      return InvalidArgument(frame_.source(), " has no column that is one of the model's signs");
    return absl::OkStatus();
  }

  std::string IdOf(int row) const {
    if (ids_) return frame_.columns()[*ids_].Text(row);
    return request_.cases().empty() ? "" : std::string(Trimmed(request_.cases(row).id()));
  }

  absl::Status Read(int row, std::vector<float>& signs, std::vector<std::string>& notes) const {
    signs.assign(model_.catalogue.signs_size(), NAN);
    for (const datasets::Series* const series : unknown_) {
      if (series->absent[row]) continue;
      return series == unknown_[0] ? first_unknown_
                                   : InvalidArgument("the model has no sign ", Quoted(series->name));
    }
    for (const SignReader::Bound& bound : bound_) {
      if (IsNan(*bound.column, row)) return InvalidArgument(Quoted(bound.column->name), kNanAdvice);
      RETURN_IF_ERROR(model_.reader.Read(bound, row, signs, notes));
    }
    return absl::OkStatus();
  }

 private:
  bool CanBeLeftOut(const datasets::Series& series) const {
    const auto is_empty = [](double number) { return std::isnan(number); };
    return model_.other_columns.contains(Squeezed(series.name)) || datasets::WhyAnIdentifier({series.name}) ||
           datasets::IsListed(Squeezed(series.name),
                              ",case,machine,unit,time,comment,comments,note,notes,remark,remarks,") ||
           (series.name.starts_with("column ") && series.texts.empty() &&
            std::ranges::all_of(series.numbers, is_empty));
  }

  bool IsNan(const datasets::Series& series, int row) const {
    if (!std::isnan(series.numbers[row])) return false;
    return series.IsNan(row) ||
           (!request_.cases().empty() && request_.cases(row).numbers().contains(series.name));
  }

  const DiagnosisModel& model_;
  const v1::DiagnoseRequest& request_;
  const Frame& frame_;
  std::optional<int> ids_;
  std::vector<SignReader::Bound> bound_;
  std::vector<const datasets::Series*> unknown_;
  absl::Status first_unknown_;
};

std::string Percent(double probability) {
  if (probability > 0.99 && probability < 1) return "over 99 %";
  return probability < 0.01 ? "under 1 %" : absl::StrFormat("%.0f %%", 100 * probability);
}

// `ranked` has all of the belief's chances.
void Conclude(const v1::Catalogue& catalogue, const Observation& seen, const Belief& belief,
              std::span<const Chance> ranked, bool with_summary, v1::Diagnosis& answer) {
  const bool any_observed = std::ranges::any_of(seen.signs, [](float value) { return !std::isnan(value); });
  std::vector<std::string> faults;
  bool is_likely = false;
  for (const auto& [cause, probability, recorded] : ranked) {
    if (catalogue.causes(cause).healthy() || catalogue.causes(cause).aside()) continue;
    if (faults.size() == 4 || (!faults.empty() && probability < 0.5)) break;
    is_likely = probability >= 0.5;
    faults.push_back(absl::StrCat(catalogue.causes(cause).name(), " (", Percent(probability), ")"));
  }
  answer.set_finding(!any_observed    ? v1::FINDING_UNDECIDED
                     : !belief.fits   ? v1::FINDING_NO_KNOWN_FAULT
                     : belief.healthy ? v1::FINDING_HEALTHY
                     : is_likely      ? v1::FINDING_FAULT
                                      : v1::FINDING_UNDECIDED);
  if (!with_summary && !any_observed) answer.add_notes(kNothingObserved);
  if (!with_summary) return;
  const std::string listed = faults.empty() ? "none" : absl::StrJoin(faults, ", ");
  if (!any_observed) return answer.set_summary(kNothingObserved);
  if (!belief.fits)
    return answer.set_summary(absl::StrCat("This fits no known fault. The nearest is ", listed, "."));
  if (!belief.healthy) {
    return answer.set_summary(is_likely
                                  ? absl::StrCat("Likely: ", listed, ".")
                                  : absl::StrCat("Not settled yet. The likeliest fault is ", listed, "."));
  }
  std::vector<std::string> checked;
  for (int sign = 0; sign < seen.signs.size(); ++sign) {
    if (!std::isnan(seen.signs[sign])) checked.push_back(catalogue.signs(sign).name());
  }
  answer.set_summary(absl::StrCat("Healthy, as far as was checked: ", ListChoices(checked), "."));
}

common::v1::LoggedAnswer LogEntryOf(const DiagnosisModel& model, const Observation& seen,
                                    std::span<const Chance> ranked, const v1::Diagnosis& answer) {
  common::v1::LoggedAnswer entry;
  common::v1::Record& inputs = *entry.mutable_inputs();
  inputs.set_id(answer.id());
  for (int place = 0; place < seen.signs.size(); ++place) {
    const v1::Sign& sign = model.catalogue.signs(place);
    if (std::isnan(seen.signs[place])) continue;
    if (sign.kind() == v1::SIGN_KIND_READING) {
      (*inputs.mutable_numbers())[sign.name()] = AsWritten(seen.signs[place]);
    } else {
      (*inputs.mutable_texts())[sign.name()] = model.reader.Describe(place, seen.signs[place]);
    }
  }
  // The likeliest value of each column, which may be one that is set aside.
  auto& said = *entry.mutable_answer()->mutable_texts();
  for (const Chance& chance : ranked) {
    const v1::Cause& cause = model.catalogue.causes(chance.cause);
    const bool is_state = model.catalogue.knowledge() == v1::KNOWLEDGE_NETWORK || model.graph != nullptr;
    if (cause.column().empty() || said.contains(cause.column()) ||
        (is_state && cause.aside() && !cause.healthy()))
      continue;
    const bool is_healthy = model.graph != nullptr && answer.finding() == v1::FINDING_HEALTHY;
    said[cause.column()] = is_healthy ? "healthy" : cause.value();
    if (!is_healthy)
      (*entry.mutable_answer()->mutable_numbers())[cause.column() + "/probability"] = chance.probability;
  }
  return entry;
}

class Diagnoser {
 public:
  Diagnoser(const Call& call, const DiagnosisModel& model, const v1::DiagnoseRequest& request,
            const Cases& cases)
      : call_(call), model_(model), request_(request), cases_(cases) {}

  // Leaves the causes that are asked for in `ranked`.
  absl::Status Answer(int row, Observation& seen, size_t top, v1::Diagnosis& answer) {
    std::vector<std::string> notes;
    RETURN_IF_ERROR(cases_.Read(row, seen.signs, notes));
    // The log needs the healthy values too.
    seen.all_causes = request_.all_posteriors() || (!answer.id().empty() && model_.graph == nullptr);
    const absl::StatusOr<Belief> belief = model_.reasoner->Infer(seen);
    if (absl::IsFailedPrecondition(belief.status()))
      return InvalidArgument(WhyImpossible(call_, model_, seen));
    RETURN_IF_ERROR(belief.status());
    ranked = belief->chances;
    std::ranges::stable_sort(ranked, std::greater(), &Chance::probability);
    Conclude(model_.catalogue, seen, *belief, ranked, !request_.as_table(), answer);
    if (!answer.id().empty()) log.push_back(LogEntryOf(model_, seen, ranked, answer));
    if (!request_.all_posteriors())
      std::erase_if(ranked,
                    [&](const Chance& chance) { return model_.catalogue.causes(chance.cause).aside(); });
    ranked.resize(std::min(ranked.size(), top));

    answer.set_approximate(!belief->exact);
    if (!belief->exact)
      notes.emplace_back(
          "The network is too large for exact inference, so the probabilities are approximate.");
    answer.mutable_notes()->Add(notes.begin(), notes.end());
    if (request_.as_table()) return absl::OkStatus();
    for (const Chance& chance : ranked) {
      v1::RankedCause& cause = *answer.add_causes();
      *cause.mutable_cause() = model_.catalogue.causes(chance.cause);
      cause.set_probability(chance.probability);
      cause.set_recorded(chance.recorded);
    }
    return request_.explain() ? Explain(call_, model_, seen, *belief, ranked, answer) : absl::OkStatus();
  }

  std::vector<Chance> ranked;
  datasets::AnswerLog::Answers log;

 private:
  const Call& call_;
  const DiagnosisModel& model_;
  const v1::DiagnoseRequest& request_;
  const Cases& cases_;
};

}  // namespace

absl::StatusOr<datasets::AnswerLog::Answers> AnswerCases(const Call& call, const DiagnosisModel& model,
                                                         const v1::DiagnoseRequest& request,
                                                         v1::DiagnoseResponse& response) {
  ASSIGN_OR_RETURN(
      const int top,
      BoundedCount("top", request.top(), request.all_posteriors() ? INT32_MAX : kDefaultTop, kMaxAnswers));
  ASSIGN_OR_RETURN(const int rows_before, BoundedCount("rows_before", request.rows_before(), 0, kMaxRows));
  ASSIGN_OR_RETURN(const std::vector<char> scope, model.ScopeOf(request.equipment()));
  ASSIGN_OR_RETURN(const Frame frame,
                   Frame::OfCall(request.cases(), request.table(), datasets::AlwaysInPercent));
  if (request.explain() && frame.rows() > kMaxExplained)
    return InvalidArgument("a call can explain at most 100 cases");
  Cases cases(model, request, frame);
  RETURN_IF_ERROR(cases.Bind());

  Diagnoser diagnoser(call, model, request, cases);
  AnswerTable table(model.catalogue);
  Observation seen{.scope = scope};
  int64_t bytes = 0;
  for (int row = 0; row < frame.rows(); ++row) {
    v1::Diagnosis answer;
    answer.set_row(rows_before + row + 1);
    answer.set_id(cases.IdOf(row));
    const absl::Status status = diagnoser.Answer(row, seen, top, answer);
    RETURN_IF_ERROR(call.CheckWanted());
    if (!status.ok()) answer.set_error(status.message());
    if (request.as_table()) {
      bytes = table.Add(answer, status.ok() ? std::span(diagnoser.ranked) : std::span<Chance>());
    } else {
      bytes += (*response.add_diagnoses() = std::move(answer)).ByteSizeLong();
    }
    if (bytes > kMaxMessageBytes * 0.9)
      return InvalidArgument(
          "the answer would be past the limit of 64 MiB; send fewer cases, or ask for fewer causes with "
          "`top`");
  }
  if (request.as_table()) *response.mutable_table() = std::move(table).Take();
  return std::move(diagnoser.log);
}

}  // namespace tundish::diagnosis
