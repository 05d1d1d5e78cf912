#include "tools/simulator/mes.h"

#include "common/base/status.h"
#include "tundish/common/v1/datasets.pb.h"
#include "tundish/diagnosis/v1/unit_causes.pb.h"
#include "tundish/property/v1/property.pb.h"
#include "tundish/route/v1/route.pb.h"

namespace tundish::simulator {
namespace {

constexpr int kHeatsAtOnce = 200;
// In heats: how long the laboratory takes, and an investigation, which every fourth heat gets.
constexpr int kLabDelay = 2, kInvestigationDelay = 20, kInvestigated = 4;

// A model that is still in training has no live version.
absl::Status UnlessUntrained(const absl::Status& status) {
  return absl::IsNotFound(status) || absl::IsFailedPrecondition(status) ? absl::OkStatus() : status;
}

absl::StatusOr<bool> IsSimulated(const std::optional<client::Client>& service, std::string_view model) {
  if (!service) return false;
  ASSIGN_OR_RETURN(const std::string file, FirstFileOf(*service, model));
  return file == "simulated-strip.csv" || file == "finishing-simulated.csv";
}

// Reports heats `begin` to `end`, the last of them rolled at `last`, and the investigations that end
// meanwhile.
absl::Status Send(const Mes& mes, int begin, int end, absl::Time last) {
  graph::v1::RecordUnitsRequest units;
  diagnosis::v1::ConfirmUnitCausesRequest causes;
  causes.set_graph(kCasterGraph);
  for (int heat = begin; heat < end; ++heat) {
    ASSIGN_OR_RETURN(const Production made, Produce(heat, last - (end - 1 - heat) * kTapToTap));
    units.mutable_units()->Add(made.units.begin(), made.units.end());
    if (heat <= kInvestigationDelay || heat % kInvestigated != 0) continue;
    ASSIGN_OR_RETURN(const Production earlier, Produce(heat - kInvestigationDelay, last));
    for (const Production::Truth& truth : earlier.causes) *causes.add_cases() = earlier.CaseOf(truth);
  }
  graph::v1::RecordUnitsResponse recorded;
  RETURN_IF_ERROR(mes.graph.Call(units, recorded));
  diagnosis::v1::ConfirmUnitCausesResponse confirmed;
  return causes.cases().empty() ? absl::OkStatus() : mes.diagnosis.Call(causes, confirmed);
}

absl::Status SendLabResult(const client::Client& property, int heat) {
  ASSIGN_OR_RETURN(const Production made, Produce(heat, absl::Now()));
  const common::v1::Record& result = made.lab_results.front();
  std::vector<Column> columns = {Column("id")};
  columns[0].AddText(result.id());
  for (const auto& [name, value] : result.numbers()) columns.emplace_back(name).AddNumber(value);
  ASSIGN_OR_RETURN(const Table table, Table::Make("simulated-laboratory", std::move(columns)));
  common::v1::RecordOutcomesRequest request;
  request.set_model(kStripModel);
  common::v1::RecordOutcomesResponse response;
  return property.Upload(request, table, response);
}

}  // namespace

absl::StatusOr<std::string> FirstFileOf(const client::Client& service, std::string_view model) {
  common::v1::ListDatasetsRequest request;
  request.set_model(model);
  std::string file;
  do {
    common::v1::ListDatasetsResponse page;
    RETURN_IF_ERROR(service.Call(request, page));
    if (!page.datasets().empty()) file = page.datasets().rbegin()->files(0);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return file;
}

absl::StatusOr<int> Mes::NextHeat() const {
  int sent = 0, missing = 1 << 20;
  while (sent + 1 < missing) {
    const int heat = (sent + missing) / 2;
    graph::v1::GetUnitRequest request;
    request.set_id(HeatId(heat));
    graph::v1::GetUnitResponse response;
    const absl::Status status = graph.Call(request, response);
    if (!absl::IsNotFound(status)) RETURN_IF_ERROR(status);
    (status.ok() ? sent : missing) = heat;
  }
  return missing;
}

absl::Status Mes::SendHistory() const {
  const absl::Time now = absl::Now();
  ASSIGN_OR_RETURN(const int first, NextHeat());
  for (int begin = first; begin <= kHistoryHeats; begin += kHeatsAtOnce) {
    const int last = std::min(begin + kHeatsAtOnce - 1, kHistoryHeats);
    RETURN_IF_ERROR(Send(*this, begin, last + 1, now - (kHistoryHeats - last) * kTapToTap));
  }
  return absl::OkStatus();
}

absl::Status Mes::Play(int heat) const {
  const absl::Time now = absl::Now();
  RETURN_IF_ERROR(Send(*this, heat, heat + 1, now));
  ASSIGN_OR_RETURN(const Production made, Produce(heat, now));
  property::v1::PredictPropertiesRequest coils;
  coils.set_model(kStripModel);
  route::v1::RecommendRoutesRequest thin;
  thin.set_model(kFinishingModel);
  thin.set_at("Hot mill");
  for (const common::v1::Record& tested : made.lab_results) {
    common::v1::Record& coil = *coils.add_coils() = made.ValuesOf(tested.id());
    coil.set_id(tested.id());
    if (coil.numbers().contains("crown_um")) *thin.add_units() = coil;
  }
  ASSIGN_OR_RETURN(const bool predicts, IsSimulated(property, kStripModel));
  if (property::v1::PredictPropertiesResponse predicted; predicts) {
    RETURN_IF_ERROR(UnlessUntrained(property->Call(coils, predicted)));
    if (predicted.model_version() > 0 && heat > kHistoryHeats + kLabDelay)
      RETURN_IF_ERROR(SendLabResult(*property, heat - kLabDelay));
  }
  ASSIGN_OR_RETURN(const bool advises, IsSimulated(route, kFinishingModel));
  route::v1::RecommendRoutesResponse advised;
  return advises && !thin.units().empty() ? UnlessUntrained(route->Call(thin, advised)) : absl::OkStatus();
}

}  // namespace tundish::simulator
