#include "services/diagnosis/failure/training_job.h"

#include "common/model_registry/card.h"
#include "services/diagnosis/failure/training.h"
#include "services/diagnosis/model_file.h"

namespace tundish::diagnosis::failure {
namespace {

common::v1::ModelCard CardOf(const Prepared& prepared, const Trained& trained, const std::string& source) {
  const v1::FailureCard& details = prepared.card;
  common::v1::ModelCard card;
  card.set_method("Kalman filters, boosted trees and survival curves");
  card.set_data(absl::StrCat(details.rows_used(), " of ", Counted(details.rows_read(), "row"), " from ",
                             source, ": ", Counted(details.machines(), "machine"), ", ",
                             Counted(details.failures(), "failure"), " and ", details.still_running(),
                             " still running; each life was scored by models that had not seen it"));
  card.set_seed(details.settings().seed());
  card.set_baseline("the overall rate of failure within the window");
  card.set_device("cpu");
  (*card.mutable_settings())["age"] = !trained.model.uses_age() ? "not an input"
                                      : trained.model.time_is_age()
                                          ? "the time"
                                          : "since the first reading or the last repair";
  card.mutable_notes()->Assign(prepared.notes.begin(), prepared.notes.end());
  if (details.failures() < 10) card.add_notes("With fewer than ten failures, the probabilities are rough.");
  for (int w = 0; w < details.windows_size(); ++w) {
    const std::string name = absl::StrCat("Brier within ", details.windows(w), " ", details.time_unit());
    model_registry::AddScore(card, Trimmed(name), trained.briers[w].first, trained.briers[w].second)
        .set_lower_is_better(true);
  }
  card.mutable_details()->PackFrom(details);
  return card;
}

}  // namespace

absl::Status RunFailureTraining(datasets::Stores& stores, jobs::JobRun& run) {
  v1::FailureSettings settings;
  ASSIGN_OR_RETURN(const auto rows,
                   datasets::TrainingRows::Load(stores, run, settings, datasets::AlwaysInPercent));
  ASSIGN_OR_RETURN(const Prepared prepared, Prepare(rows.frame, settings));
  RETURN_IF_ERROR(prepared.objection);
  constexpr std::string_view kStage = "learning the remaining life";
  run.Report(0, kStage);
  ASSIGN_OR_RETURN(const Trained trained, Train(prepared, [&](double done) { run.Report(done, kStage); }));
  // It is never retrained automatically, so there is no contest.
  return rows.Publish(
      stores, run, SealModel(ModelKind::kFailure, trained.model.SerializeAsString(), rows.learnt),
      CardOf(prepared, trained, rows.source), [](model_registry::Contest&) { return absl::OkStatus(); });
}

}  // namespace tundish::diagnosis::failure
