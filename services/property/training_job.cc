#include "services/property/training_job.h"

#include <absl/strings/str_format.h>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time.h"
#include "services/property/column_names.h"
#include "services/property/property_model.h"

namespace tundish::property {
namespace {

using datasets::Frame;

constexpr int kMaxOutcomeRows = 200'000;
constexpr int kMinContestRows = 10;

absl::Status AppendOutcomes(const datasets::AnswerLog::Answers& answers, Frame& frame) {
  google::protobuf::RepeatedPtrField<common::v1::Record> records;
  for (const common::v1::LoggedAnswer& answer : answers)
    (*records.Add() = answer.inputs()).MergeFrom(answer.outcome());
  ASSIGN_OR_RETURN(const Frame outcomes, Frame::Read(records, InPercent, "outcomes"));
  frame.Append(outcomes);
  return absl::OkStatus();
}

// Rows that neither the new version nor the live one has seen, for comparing them.
struct HeldOut {
  Frame frame;
  Matrix y;
};

// Takes the newest third of the heats that came wholly after `first_new_row` out of the set.
HeldOut HoldOut(const Frame& frame, int first_new_row, Prepared& prepared) {
  TrainingSet& set = prepared.set;
  std::vector<bool> seen(prepared.card.groups());
  for (size_t i = 0; i < prepared.rows.size(); ++i)
    seen[set.groups[i]] = seen[set.groups[i]] || prepared.rows[i] < first_new_row;
  // Groups are numbered in the order of their first rows.
  const int first_held = seen.size() - (std::ranges::count(seen, false) + 2) / 3;
  std::vector<int> kept;
  std::vector<int> held;
  for (int i = 0; i < prepared.rows.size(); ++i) (set.groups[i] >= first_held ? held : kept).push_back(i);
  const auto pick = [](const std::vector<int>& values, const std::vector<int>& places) {
    std::vector<int> picked;
    picked.reserve(places.size());
    for (const int place : places) picked.push_back(values[place]);
    return picked;
  };
  HeldOut out{frame.Select(pick(prepared.rows, held)), set.y(held, Eigen::placeholders::all)};
  set.x = set.x(kept, Eigen::placeholders::all).eval();
  set.y = set.y(kept, Eigen::placeholders::all).eval();
  set.groups = pick(set.groups, kept);
  set.grades = pick(set.grades, kept);
  prepared.rows = pick(prepared.rows, kept);
  prepared.card.set_rows_used(kept.size());
  prepared.card.set_groups(first_held);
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

absl::StatusOr<model_registry::Contest> Compare(const model_registry::LiveModel& live, std::string_view bytes,
                                                const HeldOut& held) {
  model_registry::Contest contest{.against = live.version};
  if (held.frame.rows() < kMinContestRows) {
    contest.in_words =
        absl::StrCat("only ", Counted(held.frame.rows(), "outcome"),
                     " of new heats could be held out to compare it with version ", live.version);
    return contest;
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
  return contest;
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
    const auto add = [&](std::string_view name, double value) {
      common::v1::Score* score = card.add_scores();
      score->set_name(absl::StrCat(report.target(), " ", name));
      score->set_value(value);
      return score;
    };
    common::v1::Score* mae = add("MAE", overall.mae().value());
    mae->set_baseline(report.baseline_mae());
    mae->set_lower_is_better(true);
    add("R²", overall.r2().value());
    add("share within 9 %", overall.within_9_percent().value());
    add("coverage of the 90 % interval", overall.coverage());
  }
  card.mutable_details()->PackFrom(details);
  return card;
}

}  // namespace

absl::Status CheckSettings(const v1::TrainingSettings& settings) {
  if (!settings.method().empty() && settings.method() != "blend" && settings.method() != "gcn") {
    return InvalidArgument(Quoted(settings.method()), " is not a method; there are: \"blend\", \"gcn\"");
  }
  if (RetrainAfter(settings) != 0 && RetrainAfter(settings) < 40)
    return InvalidArgument("retrain_after must be at least 40, or 0 for never");
  return absl::OkStatus();
}

stored::TrainingJob RetrainingOf(const common::v1::ModelVersion& version) {
  v1::PropertyCard card;
  version.card().details().UnpackTo(&card);
  stored::TrainingJob job;
  job.set_dataset(version.card().dataset());
  job.set_settings(card.settings().SerializeAsString());
  job.set_with_outcomes(true);
  return job;
}

int RetrainAfter(const v1::TrainingSettings& settings) {
  return settings.has_retrain_after() ? settings.retrain_after() : 500;
}

absl::Status RunTraining(Stores& stores, int keep_automatic_versions, jobs::JobRun& run) {
  const absl::Time start = absl::Now();
  const std::string& name = run.job().subject();
  stored::TrainingJob job;
  v1::TrainingSettings settings;
  RETURN_IF_ERROR(run.ReadSpec(job));
  if (!settings.ParseFromString(job.settings())) return absl::DataLossError("the job's settings are damaged");

  run.Report(0, "cleaning the data");
  ASSIGN_OR_RETURN(const common::v1::Dataset dataset, stores.datasets.Get(job.dataset()));
  ASSIGN_OR_RETURN(Frame frame, stores.datasets.Load(job.dataset()));
  std::string source = Abbreviated(absl::StrJoin(dataset.files(), ", "), 300);
  model_registry::LiveModel live;
  int new_outcomes = 0;
  if (job.against() != 0) {
    ASSIGN_OR_RETURN(live, stores.models.Load(name, job.against()));
    // Counted first: any that come in between are then taken for seen, never the other way round.
    ASSIGN_OR_RETURN(new_outcomes,
                     stores.answers->CountWithOutcomes(name, live.As<PropertyModel>().outcomes_until_ms));
  }
  if (job.with_outcomes()) {
    ASSIGN_OR_RETURN(const auto outcomes, stores.answers->WithOutcomes(name, 0, kMaxOutcomeRows));
    RETURN_IF_ERROR(AppendOutcomes(outcomes, frame));
    if (!outcomes.empty()) absl::StrAppend(&source, " and ", Counted(outcomes.size(), "outcome"));
    new_outcomes = std::min<int>(new_outcomes, outcomes.size());
  }
  const int64_t outcomes_until_ms = NowMs();
  ASSIGN_OR_RETURN(Prepared prepared, Prepare(frame, settings));
  RETURN_IF_ERROR(prepared.objection);
  const HeldOut held = live ? HoldOut(frame, frame.rows() - new_outcomes, prepared) : HeldOut();
  // Only the coils' names are needed from here on, and the frame is larger than the training set.
  frame.KeepOnly(IdentifierColumn(prepared.card));

  ASSIGN_OR_RETURN(
      const Trained trained,
      Train(prepared.set,
            {.method = settings.method() == "gcn" ? Method::kGcn : Method::kBlend,
             .seed = settings.seed(),
             .progress = [&](double fraction, std::string_view stage) { run.Report(fraction, stage); },
             .epoch = [&](const neural::EpochReport& report) { run.AddLossPoint(report); }}));
  const std::string bytes = SavePropertyModel(frame, prepared, trained, outcomes_until_ms);
  common::v1::ModelCard card = CardOf(prepared, trained, source);
  card.set_dataset(job.dataset());
  card.set_automatic(job.against() != 0);
  card.set_training_seconds(absl::ToDoubleSeconds(absl::Now() - start));
  if (!live) return stores.models.registry().Publish(run, name, bytes, card, job.promote());
  ASSIGN_OR_RETURN(model_registry::Contest contest, Compare(live, bytes, held));
  contest.keep = keep_automatic_versions;
  card.add_notes(absl::StrCat("Retrained automatically; ", contest.in_words, "."));
  return stores.models.registry().PublishAutomatic(run, name, bytes, card, contest);
}

}  // namespace tundish::property
