#include "services/property/training_job.h"

#include <absl/strings/str_format.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/learning/splits.h"
#include "common/model_registry/card.h"
#include "services/property/column_names.h"
#include "services/property/property_model.h"

namespace tundish::property {
namespace {

using datasets::Frame;

constexpr int kMinContestRows = 10;

int RetrainAfter(const v1::TrainingSettings& settings) {
  return settings.has_retrain_after() ? settings.retrain_after() : 500;
}

// Rows that neither the new version nor the live one has seen, for comparing them.
struct HeldOut {
  Frame frame;
  Matrix y;
};

// Takes the rows for the contest out of the set.
HeldOut HoldOut(const datasets::TrainingRows& rows, Prepared& prepared) {
  using learning::Take;
  TrainingSet& set = prepared.set;
  const std::vector<bool> is_held = rows.ForTheContest(prepared.rows, set.groups);
  std::vector<int> kept;
  std::vector<int> held;
  for (int i = 0; i < prepared.rows.size(); ++i) (is_held[i] ? held : kept).push_back(i);
  HeldOut out{rows.frame.Select(Take(prepared.rows, held)), set.y(held, Eigen::placeholders::all)};
  set.x = set.x(kept, Eigen::placeholders::all).eval();
  set.y = set.y(kept, Eigen::placeholders::all).eval();
  set.groups = Take(set.groups, kept);
  set.grades = Take(set.grades, kept);
  prepared.rows = Take(prepared.rows, kept);
  absl::flat_hash_map<int, int> renumbered;
  for (int& group : set.groups) group = renumbered.try_emplace(group, renumbered.size()).first->second;
  prepared.card.set_rows_used(kept.size());
  prepared.card.set_groups(renumbered.size());
  return out;
}

// For each target; 0 for one without results.
absl::StatusOr<Eigen::ArrayXf> MeanErrors(const PropertyModel& model, const HeldOut& held) {
  ASSIGN_OR_RETURN(const Matrix x, model.encoder.EncodeRows(held.frame, held.frame.AllRows()));
  const Eigen::ArrayXXf errors = (model.regressor->Predict(x).value - held.y).array().abs();
  return (errors.isNaN().select(0, errors).colwise().sum() /
          errors.isFinite().cast<float>().colwise().sum().max(1))
      .transpose()
      .eval();
}

absl::Status Compare(const model_registry::LiveModel& live, std::string_view bytes, const HeldOut& held,
                     model_registry::Contest& contest) {
  if (held.frame.rows() < kMinContestRows) {
    contest.in_words =
        absl::StrCat("only ", Counted(held.frame.rows(), "outcome"),
                     " of new heats could be held out to compare it with version ", live.version);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const auto challenger, LoadPropertyModel(bytes));
  ASSIGN_OR_RETURN(const Eigen::ArrayXf ours, MeanErrors(*challenger, held));
  ASSIGN_OR_RETURN(const Eigen::ArrayXf theirs, MeanErrors(live.As<PropertyModel>(), held));
  contest.no_worse = (theirs > 0).select(ours / theirs, 1).mean() <= 1;
  contest.in_words =
      absl::StrCat("on ", held.frame.rows(), " new coils that neither saw, its MAE against version ",
                   live.version, "'s is");
  for (int t = 0; t < ours.size(); ++t)
    absl::StrAppendFormat(&contest.in_words, "%s %.4g against %.4g for %s", t == 0 ? "" : ",", ours[t],
                          theirs[t], challenger->targets[t]);
  return absl::OkStatus();
}

common::v1::ModelCard CardOf(const Prepared& prepared, const Trained& trained, const std::string& source) {
  common::v1::ModelCard card;
  const v1::TrainingSettings& settings = prepared.card.settings();
  card.set_method(settings.method().empty() ? "blend" : settings.method());
  card.set_data(absl::StrCat(prepared.card.rows_used(), " of ", Counted(prepared.card.rows_read(), "row"),
                             " from ", source, ", in ", Counted(prepared.card.groups(), "heat"), " (",
                             prepared.heats_in_words,
                             "); each was scored by models that had not seen its heat"));
  card.mutable_settings()->insert(trained.settings.begin(), trained.settings.end());
  card.set_seed(settings.seed());
  card.set_baseline("the mean of the training results");
  card.set_device(trained.device);
  card.mutable_notes()->Assign(trained.notes.begin(), trained.notes.end());
  v1::PropertyCard details = prepared.card;
  *details.mutable_router() = trained.router;
  for (const v1::TargetReport& report : trained.targets) {
    const v1::SubsetScores& overall = (*details.add_targets() = report).scores(0);
    using model_registry::AddScore;
    const std::string& target = report.target();
    AddScore(card, target + " MAE", overall.mae().value(), report.baseline_mae()).set_lower_is_better(true);
    AddScore(card, target + " R²", overall.r2().value());
    AddScore(card, target + " share within 9 %", overall.within_9_percent().value());
    AddScore(card, target + " coverage of the 90 % interval", overall.coverage());
  }
  card.mutable_details()->PackFrom(details);
  return card;
}

}  // namespace

absl::Status CheckSettings(const v1::TrainingSettings& settings) {
  if (!settings.method().empty() && settings.method() != "blend" && settings.method() != "gcn") {
    return InvalidArgument(Quoted(settings.method()), " is not a method; there are: \"blend\", \"gcn\"");
  }
  return datasets::CheckRetrainAfter(RetrainAfter(settings));
}

absl::Status RunTraining(datasets::Stores& stores, jobs::JobRun& run) {
  v1::TrainingSettings settings;
  ASSIGN_OR_RETURN(auto rows, datasets::TrainingRows::Load(stores, run, settings, InPercent));
  rows.learnt.set_retrain_after(RetrainAfter(settings));
  run.Report(0, "cleaning the data");
  ASSIGN_OR_RETURN(Prepared prepared, Prepare(rows.frame, settings));
  RETURN_IF_ERROR(prepared.objection);
  const HeldOut held = rows.opponent ? HoldOut(rows, prepared) : HeldOut();
  // Only the coils' names are needed from here on, and the frame is larger than the training set.
  rows.frame.KeepOnly(IdentifierColumn(prepared.card));

  ASSIGN_OR_RETURN(
      const Trained trained,
      Train(prepared.set,
            {.method = settings.method() == "gcn" ? Method::kGcn : Method::kBlend,
             .seed = settings.seed(),
             .progress = [&](double fraction, std::string_view stage) { run.Report(fraction, stage); },
             .epoch = [&](const neural::EpochReport& report) { run.AddLossPoint(report); }}));
  const std::string bytes = SavePropertyModel(rows.frame, prepared, trained, rows.learnt);
  return rows.Publish(
      stores, run, bytes, CardOf(prepared, trained, rows.source),
      [&](model_registry::Contest& contest) { return Compare(rows.opponent, bytes, held, contest); });
}

}  // namespace tundish::property
