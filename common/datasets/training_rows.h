// The two ends of a job that trains on stored rows: getting the rows, and publishing the version.
#pragma once

#include <string>
#include <vector>

#include "common/datasets/stores.h"
#include "common/jobs/worker.h"

namespace tundish::datasets {

// Its spec is a stored::TrainingJob.
inline constexpr std::string_view kTrainJob = "train";

// Fails unless `count` is 0, for never, or enough new rows to compare two versions on.
absl::Status CheckRetrainAfter(int count);

// On the live version's dataset and the recorded outcomes, with its settings.
stored::TrainingJob RetrainingOf(const stored::Learnt& live);

// Outcomes and appended rows that came after the version's training.
absl::StatusOr<int> CountNewRows(const Stores& stores, const std::string& model,
                                 const stored::Learnt& learnt);

struct TrainingRows {
  // Reads the job's settings into `settings`. With `any_column`, outcomes bring the columns that the dataset
  // lacks.
  static absl::StatusOr<TrainingRows> Load(Stores& stores, jobs::JobRun& run,
                                           google::protobuf::Message& settings, InPercent in_percent,
                                           bool any_column = false);

  // Of rows given by their places in `frame`, and their groups, which are numbered from 0 in the order of
  // their first rows: which are to be kept out of training, to compare the new version with `opponent`. They
  // are the newest third of the groups that are wholly new, so none unless retraining is automatic.
  std::vector<bool> ForTheContest(std::span<const int> rows, std::span<const int> groups) const;

  // Finishes the job. `contest` is called only if retraining is automatic, and fills in `no_worse` and
  // `in_words`.
  absl::Status Publish(const Stores& stores, jobs::JobRun& run, std::string_view bytes,
                       common::v1::ModelCard card,
                       absl::FunctionRef<absl::Status(model_registry::Contest&)> contest) const;

  // The dataset's rows, then the logged inputs of each unit with its outcome.
  Frame frame;
  // "coils.csv and 12 outcomes"
  std::string source;
  // For the new version. Its retrain_after is the service's to set.
  stored::Learnt learnt;
  // The live version, if retraining is automatic, and the rows that it has not seen.
  model_registry::LiveModel opponent;
  std::vector<bool> is_new;
  bool promote = false;
  absl::Time start;
};

}  // namespace tundish::datasets
