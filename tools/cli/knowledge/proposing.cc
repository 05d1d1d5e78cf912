#include "tools/cli/knowledge/proposing.h"

namespace tundish::cli {

namespace v1 = graph::v1;

std::string CountsText(const v1::ProposalCounts& counts) {
  std::string text = absl::StrCat(counts.queued(), " queued for review");
  for (const auto& [count, words] :
       {std::pair(counts.waiting(), " waiting already"),
        std::pair(counts.recorded(), " in the graph already"), std::pair(counts.decided(), " decided before"),
        std::pair(counts.ruled_out(), " ruled out by the ontology")}) {
    if (count > 0) absl::StrAppend(&text, ", ", count, words);
  }
  return text;
}

absl::Status Propose(const Context& context, const std::string& graph,
                     const std::vector<v1::ProposedFact>& facts) {
  constexpr size_t kFactsACall = 10'000;
  size_t sent = 0;
  do {
    v1::ProposeFactsRequest request;
    request.set_graph(graph);
    for (; sent < facts.size() && request.facts_size() < kFactsACall; ++sent)
      *request.add_facts() = facts[sent];
    v1::ProposeFactsResponse response;
    RETURN_IF_ERROR(context.Call("graph", request, response));
    Tell(absl::StrCat(CountsText(response.counts()), "; see `tundish review list ", graph, "`."));
  } while (sent < facts.size());
  return absl::OkStatus();
}

}  // namespace tundish::cli
