#include "services/diagnosis/training_job.h"

#include <absl/strings/str_format.h>

#include "common/base/text.h"
#include "services/diagnosis/diagnosis_model.h"
#include "services/diagnosis/model_file.h"
#include "services/diagnosis/training.h"

namespace tundish::diagnosis {
namespace {

constexpr int kMinContestCases = 10;

// Cases that neither the new version nor the live one has seen, with the names of their causes.
struct HeldOut {
  datasets::Frame frame;
  std::vector<std::vector<std::string>> causes;
};

HeldOut HoldOut(const datasets::TrainingRows& rows, Prepared& prepared) {
  const std::vector<bool> is_held = rows.ForTheContest(prepared.table.rows, prepared.table.groups);
  HeldOut out;
  learning::Rows kept, held;
  for (int i = 0; i < prepared.table.size(); ++i) {
    (is_held[i] ? held : kept).push_back(i);
    if (!is_held[i]) continue;
    std::vector<std::string>& names = out.causes.emplace_back();
    for (const int cause : prepared.causes[i]) names.push_back(prepared.catalogue.causes(cause).name());
  }
  out.frame = rows.frame.Select(learning::Take(prepared.table.rows, held));
  prepared.Keep(kept);
  return out;
}

// The mean squared error of all causes' probabilities, summed for each case. A cause that the model lacks
// counts 1.
absl::StatusOr<double> BrierScore(const DiagnosisModel& model, const HeldOut& held) {
  std::vector<SignReader::Bound> columns;
  for (const datasets::Series& series : held.frame.columns()) {
    const auto target = model.reader.Find(series.name);
    if (!target || model.other_columns.contains(Squeezed(series.name))) continue;
    ASSIGN_OR_RETURN(columns.emplace_back(), model.reader.Bind(series, *target));
  }
  double sum = 0;
  std::vector<std::string> notes;
  for (int row = 0; row < held.frame.rows(); ++row) {
    Observation seen{.signs = std::vector<float>(model.catalogue.signs_size(), NAN), .all_causes = true};
    // Training has left such cells out too.
    for (const SignReader::Bound& column : columns)
      model.reader.Read(column, row, seen.signs, notes).IgnoreError();
    ASSIGN_OR_RETURN(const Belief belief, model.reasoner->Infer(seen));
    sum += held.causes[row].size();
    for (const auto& [cause, probability, recorded] : belief.chances) {
      const bool is_true = std::ranges::count(held.causes[row], model.catalogue.causes(cause).name()) > 0;
      sum += probability * (probability - (is_true ? 2 : 0));
    }
  }
  return sum / held.frame.rows();
}

absl::Status Compare(const model_registry::LiveModel& live, std::string_view body, const HeldOut& held,
                     model_registry::Contest& contest) {
  if (held.frame.rows() < kMinContestCases) {
    contest.in_words = absl::StrCat("only ", Counted(held.frame.rows(), "new case"),
                                    " could be held out to compare it with version ", live.version);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const auto challenger, DiagnosisModel::Load(body));
  ASSIGN_OR_RETURN(const double ours, BrierScore(*challenger, held));
  ASSIGN_OR_RETURN(const double theirs, BrierScore(live.As<DiagnosisModel>(), held));
  contest.no_worse = ours <= theirs;
  contest.in_words =
      absl::StrFormat("on %d new cases that neither saw, its Brier score is %.3g against version %d's %.3g",
                      held.frame.rows(), ours, live.version, theirs);
  return absl::OkStatus();
}

}  // namespace

absl::Status RunTraining(datasets::Stores& stores, const snapshot::Follower& graphs, jobs::JobRun& run) {
  v1::TrainDiagnosisModelRequest request;
  ASSIGN_OR_RETURN(auto rows, datasets::TrainingRows::Load(stores, run, request, datasets::AlwaysInPercent,
                                                           /*any_column=*/true));
  const v1::DiagnosisSettings& settings = request.settings();
  Trained trained;
  HeldOut held;
  if (!request.network().empty()) {
    ASSIGN_OR_RETURN(trained, FromBif(request.network(), request.network_file(), settings));
    rows.learnt.clear_settings();
  } else {
    snapshot::SnapshotPtr graph;
    if (!settings.graph().empty()) {
      ASSIGN_OR_RETURN(graph, graphs.Pinned(settings.graph(), settings.graph_revision()));
    }
    ASSIGN_OR_RETURN(Material material,
                     Material::Read(rows.frame, rows.learnt.dataset_rows(), graph.get(), settings));
    if (rows.opponent) held = HoldOut(rows, material.prepared);
    ASSIGN_OR_RETURN(trained, Train(material, rows.source, std::bind_front(&jobs::JobRun::Report, &run)));
    rows.learnt.set_retrain_after(settings.has_retrain_after() ? settings.retrain_after()
                                                               : kDefaultRetrainAfter);
  }
  const std::string body = trained.model.SerializeAsString();
  return rows.Publish(
      stores, run, SealModel(ModelKind::kDiagnosis, body, rows.learnt), trained.card,
      [&](model_registry::Contest& contest) { return Compare(rows.opponent, body, held, contest); });
}

}  // namespace tundish::diagnosis
