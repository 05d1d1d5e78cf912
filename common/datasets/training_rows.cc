#include "common/datasets/training_rows.h"

#include <algorithm>

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time.h"

namespace tundish::datasets {
namespace {

constexpr int kMaxOutcomeRows = 200'000;

absl::StatusOr<Frame> FrameOf(const AnswerLog::Answers& answers, InPercent in_percent) {
  google::protobuf::RepeatedPtrField<common::v1::Record> records;
  for (const common::v1::LoggedAnswer& answer : answers)
    (*records.Add() = answer.inputs()).MergeFrom(answer.outcome());
  return Frame::Read(records, in_percent, "outcomes");
}

}  // namespace

absl::Status CheckRetrainAfter(int count) {
  return count == 0 || count >= 40 ? absl::OkStatus()
                                   : InvalidArgument("retrain_after must be at least 40, or 0 for never");
}

stored::TrainingJob RetrainingOf(const stored::Learnt& live) {
  stored::TrainingJob job;
  job.set_dataset(live.dataset());
  job.set_settings(live.settings());
  job.set_with_outcomes(true);
  return job;
}

absl::StatusOr<int> CountNewRows(const Stores& stores, const std::string& model,
                                 const stored::Learnt& learnt) {
  ASSIGN_OR_RETURN(const int outcomes, stores.answers->CountWithOutcomes(model, learnt.outcomes_until_ms()));
  if (learnt.dataset().empty()) return outcomes;
  ASSIGN_OR_RETURN(const common::v1::Dataset dataset, stores.datasets.Get(learnt.dataset()));
  return outcomes + std::max(0, dataset.row_count() - learnt.dataset_rows());
}

absl::StatusOr<TrainingRows> TrainingRows::Load(Stores& stores, jobs::JobRun& run,
                                                google::protobuf::Message& settings, InPercent in_percent,
                                                bool any_column) {
  const std::string& model = run.job().subject();
  stored::TrainingJob job;
  RETURN_IF_ERROR(run.ReadSpec(job));
  if (!settings.ParseFromString(job.settings())) return absl::DataLossError("the job's settings are damaged");
  run.Report(0, "reading the data");
  TrainingRows rows{.promote = job.promote(), .start = absl::Now()};
  if (!job.dataset().empty()) {
    ASSIGN_OR_RETURN(const common::v1::Dataset dataset, stores.datasets.Get(job.dataset()));
    ASSIGN_OR_RETURN(rows.frame, stores.datasets.Load(job.dataset()));
    rows.source = Abbreviated(absl::StrJoin(dataset.files(), ", "), 300);
  }
  rows.learnt.set_dataset(job.dataset());
  rows.learnt.set_settings(job.settings());
  rows.learnt.set_dataset_rows(rows.frame.rows());
  rows.is_new.resize(rows.frame.rows());
  int new_outcomes = 0;
  if (job.against() != 0) {
    ASSIGN_OR_RETURN(rows.opponent, stores.models.Load(model, job.against()));
    const stored::Learnt& seen = rows.opponent.As<LearntModel>().learnt;
    for (int row = seen.dataset_rows(); row < rows.frame.rows(); ++row) rows.is_new[row] = true;
    // Counted first: any that come in between are then taken for seen, never the other way round.
    ASSIGN_OR_RETURN(new_outcomes, stores.answers->CountWithOutcomes(model, seen.outcomes_until_ms()));
  }
  if (job.with_outcomes()) {
    ASSIGN_OR_RETURN(const auto answers, stores.answers->WithOutcomes(model, 0, kMaxOutcomeRows));
    ASSIGN_OR_RETURN(const Frame outcomes, FrameOf(answers, in_percent));
    if (any_column) rows.frame.AddColumnsOf(outcomes);
    rows.frame.Append(outcomes);
    for (int left = outcomes.rows(); left > 0; --left) rows.is_new.push_back(left <= new_outcomes);
    if (!answers.empty())
      absl::StrAppend(&rows.source, rows.source.empty() ? "" : " and ", Counted(answers.size(), "outcome"));
  }
  rows.learnt.set_outcomes_until_ms(NowMs());
  return rows;
}

std::vector<bool> TrainingRows::ForTheContest(std::span<const int> rows, std::span<const int> groups) const {
  std::vector<bool> is_held(groups.empty() ? 0 : std::ranges::max(groups) + 1, true);
  for (size_t i = 0; i < rows.size(); ++i) is_held[groups[i]] = is_held[groups[i]] && is_new[rows[i]];
  int left = (std::ranges::count(is_held, true) + 2) / 3;
  for (int group = is_held.size() - 1; group >= 0; --group) is_held[group] = is_held[group] && left-- > 0;
  std::vector<bool> held(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) held[i] = is_held[groups[i]];
  return held;
}

absl::Status TrainingRows::Publish(const Stores& stores, jobs::JobRun& run, std::string_view bytes,
                                   common::v1::ModelCard card,
                                   absl::FunctionRef<absl::Status(model_registry::Contest&)> contest) const {
  card.set_dataset(learnt.dataset());
  card.set_automatic(static_cast<bool>(opponent));
  card.set_training_seconds(absl::ToDoubleSeconds(absl::Now() - start));
  const model_registry::Registry& registry = stores.models.registry();
  if (!opponent) return registry.Publish(run, run.job().subject(), bytes, card, promote);
  model_registry::Contest result{.against = opponent.version, .keep = stores.keep_automatic_versions};
  RETURN_IF_ERROR(contest(result));
  card.add_notes(absl::StrCat("Retrained automatically; ", result.in_words, "."));
  return registry.PublishAutomatic(run, run.job().subject(), bytes, card, result);
}

}  // namespace tundish::datasets
