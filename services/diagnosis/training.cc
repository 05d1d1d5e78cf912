#include "services/diagnosis/training.h"

#include <absl/strings/str_format.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/model_registry/card.h"
#include "services/diagnosis/cases/case_reasoner.h"
#include "services/diagnosis/cases/past_cases.h"
#include "services/diagnosis/cases/train_classifier.h"
#include "services/diagnosis/graph/graph_reader.h"
#include "services/diagnosis/graph/missing_signs.h"
#include "services/diagnosis/graph/refinement.h"
#include "services/diagnosis/inference/network_reasoner.h"

namespace tundish::diagnosis {
namespace {

constexpr int kMostRefiningCases = 20'000;

using model_registry::AddScore;

void AddHeldOutScores(const v1::DiagnosisCard& details, bool name_columns, common::v1::ModelCard& card) {
  for (const v1::HiddenSignScores& scores : details.held_out()) {
    if (scores.hidden() != 0 && scores.hidden() != 0.5) continue;
    const std::string column = name_columns ? scores.column() + " " : "";
    const std::string_view hidden = scores.hidden() == 0 ? "" : ", half of the signs hidden";
    AddScore(card, absl::StrCat(column, "top-1", hidden), scores.top_1(), scores.baseline_top_1());
    if (scores.hidden() == 0 && scores.top_1() <= scores.baseline_top_1()) {
      card.add_notes(absl::StrCat("On held-out cases it ranks ", Quoted(scores.column()),
                                  " no better than always naming the commonest value."));
    }
    if (scores.has_log_loss())
      AddScore(card, absl::StrCat(column, "log-loss", hidden), scores.log_loss()).set_lower_is_better(true);
  }
}

// The cases that have a value in the column whose causes are from `first` up to `end`.
CaseSet CasesOf(const Material& material, int first, int end) {
  const Prepared& prepared = material.prepared;
  CaseSet all{prepared.table.x, ShapesOf(prepared.catalogue), {}, end - first, prepared.table.groups};
  for (const auto& [name, deviation] : material.settings.noise()) {
    const auto target = SignReader(prepared.catalogue).Find(name);
    if (target) all.signs[target->place].noise = deviation;
  }
  learning::Rows labelled;
  for (const std::vector<int>& causes : prepared.causes) {
    const auto own = std::ranges::find_if(causes, [&](int cause) { return cause >= first && cause < end; });
    if (own != causes.end()) labelled.push_back(all.labels.size());
    all.labels.push_back(own == causes.end() ? -1 : *own - first);
  }
  return all.Select(labelled);
}

absl::Status TrainOnCases(const Material& material, Progress progress, Trained& trained,
                          v1::DiagnosisCard& details) {
  const auto& causes = material.prepared.catalogue.causes();
  const int columns = material.prepared.table.labels.size();
  for (int first = 0, end = 0, done = 0; done < columns; first = end, ++done) {
    const std::string& column = causes[first].column();
    while (end < causes.size() && causes[end].column() == column) ++end;
    ASSIGN_OR_RETURN(
        TrainedClassifier classifier,
        TrainClassifier(CasesOf(material, first, end), material.settings.seed(),
                        [&](double share) { progress((done + share) / columns, "learning " + column); }));
    *trained.model.add_classifiers() = std::move(classifier.stored);
    for (const v1::HiddenSignScores& scores : classifier.held_out)
      (*details.add_held_out() = scores).set_column(column);
  }
  trained.card.set_method("tan+mixtures+trees");
  trained.card.set_baseline("the commonest cause");
  AddHeldOutScores(details, columns > 1, trained.card);
  return absl::OkStatus();
}

absl::Status TrainOnGraph(const Material& material, const stored::FaultGraph& given, Progress progress,
                          Trained& trained, v1::DiagnosisCard& details) {
  const Prepared& prepared = material.prepared;
  const uint32_t seed = material.settings.seed();
  std::vector<GraphCase> cases;
  for (const int i : learning::SampleRows(prepared.table.size(), kMostRefiningCases, seed)) {
    const auto signs = prepared.table.x.row(i);
    cases.push_back({{signs.begin(), signs.end()}, prepared.causes[i], prepared.table.groups[i]});
  }
  progress(0, "scoring the cases");
  ASSIGN_OR_RETURN(const std::vector<v1::HiddenSignScores> held_out, CrossValidate(given, cases, seed));
  for (const v1::HiddenSignScores& scores : held_out)
    (*details.add_held_out() = scores).set_column(prepared.catalogue.causes(0).column());
  AddHeldOutScores(details, false, trained.card);
  progress(0.5, "refining the probabilities");
  ASSIGN_OR_RETURN(*trained.model.mutable_graph(), Refine(given, cases));

  progress(0.7, "testing with missing signs");
  ASSIGN_OR_RETURN(FaultGraph graph, FaultGraph::Load(trained.model.graph()));
  ASSIGN_OR_RETURN(const auto levels, TestMissingSigns(NoisyOrReasoner(std::move(graph)), seed));
  double count = 0, ours = 0, rules = 0;
  for (const v1::MissingSignScores& level : levels) {
    *details.add_missing_signs() = level;
    count += level.cases();
    ours += level.cases() * level.top_1();
    rules += level.cases() * level.rule_top_1();
  }
  if (count > 0) AddScore(trained.card, "top-1 on the graph's own signs", ours / count, rules / count);
  trained.card.add_notes(
      "The score on the graph's own signs shows whether its faults can be told apart, not whether it is "
      "right.");
  trained.card.set_method("noisy-or");
  trained.card.set_graph_revision(prepared.catalogue.graph_revision());
  trained.card.set_baseline(
      absl::StrCat(held_out.empty() ? "" : "the commonest cause; on the graph's own signs, ",
                   "rules that need all of a fault's signs"));
  return absl::OkStatus();
}

stored::PastCases LatestOf(const Prepared& prepared) {
  const CaseTable& table = prepared.table;
  stored::PastCases past;
  for (int i = std::max(0, table.size() - PastCases::MostFor(prepared.catalogue.signs_size()));
       i < table.size(); ++i) {
    past.add_ids(table.ids[i]);
    past.mutable_signs()->Add(table.x.row(i).begin(), table.x.row(i).end());
    past.add_causes()->mutable_causes()->Assign(prepared.causes[i].begin(), prepared.causes[i].end());
  }
  return past;
}

void Describe(const v1::Catalogue& catalogue, const v1::DiagnosisSettings& settings,
              v1::DiagnosisCard& details) {
  details.set_knowledge(catalogue.knowledge());
  *details.mutable_settings() = settings;
  details.set_sign_count(std::ranges::count(catalogue.signs(), false, &v1::Sign::is_cause));
  details.set_cause_count(std::ranges::count(catalogue.causes(), false, &v1::Cause::aside));
}

void Finish(const v1::Catalogue& catalogue, const v1::DiagnosisCard& details, Trained& trained) {
  trained.model.set_catalogue(catalogue.SerializeAsString());
  trained.card.set_seed(details.settings().seed());
  trained.card.set_device("cpu");
  trained.card.mutable_details()->PackFrom(details);
}

}  // namespace

absl::StatusOr<Material> Material::Read(const datasets::Frame& frame, int table_rows,
                                        const snapshot::Snapshot* graph,
                                        const v1::DiagnosisSettings& settings) {
  Material material{settings};
  absl::StatusOr<Prepared> prepared;
  if (graph == nullptr) {
    prepared = PrepareCases(frame, table_rows, settings);
  } else {
    ASSIGN_OR_RETURN(GraphKnowledge known, ReadGraph(*graph));
    material.network = std::move(known.network);
    material.notes = std::move(known.notes);
    material.settings.set_graph_revision(graph->revision());
    prepared = PrepareForGraph(frame, table_rows, settings, std::move(known.catalogue));
  }
  if (!prepared.ok()) return WithContext(prepared.status(), frame.source());
  material.prepared = *std::move(prepared);
  material.prepared.objection = WithContext(material.prepared.objection, frame.source());
  return material;
}

v1::DiagnosisCard Material::Card() const {
  v1::DiagnosisCard details = prepared.table.card;
  Describe(prepared.catalogue, settings, details);
  return details;
}

absl::StatusOr<Trained> Train(const Material& material, std::string_view source, Progress progress) {
  const Prepared& prepared = material.prepared;
  RETURN_IF_ERROR(prepared.objection);
  Trained trained;
  v1::DiagnosisCard details = material.Card();
  trained.card.mutable_notes()->Assign(material.notes.begin(), material.notes.end());
  RETURN_IF_ERROR(material.network ? TrainOnGraph(material, *material.network, progress, trained, details)
                                   : TrainOnCases(material, progress, trained, details));
  std::string data =
      absl::StrCat(Counted(details.cause_count(), "cause"), " and ", Counted(details.sign_count(), "sign"));
  if (material.network) absl::StrAppend(&data, " of graph ", prepared.catalogue.graph());
  if (details.rows_read() > 0)
    absl::StrAppend(&data, "; ", Counted(details.cases_used(), "case"), " from ",
                    Counted(details.rows_read(), "row"), " of ", source);
  if (!details.held_out().empty()) {
    absl::StrAppend(&data, ", in ", Counted(std::ranges::max(prepared.table.groups) + 1, "group"),
                    "; each was scored by a model that had not seen its group");
  }
  trained.card.set_data(data);
  if (details.ties() > 0)
    trained.card.add_notes(
        absl::StrCat("The labels of ", Counted(details.ties(), "case"), " tie, so they teach nothing."));
  for (const v1::CaseColumn& column : details.columns()) {
    if (column.role() > v1::CASE_COLUMN_ROLE_READING) trained.model.add_other_columns(column.name());
  }
  *trained.model.mutable_past() = LatestOf(prepared);
  Finish(prepared.catalogue, details, trained);
  return trained;
}

absl::StatusOr<Trained> FromBif(const std::string& text, std::string_view file,
                                const v1::DiagnosisSettings& settings) {
  if (file.empty()) file = "the network";
  const absl::StatusOr<BayesianNetwork> network = ParseBif(text);
  if (!network.ok()) return WithContext(network.status(), Abbreviated(file, 200));
  ASSIGN_OR_RETURN(const v1::Catalogue catalogue, CatalogueOf(*network, settings));
  Trained trained;
  trained.model.set_bif(text);
  trained.card.set_method("bayesian-network");
  trained.card.set_data(
      absl::StrCat(Counted(network->variables.size(), "variable"), " from ", Abbreviated(file, 200)));
  trained.card.add_notes(
      "The network is taken as given: it has no held-out scores, and confirmed causes do not change it.");
  v1::DiagnosisCard details;
  Describe(catalogue, settings, details);
  Finish(catalogue, details, trained);
  return trained;
}

}  // namespace tundish::diagnosis
