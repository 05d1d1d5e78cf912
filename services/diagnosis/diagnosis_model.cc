#include "services/diagnosis/diagnosis_model.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "services/diagnosis/cases/case_reasoner.h"
#include "services/diagnosis/graph/noisy_or.h"
#include "services/diagnosis/inference/network_reasoner.h"

namespace tundish::diagnosis {
namespace {

absl::Status SetReasoner(const stored::Model& stored, DiagnosisModel& model) {
  const v1::Catalogue& catalogue = model.catalogue;
  absl::Status unfit = absl::DataLossError("its network does not fit its signs");
  if (stored.has_graph()) {
    ASSIGN_OR_RETURN(FaultGraph graph, FaultGraph::Load(stored.graph()));
    if (graph.nodes() != catalogue.signs_size() || graph.causes() != catalogue.causes_size()) return unfit;
    auto reasoner = std::make_unique<NoisyOrReasoner>(std::move(graph));
    model.graph = &reasoner->graph();
    model.reasoner = std::move(reasoner);
  } else if (!stored.bif().empty()) {
    ASSIGN_OR_RETURN(BayesianNetwork network, ParseBif(stored.bif()));
    if (!std::ranges::equal(network.graph.states, catalogue.signs(), {}, {}, &v1::Sign::states_size) ||
        std::reduce(network.graph.states.begin(), network.graph.states.end()) != catalogue.causes_size())
      return unfit;
    model.reasoner = MakeNetworkReasoner(std::move(network), catalogue);
  } else {
    ASSIGN_OR_RETURN(model.reasoner, MakeCaseReasoner(stored.classifiers(), catalogue));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<DiagnosisModel>> DiagnosisModel::Load(std::string_view body) {
  stored::Model stored;
  v1::Catalogue catalogue;
  if (!stored.ParseFromString(body) || !catalogue.ParseFromString(stored.catalogue()))
    return absl::DataLossError("it is damaged");
  auto model = std::make_shared<DiagnosisModel>(std::move(catalogue));
  RETURN_IF_ERROR(SetReasoner(stored, *model));
  ASSIGN_OR_RETURN(model->past, PastCases::Load(std::move(*stored.mutable_past()), model->catalogue));
  for (const std::string& column : stored.other_columns()) model->other_columns.insert(Squeezed(column));
  for (const v1::Cause& cause : model->catalogue.causes())
    model->other_columns.insert(Squeezed(cause.column()));
  return model;
}

absl::StatusOr<std::vector<char>> DiagnosisModel::ScopeOf(std::string_view equipment) const {
  if (equipment.empty()) return std::vector<char>();
  if (graph == nullptr || catalogue.equipment().empty())
    return InvalidArgument("this model knows no equipment");
  std::vector<std::string> names;
  std::ranges::transform(catalogue.equipment(), std::back_inserter(names), &v1::Equipment::name);
  auto name = std::ranges::find(names, equipment);
  if (name == names.end()) name = std::ranges::find(names, Squeezed(equipment), Squeezed);
  if (name == names.end()) return NoSuch("equipment", equipment, names);
  std::vector<char> scope(graph->nodes());
  for (int cause = 0; cause < graph->causes(); ++cause) {
    const auto& path = catalogue.causes(cause).part_path();
    scope[cause] = path.empty() || std::ranges::count(path, *name) > 0;
  }
  graph->MarkAncestors(scope);
  scope.resize(graph->causes());
  return scope;
}

v1::Catalogue DiagnosisModel::CatalogueFor(const std::vector<char>& scope) const {
  v1::Catalogue part = catalogue;
  if (scope.empty()) return part;
  part.clear_signs();
  part.clear_causes();
  part.clear_points();
  absl::flat_hash_set<std::string_view> points;
  for (int node = 0; node < graph->nodes(); ++node) {
    const auto is_in_scope = [&](const FaultGraph::Link& parent) { return scope[parent.other] != 0; };
    if (node < graph->causes() ? !scope[node] : std::ranges::none_of(graph->Parents(node), is_in_scope))
      continue;
    points.insert((*part.add_signs() = catalogue.signs(node)).point());
    if (node < graph->causes()) *part.add_causes() = catalogue.causes(node);
  }
  for (const v1::MeasurementPoint& point : catalogue.points()) {
    if (points.contains(point.name())) *part.add_points() = point;
  }
  return part;
}

}  // namespace tundish::diagnosis
