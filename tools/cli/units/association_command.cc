// What goes with a defect across many units.
#include "common/base/text.h"
#include "tools/cli/knowledge/proposing.h"
#include "tools/cli/units/commands.h"
#include "tundish/graph/v1/graph_service.pb.h"

namespace tundish::cli {
namespace {

struct Associations {
  graph::v1::FindAssociationsRequest request;
  PeriodFlags period;
  std::string graph;
};

// With the defect as the graph spells it.
std::vector<graph::v1::ProposedFact> ProposalsFor(const Context& context, const std::string& graph,
                                                  const graph::v1::FindAssociationsResponse& found) {
  graph::v1::ListNeighboursRequest lookup;
  lookup.set_graph(graph);
  lookup.set_entity(found.defect());
  graph::v1::ListNeighboursResponse known;
  std::vector<graph::v1::ProposedFact> facts(found.proposals().begin(), found.proposals().end());
  if (!context.Call("graph", lookup, known).ok()) return facts;
  for (graph::v1::ProposedFact& fact : facts) fact.mutable_triple()->set_tail(known.entity().name());
  return facts;
}

absl::Status RunAssociations(Context& context, Associations& given) {
  RETURN_IF_ERROR(given.period.Fill(given.request));
  graph::v1::FindAssociationsResponse found;
  RETURN_IF_ERROR(context.Call("graph", given.request, found));
  Tell(absl::StrCat(found.defective(), " of ", found.units(), found.simulated() ? " simulated" : "",
                    " units of the kind ", Quoted(found.kind()), ", from ", Counted(found.heats(), "heat"),
                    ", have ", Quoted(found.defect()), ". ", found.associations_size(), " of ",
                    Counted(found.tested(), "condition"),
                    " go with it beyond chance. That does not make them causes."));
  Sheet sheet({"condition", "defective", "units", "other_defective", "other_units", "risk_ratio", "lower",
               "upper", "adjusted_p", "explained_by"});
  for (const graph::v1::DefectAssociation& one : found.associations()) {
    sheet.Add({one.condition(), one.defective(), one.units(), one.other_defective(), one.other_units(),
               one.risk_ratio(), one.lower(), one.upper(), one.adjusted_p(), one.explained_by()});
  }
  RETURN_IF_ERROR(context.Print(sheet, &found));
  if (given.graph.empty() || found.proposals().empty()) return absl::OkStatus();
  return Propose(context, given.graph, ProposalsFor(context, given.graph, found));
}

}  // namespace

void AddAssociationCommand(CLI::App& units, Context& context) {
  const auto [app, given] = context.AddCommand(
      units, "associations", "The readings and machines that go with a defect", RunAssociations);
  app.add_option("DEFECT", *given.request.mutable_defect(), "As units have it")->required();
  app.add_option("--kind", *given.request.mutable_kind(),
                 "The units to compare [the kind that most often has it]");
  given.period.AddTo(app);
  app.add_option("--propose", given.graph,
                 "Send those that stand by themselves to this graph's review queue");
  AddNumber(app, "--latest", given.request, &graph::v1::FindAssociationsRequest::set_max_units,
            "Compare so many units, at most 100,000 [10,000]");
}

}  // namespace tundish::cli
