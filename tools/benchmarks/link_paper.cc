// The comparisons of the KGTBRN paper, under this project's evaluation.
#include "common/base/status.h"
#include "common/links/evaluation.h"
#include "common/table_readers/read_table.h"
#include "services/link_prediction/kgtbrn/kgtbrn.h"
#include "services/link_prediction/validation.h"
#include "tools/benchmarks/benchmark.h"
#include "tools/benchmarks/link_sets.h"
#include "tools/benchmarks/peers/plain_branches.h"

namespace tundish::bench {
namespace {

namespace kgtbrn = link_prediction::kgtbrn;

constexpr int kPeerSeconds = 12;

absl::StatusOr<links::LinkData> ReadData(const std::string& set) {
  links::LinkData data;
  ASSIGN_OR_RETURN(const std::vector<Triple> facts, ReadLinkFile(set, "train"));
  for (const auto& [head, relation, tail] : facts)
    data.train.push_back(
        {data.AddEntity(head, head), data.relations.Add(relation), data.AddEntity(tail, tail)});
  data.seen = data.entities.size();
  ASSIGN_OR_RETURN(const Table valid, table_readers::ReadTableFile(LinkFile(set, "valid")));
  ASSIGN_OR_RETURN(links::NumberedTriples numbered, links::NumberTriples(valid, data));
  data.valid = std::move(numbered.triples);
  return data;
}

absl::Status Compare(const std::string& set) {
  ASSIGN_OR_RETURN(const links::LinkData data, ReadData(set));
  ASSIGN_OR_RETURN(const Table table, table_readers::ReadTableFile(LinkFile(set, "test")));
  ASSIGN_OR_RETURN(const links::TestSet test, links::ReadTestSet(data, 1, table));
  const link_prediction::Validation validation(data, data.valid.size(), 0);
  const auto report = [&](std::string_view name,
                          std::span<const kgtbrn::Settings> candidates) -> absl::StatusOr<kgtbrn::Settings> {
    ASSIGN_OR_RETURN(
        const kgtbrn::Trained trained,
        kgtbrn::Tune(data, candidates, std::bind_front(&link_prediction::Validation::Mrr, &validation), {}));
    ASSIGN_OR_RETURN(const auto scorer, trained.scorer->WithUnseen(test.data.unseen_labels()));
    ASSIGN_OR_RETURN(const auto evaluation, links::Evaluate(*scorer, test));
    Report({.what = absl::StrCat(set, ": ", name), .unit = "MRR", .tundish = evaluation.rows(0).mrr()});
    return trained.plan.settings;
  };
  ASSIGN_OR_RETURN(const kgtbrn::Settings chosen,
                   report("our KGTBRN", kgtbrn::CandidateSettings(data, true)));
  std::array<kgtbrn::Settings, 3> parts = {chosen, chosen, chosen};
  parts[0].attention = false;
  parts[1].branches = kgtbrn::BranchUse::kCapsuleOnly;
  parts[2].branches = kgtbrn::BranchUse::kConnectionOnly;
  for (int i = 0; const char* name :
                  {"without attention", "without the connection branch", "without the capsule branch"})
    RETURN_IF_ERROR(report(name, {&parts[i++], 1}).status());
  RETURN_IF_ERROR(report("without labels", kgtbrn::CandidateSettings(data, false)).status());
  for (const char* model : {"KGTBRN as printed", "TransE", "DistMult", "ComplEx-N3"}) {
    ASSIGN_OR_RETURN(const double mrr, PeerMrr(set, model, kPeerSeconds, 1));
    Report({.what = absl::StrCat(set, ": ", model), .unit = "MRR", .tundish = mrr});
  }
  return absl::OkStatus();
}

absl::Status ComparePaper() {
  for (const char* set : {"recall-causes-small", "maintie", "umls"}) RETURN_IF_ERROR(Compare(set));
  return absl::OkStatus();
}

absl::Status TimeBranches() {
  for (const int entities : {1'000, 14'541}) {
    for (const bool capsule : {false, true}) {
      ASSIGN_OR_RETURN(const BranchTimes times, TimeBranchesOf(entities, capsule));
      Report({.what = absl::StrCat("all of ", entities, " entities for a query, ",
                                   capsule ? "capsule" : "connection"),
              .unit = "ms",
              .tundish = 1e3 * times.fused_seconds,
              .peer_name = "plain LibTorch",
              .peer = 1e3 * times.plain_seconds,
              .wanted_advantage = 10});
    }
  }
  return absl::OkStatus();
}

const bool registered = Register("links-paper", ComparePaper) && Register("links-kernel", TimeBranches);

}  // namespace
}  // namespace tundish::bench
