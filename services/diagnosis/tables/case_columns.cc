#include "services/diagnosis/tables/case_columns.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/datasets/non_inputs.h"

namespace tundish::diagnosis {
namespace {

using datasets::IsListed;
using datasets::Series;

constexpr int kMaxStates = 64;
constexpr int kMaxFaults = 32;

void Set(v1::CaseColumn& report, v1::CaseColumnRole role, std::string_view reason = "") {
  report.set_role(role);
  report.set_reason(reason);
}

// The different words of a column, or more than kMaxStates of them.
std::vector<std::string> WordsIn(const Series& series) {
  WordList list;
  for (int row = 0; row < series.numbers.size() && list.words().size() <= kMaxStates; ++row) {
    if (const std::string word = series.Word(row); !word.empty()) list.Add(word);
  }
  return list.words();
}

bool AreTicks(const std::vector<std::string>& words) {
  return std::ranges::all_of(words, [](const std::string& word) { return ReadTick(word).has_value(); });
}

// "Heat" may be a sign.
bool NamesAGroup(const Series& series) {
  return datasets::NamesAGroup(series.name) && !AreTicks(WordsIn(series));
}

// A "case" may be a housing, and then it has few values.
bool NamesACase(const Series& series) {
  return IsListed(Squeezed(series.name), ",case,caseid,caseno,casenumber,fall,案例,") &&
         WordsIn(series).size() > std::min<size_t>(kMaxStates, series.numbers.size() / 10);
}

std::optional<std::string> WhyNoSign(const Series& series, const std::vector<std::string>& words) {
  const std::string name = Squeezed(series.name);
  if (series.name.starts_with("column ")) return "it has no name";
  if (IsListed(name,
               ",labeller,labeler,labelledby,labeledby,rater,annotator,inspector,reviewer,diagnosedby,"))
    return "it names who gave the label";
  if (IsListed(name, ",rul,remaininglife,remainingusefullife,timetofailure,downtime,repairtime,repaircost,"))
    return "it is known only afterwards";
  std::optional<std::string> why =
      datasets::WhyAnIdentifier(series.ambiguity.ok() ? series : Series{series.name});
  // A "date" that holds the names of months is a season, which many cases share.
  const auto is_name = [](const std::string& word) {
    return word.find_first_of("0123456789") == std::string::npos;
  };
  if (why == "a time" && words.size() <= 12 && std::ranges::all_of(words, is_name)) why.reset();
  if (why && why->starts_with("an identifier") && AreTicks(words)) why.reset();
  return why;
}

void Recognise(const Series& series, bool confirmed, const SignReader* graph, v1::CaseColumn& report) {
  if (const auto target = graph == nullptr ? std::nullopt : graph->Find(series.name))
    return Set(report, target->is_point ? v1::CASE_COLUMN_ROLE_READING : v1::CASE_COLUMN_ROLE_TICK);
  const std::vector<std::string> words = WordsIn(series);
  if (const auto why = WhyNoSign(series, words); why && !confirmed)
    return Set(report, v1::CASE_COLUMN_ROLE_LEFT_OUT, *why);
  if (graph != nullptr) return Set(report, v1::CASE_COLUMN_ROLE_LEFT_OUT, "the graph has no such sign");
  const std::string name = Squeezed(series.name);
  if (!confirmed && IsListed(name,
                             ",repair,repairs,repairadvice,remedy,solution,fix,action,actiontaken,"
                             "correctiveaction,countermeasure,massnahme,措施,"))
    return Set(report, v1::CASE_COLUMN_ROLE_REPAIR, "it is known only afterwards");
  if (!confirmed && IsListed(name, ",faultclass,failureclass,faultcategory,fehlerklasse,"))
    return Set(report, v1::CASE_COLUMN_ROLE_FAULT_CLASS, "it is known only afterwards");
  if (words.empty()) return Set(report, v1::CASE_COLUMN_ROLE_LEFT_OUT, "it is empty");
  if (AreTicks(words)) return Set(report, v1::CASE_COLUMN_ROLE_TICK);
  if (words.size() == 1) return Set(report, v1::CASE_COLUMN_ROLE_LEFT_OUT, "it never changes");
  if (series.IsNumeric() || !series.ambiguity.ok()) return Set(report, v1::CASE_COLUMN_ROLE_READING);
  if (words.size() > kMaxStates)
    return Set(report, v1::CASE_COLUMN_ROLE_LEFT_OUT, "it has more than 64 different words");
  Set(report, v1::CASE_COLUMN_ROLE_STATE);
}

class Assignment {
 public:
  Assignment(const datasets::Frame& frame, const v1::DiagnosisSettings& settings)
      : frame_(frame), settings_(settings) {
    for (const Series& series : frame.columns()) columns_.reports.emplace_back().set_name(series.name);
  }

