#include "tools/cli/route_card.h"

#include "common/base/text.h"

namespace tundish::cli {
namespace {

namespace v1 = route::v1;

struct Show {
  CardRequest request;
  bool all = false;
};

absl::Status RunPlant(Context& context, Show& show) {
  ASSIGN_OR_RETURN(const auto card, DetailsOf<v1::RouteCard>(context, "route", show.request));
  const v1::Plant& plant = card.plant();
  Sheet sheet({"from", "to", "units", "kind"});
  int hidden = 0;
  // Breadth first, so that it reads in the order of the work.
  std::vector<std::string> order = {plant.aggregates(0).name()};
  for (size_t next = 0; next < plant.aggregates_size(); ++next) {
    for (const v1::Aggregate& aggregate : plant.aggregates()) {
      if (next == order.size() && std::ranges::count(order, aggregate.name()) == 0)
        order.push_back(aggregate.name());
    }
    for (const v1::PlantArc& arc : plant.arcs()) {
      if (arc.from() != order[next]) continue;
      hidden += arc.hidden() ? 1 : 0;
      if (!arc.hidden() && std::ranges::count(order, arc.to()) == 0) order.push_back(arc.to());
      if (!arc.hidden() || show.all)
        sheet.Add({arc.from(), arc.to(), arc.units(),
                   arc.hidden()      ? "rare"
                   : arc.rework()    ? "rework"
                   : arc.on_return() ? "on return"
                   : arc.choice()    ? "choice"
                                     : ""});
    }
    const v1::Aggregate& own = *std::ranges::find(plant.aggregates(), order[next], &v1::Aggregate::name);
    if (own.terminal())
      sheet.Add({own.name(), "(end)", own.ending_units(), own.scrap() ? "scrap" : "terminal"});
  }
  RETURN_IF_ERROR(context.Print(sheet, &plant));
  if (hidden > 0 && !show.all)
    Tell(absl::StrCat(Counted(hidden, "rare arc"), " hidden; --all shows every one."));
  return absl::OkStatus();
}

void PrintNode(const v1::Fork& fork, int place, const std::string& lead, int depth, std::string& text) {
  const v1::TreeNode& node = fork.tree(place);
  absl::StrAppend(
      &text, std::string(2 * depth, ' '), lead,
      Printable(node.yes() == 0 ? absl::StrCat(node.answer(), " (", Counted(node.units(), "unit"), ")")
                                : node.condition() + "?"),
      "\n");
  if (node.yes() == 0) return;
  PrintNode(fork, node.yes(), "yes: ", depth + 1, text);
  PrintNode(fork, node.no(), "no:  ", depth + 1, text);
}

absl::Status RunTree(Context& context, Show& show) {
  ASSIGN_OR_RETURN(const auto card, DetailsOf<v1::RouteCard>(context, "route", show.request));
  Sheet sheet({"fork", "path", "in_use", "node", "condition", "yes", "no", "answer", "units"});
  std::string text;
  for (const v1::Fork& fork : card.forks()) {
    absl::StrAppend(&text, text.empty() ? "" : "\n", "Fork ", Printable(ForkLine(fork)),
                    fork.gain_shown() ? "\n" : ", so this tree is not used\n");
    PrintNode(fork, 0, "", 1, text);
    for (int n = 0; n < fork.tree_size(); ++n) {
      const v1::TreeNode& node = fork.tree(n);
      const auto child = [](int place) { return place == 0 ? Cell(NAN) : Cell(place); };
      sheet.Add({fork.aggregate(), fork.path(), fork.gain_shown() ? "yes" : "no", n, node.condition(),
                 child(node.yes()), child(node.no()), node.answer(), node.units()});
    }
  }
  return context.Print(sheet, &card, text);
}

}  // namespace

std::string ForkLine(const v1::Fork& fork) {
  std::string line =
      absl::StrCat(fork.place(), ": ",
                   absl::StrJoin(fork.routes(), ", ", [](std::string* text, const v1::ForkRoute& route) {
                     absl::StrAppend(text, route.name(), " (", route.units(), ")");
                   }));
  if (fork.gain_shown())
    absl::StrAppendFormat(&line, "; gain %+.3g (95 %% interval %+.3g to %+.3g)", fork.gain().value(),
                          fork.gain().lower(), fork.gain().upper());
  return fork.has_gain() && !fork.gain_shown() ? line + "; not enough evidence" : line;
}

std::vector<std::string> SkippedLines(const v1::RouteCard& card) {
  std::map<std::string, std::vector<int>> rows;
  for (const common::v1::RowProblem& problem : card.skipped_rows())
    rows[problem.reason()].push_back(problem.source_row());
  std::vector<std::string> lines;
  lines.reserve(rows.size());
  for (const auto& [reason, own] : rows) {
    const bool is_cut = own.size() > 5;
    lines.push_back(absl::StrCat(own.size() == 1 ? "row " : "rows ",
                                 absl::StrJoin(std::span(own).first(is_cut ? 5 : own.size()), ", "),
                                 is_cut ? " and more" : "", ": ", reason));
  }
  if (card.skipped_row_count() > 5) lines.push_back(absl::StrCat(card.skipped_row_count(), " rows in all"));
  return lines;
}

CardLines RouteCardLines(const common::v1::ModelCard& model_card) {
  v1::RouteCard card;
  if (!model_card.details().UnpackTo(&card)) return {};
  using Column = const v1::RouteColumn&;
  CardLines lines = ColumnLines(
      "inputs", card.columns(), [](Column column) { return column.role() == v1::ROUTE_COLUMN_ROLE_INPUT; },
      [](Column column) { return column.role() > v1::ROUTE_COLUMN_ROLE_OUTCOME; });
  lines.insert(lines.begin(), {{"outcome", absl::StrCat(card.outcome(), ": ", card.outcome_in_words())},
                               {"classes", absl::StrJoin(card.classes(), "; ")},
                               {"reject", card.reject_in_words()}});
  for (const std::string& line : SkippedLines(card)) lines.emplace_back("skipped", line);
  for (const v1::Fork& fork : card.forks()) lines.emplace_back("fork", ForkLine(fork));
  return lines;
}

void AddRouteCardCommands(CLI::App& route, Context& context) {
  const auto plant = context.AddCommand(route, "plant", "A model's arcs, forks and terminals", RunPlant);
  AddModelAndVersion(plant.app, plant.values.request);
  plant.app.add_flag("--all", plant.values.all, "Rare arcs too");
  const auto tree = context.AddCommand(route, "tree", "Each fork's tree and gain", RunTree);
  AddModelAndVersion(tree.app, tree.values.request);
}

}  // namespace tundish::cli
