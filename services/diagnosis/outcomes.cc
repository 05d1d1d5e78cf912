#include "services/diagnosis/outcomes.h"

#include <absl/strings/str_split.h>

#include "services/diagnosis/diagnosis_model.h"
#include "services/diagnosis/model_file.h"
#include "services/diagnosis/tables/case_knowledge.h"

namespace tundish::diagnosis {
namespace {

using model_registry::LiveModel;

constexpr int kWindow = 1000;

// In the model's spelling. Past cases may not have had the cause, but a graph or a network must.
absl::StatusOr<std::string> ReadCause(const LiveModel& live, const std::string& column,
                                      std::string_view cell) {
  const auto& model = live.As<DiagnosisModel>();
  std::vector<std::string> names;
  if (model.graph != nullptr) {
    ASSIGN_OR_RETURN(const std::vector<int> causes, CausesNamed(cell, model.catalogue, model.reader));
    for (const int cause : causes) names.push_back(model.catalogue.causes(cause).name());
    return names.empty() ? "healthy" : absl::StrJoin(names, "; ");
  }
  const std::string key = KeyOf(cell);
  for (const v1::Cause& cause : model.catalogue.causes()) {
    if (cause.column() != column) continue;
    if (KeyOf(names.emplace_back(cause.value())) == key || (cause.healthy() && MeansHealthy(cell)))
      return cause.value();
  }
  if (model.catalogue.knowledge() == v1::KNOWLEDGE_NETWORK) return NoSuch("state", cell, names);
  return Abbreviated(cell, 1024);
}

absl::StatusOr<std::vector<datasets::Outcome>> OutcomesOf(datasets::Stores& stores, const std::string& name) {
  ASSIGN_OR_RETURN(const LiveModel live, RequireModel<DiagnosisModel>(stores, name));
  std::vector<datasets::Outcome> outcomes;
  for (const v1::Cause& cause : live.As<DiagnosisModel>().catalogue.causes()) {
    if (!cause.column().empty() && (outcomes.empty() || outcomes.back().name != cause.column()))
      outcomes.push_back({cause.column(), std::bind_front(ReadCause, live, cause.column())});
  }
  return outcomes;
}

// New cases need their causes, and may lack signs. Other rows need all of their dataset's columns.
absl::Status CheckAppendedRows(const common::v1::Dataset& dataset, const google::protobuf::Any& details,
                               const datasets::Frame& rows) {
  std::vector<std::string> needed(dataset.columns().begin(), dataset.columns().end());
  if (v1::DiagnosisCard card; details.UnpackTo(&card)) {
    for (const v1::CaseColumn& column : card.columns()) {
      if (column.role() != v1::CASE_COLUMN_ROLE_CAUSE) std::erase(needed, column.name());
      if (const auto own = rows.Find(column.name()); own && column.role() == v1::CASE_COLUMN_ROLE_READING)
        RETURN_IF_ERROR(rows.columns()[*own].ambiguity);
    }
    for (const std::string& name : rows.names()) {
      if (!name.starts_with("column ") &&
          std::ranges::count(dataset.columns(), Squeezed(name), Squeezed) == 0) {
        return InvalidArgument("the dataset has no column ", Quoted(name), "; it has: ",
                               ListChoices({dataset.columns().begin(), dataset.columns().end()}));
      }
    }
  }
  return datasets::RequireColumns(rows, std::move(needed));
}

}  // namespace

datasets::Learner LearnerOf(datasets::Stores& stores) {
  return {.in_percent = datasets::AlwaysInPercent,
          .outcomes_of = std::bind_front(OutcomesOf, std::ref(stores)),
          .check_rows = CheckAppendedRows};
}

absl::Status SetGauges(datasets::Stores& stores, server::Metrics& metrics, const std::string& model) {
  ASSIGN_OR_RETURN(const auto answers, stores.answers->WithOutcomes(model, 0, kWindow));
  double confirmed = 0, right = 0;
  for (const common::v1::LoggedAnswer& answer : answers) {
    for (const auto& [column, said] : answer.answer().texts()) {
      const auto found = answer.outcome().texts().find(column);
      if (found == answer.outcome().texts().end()) continue;
      const std::vector<std::string_view> causes = absl::StrSplit(found->second, "; ");
      ++confirmed;
      right += found->second == said || std::ranges::count(causes, said) > 0 ? 1 : 0;
    }
  }
  if (confirmed > 0) {
    metrics.SetGauge("tundish_live_top_1", "Share of the latest confirmed causes that had been ranked first.",
                     {{"model", model}}, right / confirmed);
  }
  return absl::OkStatus();
}

}  // namespace tundish::diagnosis
