#include "common/learning/boosting.h"

#include <LightGBM/c_api.h>

#include <charconv>

#include "common/base/status.h"

namespace tundish::learning {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

absl::Status Checked(int result) {
  return result == 0 ? absl::OkStatus()
                     : absl::InternalError(absl::StrCat("LightGBM: ", LGBM_GetLastError()));
}

std::string Parameters(const BoostingOptions& options, std::string_view task) {
  return absl::StrCat(
      "verbosity=-1 num_threads=1 deterministic=true force_col_wise=true feature_pre_filter=false "
      "metric=none "
      "bagging_freq=1 min_data_in_bin=1 ",
      task, " lambda_l2=", options.ridge, " learning_rate=", options.rate, " num_leaves=", options.leaves,
      " min_data_in_leaf=", options.least_leaf_rows, " bagging_fraction=", options.row_share,
      " feature_fraction=", options.column_share,
      " extra_trees=", options.random_thresholds ? "true" : "false", " seed=", options.seed >> 1);
}

absl::StatusOr<std::string> ModelText(void* booster) {
  std::string text;
  int64_t length = 1;
  while (length > text.size()) {
    text.resize(length);
    RETURN_IF_ERROR(
        Checked(LGBM_BoosterSaveModelToString(booster, 0, -1, 0, text.size(), &length, text.data())));
  }
  return text;
}

// The numbers on a tree's line "key=1 2 3".
std::vector<double> Numbers(std::string_view tree, std::string_view key) {
  tree.remove_prefix(tree.find(absl::StrCat("\n", key, "=")) + key.size() + 2);
  std::vector<double> numbers;
  for (const std::string_view word : absl::StrSplit(tree.substr(0, tree.find('\n')), ' ', absl::SkipEmpty()))
    std::from_chars(word.begin(), word.end(), numbers.emplace_back());
  return numbers;
}

// The greatest float that is not above `threshold`, which parts floats as it does.
float RoundedDown(double threshold) {
  const float rounded = std::min<double>(threshold, std::numeric_limits<float>::max());
  return rounded > threshold ? std::nextafter(rounded, std::numeric_limits<float>::lowest()) : rounded;
}

// A split that sends missing values to the right goes by a column that is `shift` further on.
void AppendTree(std::string_view tree, int shift, std::vector<TreeNode>& nodes) {
  constexpr int kMissingGoLeft = 2;
  const std::vector<double> columns = Numbers(tree, "split_feature"), thresholds = Numbers(tree, "threshold"),
                            left = Numbers(tree, "left_child"), right = Numbers(tree, "right_child"),
                            values = Numbers(tree, "leaf_value"), kinds = Numbers(tree, "decision_type");
  // LightGBM calls leaf i ~i.
  std::vector<int> queue = {columns.empty() ? ~0 : 0};
  for (size_t next = 0; next < queue.size(); ++next) {
    const int node = queue[next];
    if (node < 0) {
      nodes.push_back({TreeNode::kLeaf, static_cast<float>(values[~node])});
      continue;
    }
    const int column = columns[node] + ((static_cast<int>(kinds[node]) & kMissingGoLeft) != 0 ? 0 : shift);
    nodes.push_back({static_cast<int16_t>(column), RoundedDown(thresholds[node])});
    queue.push_back(left[node]);
    queue.push_back(right[node]);
  }
}

// A round grows a tree for each of `outputs` forests.
absl::StatusOr<std::vector<Forest>> Grow(const Matrix& x, const Vector& y, const BoostingOptions& options,
                                         std::string_view task, int outputs, int shift) {
  const std::string parameters = Parameters(options, task);
  void* made = nullptr;
  RETURN_IF_ERROR(Checked(LGBM_DatasetCreateFromMat(x.data(), C_API_DTYPE_FLOAT32, x.rows(), x.cols(),
                                                    /*is_row_major=*/1, parameters.c_str(), nullptr, &made)));
  const Handle data(made, LGBM_DatasetFree);
  RETURN_IF_ERROR(
      Checked(LGBM_DatasetSetField(data.get(), "label", y.data(), y.size(), C_API_DTYPE_FLOAT32)));
  RETURN_IF_ERROR(Checked(LGBM_BoosterCreate(data.get(), parameters.c_str(), &made)));
  const Handle booster(made, LGBM_BoosterFree);
  // A round whose sample of rows and columns offers no split says nothing about the next.
  for (int round = 0, no_split = 0; round < options.rounds; ++round)
    RETURN_IF_ERROR(Checked(LGBM_BoosterUpdateOneIter(booster.get(), &no_split)));

  ASSIGN_OR_RETURN(const std::string text, ModelText(booster.get()));
  const std::vector<std::string_view> parts = absl::StrSplit(text, "\nTree=");
  std::vector<std::vector<TreeNode>> nodes(outputs);
  for (size_t tree = 1; tree < parts.size(); ++tree)
    AppendTree(parts[tree], shift, nodes[(tree - 1) % outputs]);
  std::vector<Forest> forests(outputs);
  for (int i = 0; i < outputs; ++i) {
    ASSIGN_OR_RETURN(forests[i], Forest::FromNodes(nodes[i], x.cols() + shift));
  }
  return forests;
}

}  // namespace

absl::StatusOr<Forest> FitBoosting(const Matrix& x, const Vector& y, const BoostingOptions& options) {
  const std::string loss =
      options.robust_beyond > 0 ? absl::StrCat("huber alpha=", options.robust_beyond) : "l2";
  ASSIGN_OR_RETURN(std::vector<Forest> forests,
                   Grow(x, y, options, "use_missing=false objective=" + loss, 1, 0));
  return std::move(forests[0]);
}

absl::StatusOr<BoostedClassifier> BoostedClassifier::Fit(const Matrix& x, std::span<const int> labels,
                                                         int classes, const BoostingOptions& options) {
  const Vector y = Eigen::Map<const Eigen::VectorXi>(labels.data(), labels.size()).cast<float>();
  const std::string task = classes == 2 ? "binary" : absl::StrCat("multiclass num_class=", classes);
  BoostedClassifier classifier;
  ASSIGN_OR_RETURN(classifier.forests_, Grow(x, y, options, "max_bin=127 objective=" + task,
                                             classes == 2 ? 1 : classes, x.cols()));
  return classifier;
}

absl::StatusOr<BoostedClassifier> BoostedClassifier::Load(const std::vector<std::string>& forests,
                                                          int columns) {
  if (forests.empty()) return absl::DataLossError("a classifier has no trees");
  BoostedClassifier classifier;
  for (const std::string& bytes : forests) {
    ASSIGN_OR_RETURN(classifier.forests_.emplace_back(), Forest::Load(bytes, 2 * columns));
  }
  return classifier;
}

std::vector<std::string> BoostedClassifier::Save() const {
  std::vector<std::string> forests;
  std::ranges::transform(forests_, std::back_inserter(forests), &Forest::Save);
  return forests;
}

Matrix BoostedClassifier::LogProbabilities(const Matrix& x) const {
  Matrix twice(x.rows(), 2 * x.cols());
  twice << x.array().isNaN().select(-INFINITY, x), x.array().isNaN().select(INFINITY, x);
  Matrix scores = Matrix::Zero(x.rows(), std::max<int>(2, forests_.size()));
  for (size_t i = 0; i < forests_.size(); ++i)
    scores.col(scores.cols() - forests_.size() + i) = forests_[i].Predict(twice);
  for (auto row : scores.rowwise()) row.array() -= LogSumExp(row.transpose());
  return scores;
}

}  // namespace tundish::learning