  absl::StatusOr<CaseColumns> Make(const SignReader* graph) && {
    RETURN_IF_ERROR(ChooseFaults(graph != nullptr));
    RETURN_IF_ERROR(ChooseKey(settings_.group(), NamesAGroup, "it names the group", columns_.group));
    RETURN_IF_ERROR(ChooseKey(settings_.case_column(), NamesACase, "it names the case", columns_.case_id));
    for (const std::string& name : settings_.ignore())
      RETURN_IF_ERROR(Choose(name, v1::CASE_COLUMN_ROLE_LEFT_OUT, "as asked").status());
    for (const std::string& name : settings_.confirm()) {
      ASSIGN_OR_RETURN(columns_.confirmed.emplace_back(), Choose(name, v1::CASE_COLUMN_ROLE_UNSPECIFIED, ""));
    }
    columns_.identifier = columns_.case_id;
    for (int c = 0; c < columns_.reports.size(); ++c) {
      v1::CaseColumn& report = columns_.reports[c];
      if (report.role() != v1::CASE_COLUMN_ROLE_UNSPECIFIED) continue;
      Recognise(frame_.columns()[c], IsAsked(settings_.confirm(), c), graph, report);
      const bool names_rows = report.reason().starts_with("an identifier") &&
                              WordsIn(frame_.columns()[c]).size() > std::min(kMaxStates, frame_.rows() - 1);
      if (names_rows && !columns_.identifier) columns_.identifier = c;
    }
    return std::move(columns_);
  }

 private:
  bool IsAsked(const google::protobuf::RepeatedPtrField<std::string>& names, int column) const {
    return std::ranges::any_of(names, [&](const std::string& name) { return frame_.Find(name) == column; });
  }

  absl::StatusOr<int> Choose(std::string_view name, v1::CaseColumnRole role, std::string_view reason) {
    ASSIGN_OR_RETURN(const int column, frame_.Require(name));
    v1::CaseColumn& report = columns_.reports[column];
    if (report.role() == v1::CASE_COLUMN_ROLE_UNSPECIFIED) {
      Set(report, role, reason);
    } else if (report.role() != role || role == v1::CASE_COLUMN_ROLE_CAUSE) {
      return InvalidArgument("column ", Quoted(name), " has a use already: ", report.reason());
    }
    return column;
  }

  absl::Status ChooseFaults(bool has_graph) {
    if (!settings_.causes().empty() && !settings_.votes().empty())
      return InvalidArgument("give either --cause or --votes");
    if (settings_.causes_size() > kMaxFaults) return InvalidArgument("there can be at most 32 cause columns");
    for (const std::string& name : settings_.causes()) {
      ASSIGN_OR_RETURN(const int column, Choose(name, v1::CASE_COLUMN_ROLE_CAUSE, "it holds the cause"));
      columns_.faults.push_back({frame_.columns()[column].name, {column}});
    }
    std::vector<int> votes;
    for (const std::string& name : settings_.votes()) {
      ASSIGN_OR_RETURN(votes.emplace_back(),
                       Choose(name, v1::CASE_COLUMN_ROLE_CAUSE, "it holds one person's label"));
    }
    if (!columns_.faults.empty() || (votes.empty() && !has_graph)) return absl::OkStatus();
    if (const auto confirmed = Choose(kCauseColumn, v1::CASE_COLUMN_ROLE_CAUSE, "it holds the cause");
        confirmed.ok())
      votes.push_back(*confirmed);
    if (!votes.empty()) columns_.faults.emplace_back(kCauseColumn, std::move(votes));
    return absl::OkStatus();
  }

  absl::Status ChooseKey(const std::string& asked, bool (*fits)(const Series&), std::string_view reason,
                         std::optional<int>& key) {
    std::string name = asked;
    for (int c = 0; c < columns_.reports.size() && name.empty(); ++c) {
      const v1::CaseColumn& report = columns_.reports[c];
      if (fits(frame_.columns()[c]) && report.role() == v1::CASE_COLUMN_ROLE_UNSPECIFIED &&
          !IsAsked(settings_.confirm(), c) && !IsAsked(settings_.ignore(), c))
        name = report.name();
    }
    if (name.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(key, Choose(name, v1::CASE_COLUMN_ROLE_LEFT_OUT, reason));
    return absl::OkStatus();
  }

  const datasets::Frame& frame_;
  const v1::DiagnosisSettings& settings_;
  CaseColumns columns_;
};

}  // namespace

std::optional<int> CaseColumns::With(v1::CaseColumnRole role) const {
  const auto found = std::ranges::find(reports, role, &v1::CaseColumn::role);
  return found == reports.end() ? std::nullopt : std::optional<int>(found - reports.begin());
}

absl::StatusOr<CaseColumns> AssignColumns(const datasets::Frame& frame, const v1::DiagnosisSettings& settings,
                                          const SignReader* graph) {
  return Assignment(frame, settings).Make(graph);
}

}  // namespace tundish::diagnosis
