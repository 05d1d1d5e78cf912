#include "services/route/grades.h"

#include "common/base/status.h"
#include "services/route/method/policy_tree.h"
#include "services/route/settings.h"

namespace tundish::route {
namespace {

std::vector<double> Quartiles(const std::vector<double>& sorted) {
  const double spread = sorted[sorted.size() * 9 / 10] - sorted[sorted.size() / 10];
  std::vector<double> edges;
  for (int quarter = 1; quarter < 4; ++quarter) {
    const double exact = sorted[sorted.size() * quarter / 4],
                 edge = spread > 0 ? RoundedTo(exact, spread / 20) : exact;
    if (edge < sorted.back() && edge >= sorted.front() && (edges.empty() || edge > edges.back()))
      edges.push_back(edge);
  }
  // Three quarters share the highest value.
  if (edges.empty())
    edges.push_back(sorted.front() < sorted.back()
                        ? *std::prev(std::ranges::lower_bound(sorted, sorted.back()))
                        : sorted.back());
  return edges;
}

}  // namespace

Grades Grade(const Results& results, v1::RouteCard& card) {
  const v1::RouteSettings& settings = card.settings();
  std::vector<double> sorted = results.outcomes,
                      edges(settings.class_edges().begin(), settings.class_edges().end());
  std::erase_if(sorted, [](double outcome) { return std::isnan(outcome); });
  std::ranges::sort(sorted);
  if (!settings.good().column().empty()) {
    edges = {0.5};
    for (const char* name : {"not good", "good"}) card.add_classes(name);
  } else {
    if (edges.empty()) edges = Quartiles(sorted);
    card.add_classes(absl::StrCat("up to ", edges[0]));
    for (size_t e = 1; e < edges.size(); ++e) card.add_classes(absl::StrCat(edges[e - 1], " to ", edges[e]));
    card.add_classes(absl::StrCat("over ", edges.back()));
  }
  const int worst = SignOf(settings) > 0 ? 0 : edges.size();
  const bool by_loss = !settings.price().empty();
  if (results.marked.empty()) {
    card.set_reject_in_words(by_loss ? "a unit that fetched less than it cost"
                                     : absl::StrCat("a unit in the class ", Quoted(card.classes(worst))));
  }
  Grades grades;
  for (size_t u = 0; u < results.outcomes.size(); ++u) {
    const int own =
        grades.classes.emplace_back(std::ranges::lower_bound(edges, results.outcomes[u]) - edges.begin());
    grades.rejected.push_back(!results.marked.empty() ? results.marked[u]
                              : by_loss               ? results.outcomes[u] < 0
                                                      : own == worst);
  }
  return grades;
}

}  // namespace tundish::route
