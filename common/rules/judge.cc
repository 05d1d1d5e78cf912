#include "common/rules/judge.h"

#include "common/rules/rule.h"
#include "common/rules/rule_set.pb.h"

namespace tundish::rules {

Judge Judge::Untrained() {
  Judge judge{learning::Vector::Zero(kJudgeFeatures), learning::Matrix(kJudgeFeatures, 0)};
  judge.linear[0] = 0.7;
  // The best rule that names the candidate, and the best that names the query's entity.
  judge.linear[2 + kChainFeatures] = judge.linear[6 + kChainFeatures] = 0.2;
  return judge;
}

std::string Judge::Save() const {
  stored::Judge stored;
  const auto put = [](const auto& values, auto* floats) {
    floats->Assign(values.data(), values.data() + values.size());
  };
  put(linear, stored.mutable_linear());
  put(hidden, stored.mutable_hidden());
  put(bias, stored.mutable_bias());
  put(output, stored.mutable_output());
  return stored.SerializeAsString();
}

absl::StatusOr<Judge> Judge::Load(std::string_view bytes, int features) {
  stored::Judge stored;
  if (!stored.ParseFromString(bytes) || stored.linear_size() != features ||
      stored.output_size() != stored.bias_size() || stored.hidden_size() != features * stored.bias_size())
    return absl::DataLossError("its judge is damaged");
  const auto vector = [](const auto& floats) {
    return Eigen::Map<const learning::Vector>(floats.data(), floats.size());
  };
  return Judge{vector(stored.linear()),
               Eigen::Map<const learning::Matrix>(stored.hidden().data(), features, stored.bias_size()),
               vector(stored.bias()), vector(stored.output())};
}

}  // namespace tundish::rules
