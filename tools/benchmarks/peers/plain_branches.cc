#include "tools/benchmarks/peers/plain_branches.h"

#include "common/base/status.h"
#include "common/neural/runtime.h"
#include "services/link_prediction/kgtbrn/complex_score.h"
#include "services/link_prediction/kgtbrn/network_scorer.h"
#include "tools/benchmarks/benchmark.h"

namespace tundish::bench {

absl::StatusOr<BranchTimes> TimeBranchesOf(int entities, bool capsule) {
  namespace kgtbrn = link_prediction::kgtbrn;
  constexpr int kWidth = 256, kRuns = 15;
  BranchTimes times;
  RETURN_IF_ERROR(neural::Infer([&]() -> absl::Status {
    const torch::Tensor all = 0.3 * torch::randn({entities, kWidth}),
                        relations = 0.3 * torch::randn({2, kWidth});
    const kgtbrn::Branches branches(kWidth, torch::kCPU);
    for (const torch::Tensor& parameter : branches.parameters()) parameter.normal_(0, 0.05);
    links::LinkData data{.seen = entities, .train = {{0, 0, 0}}};
    data.relations.Add("r");
    const kgtbrn::NetworkScorer scorer(
        {all, relations}, branches,
        std::make_shared<kgtbrn::TrainingFacts>(
            data, capsule ? kgtbrn::BranchUse::kCapsuleOnly : kgtbrn::BranchUse::kConnectionOnly));
    const std::array<links::Query, 1> query = {{{0, 0, false}}};
    torch::Tensor fused, plain;
    ASSIGN_OR_RETURN(times.fused_seconds, MedianSeconds(kRuns, [&] {
                       return scorer.ScoreEntities(query, [&](size_t, std::span<float> scores) {
                         return fused = torch::from_blob(scores.data(), {entities}).clone(), absl::OkStatus();
                       });
                     }));
    ASSIGN_OR_RETURN(times.plain_seconds, MedianSeconds(kRuns, [&] {
                       const torch::Tensor given = all.slice(0, 0, 1), relation = relations.slice(0, 0, 1);
                       plain =
                           all.mv(kgtbrn::AnswerProbe(given, relation)[0]) +
                           branches.Score(given, relation, all.unsqueeze(0), torch::full({1}, capsule))[0];
                       return absl::OkStatus();
                     }));
    return fused.allclose(plain, 1e-3, 1e-3) ? absl::OkStatus()
                                             : absl::InternalError("the two passes give different scores");
  }));
  return times;
}

}  // namespace tundish::bench
