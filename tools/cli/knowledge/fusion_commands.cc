#include "tools/cli/knowledge/groups.h"
#include "tools/cli/knowledge/proposing.h"
#include "tundish/graph/v1/fusion.pb.h"

namespace tundish::cli {
namespace {

namespace v1 = graph::v1;

absl::Status RunDuplicates(Context& context, v1::FindDuplicatesRequest& request) {
  v1::FindDuplicatesResponse response;
  RETURN_IF_ERROR(context.Call("graph", request, response));
  Sheet sheet({"merged", "kept", "score", "why"});
  for (const v1::Duplicate& duplicate : response.duplicates())
    sheet.Add({duplicate.merge().merged(), duplicate.merge().kept(), duplicate.score(), duplicate.why()});
  RETURN_IF_ERROR(context.Print(sheet, &response, response.duplicates().empty() ? "No duplicates.\n" : ""));
  if (response.total_size() > 0)
    Tell(absl::StrCat(request.validate_only() ? "Dry run; it would have " : "Nothing is merged yet: ",
                      CountsText(response.counts()), "."));
  return absl::OkStatus();
}

absl::Status RunMerge(Context& context, v1::MergeEntitiesRequest& request) {
  return WriteGraph<v1::MergeEntitiesResponse>(context, request);
}

absl::Status RunUnmerge(Context& context, v1::UnmergeEntityRequest& request) {
  return WriteGraph<v1::UnmergeEntityResponse>(context, request);
}

}  // namespace

void AddFusionCommands(CLI::App& graph, Context& context) {
  const auto find = context.AddCommand(
      graph, "duplicates", "Find entities that may be one, and queue them for review", RunDuplicates);
  AddGraphArgument(find.app, find.values);
  AddNumber(find.app, "--min-score", find.values, &v1::FindDuplicatesRequest::set_min_score,
            "From 0 to 1 [0.5]");
  AddDryRunFlag(find.app, find.values);

  const auto merge =
      context.AddCommand(graph, "merge", "Make two entities one; aliases and sources are kept", RunMerge);
  AddGraphArgument(merge.app, merge.values);
  merge.app.add_option("KEPT", *merge.values.mutable_merge()->mutable_kept(), "The exact name that stays")
      ->required();
  merge.app
      .add_option("MERGED", *merge.values.mutable_merge()->mutable_merged(),
                  "The exact name that becomes its alias")
      ->required();

  const auto unmerge =
      context.AddCommand(graph, "unmerge", "Give a merged entity its facts and names back", RunUnmerge);
  AddGraphArgument(unmerge.app, unmerge.values);
  unmerge.app.add_option("MERGED", *unmerge.values.mutable_entity(), "The exact name that it had")
      ->required();
}

}  // namespace tundish::cli
