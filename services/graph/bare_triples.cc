#include "services/graph/bare_triples.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

#include <algorithm>

#include "services/graph/default_roles.h"

namespace tundish::graph {
namespace {

constexpr int kSampleRows = 20'000;

using Counts = absl::flat_hash_map<std::string_view, int>;

bool LooksNumeric(std::string_view cell) {
  return cell.find_first_not_of("0123456789.,+-eE% ") == std::string_view::npos &&
         std::ranges::any_of(cell, absl::ascii_isdigit);
}

// The share of the counted cells that satisfy `test`.
double Share(const Counts& counts, absl::FunctionRef<bool(std::string_view)> test) {
  double passed = 0;
  double all = 0;
  for (const auto& [cell, count] : counts) {
    all += count;
    passed += test(cell) ? count : 0;
  }
  return passed / std::max(all, 1.0);
}

}  // namespace

std::optional<Header> FindBareTriples(const Table& table, const snapshot::Snapshot& graph) {
  if (table.named()) return std::nullopt;
  const int first = FirstRowBelowTitle(table);
  const int end = std::min(table.rows(), first + kSampleRows);
  std::vector<int> columns;
  std::vector<Counts> counts;
  for (int c = 0; c < table.width() && columns.size() <= 4; ++c) {
    Counts cells;
    int filled = 0;
    for (int row = first; row < end; ++row) {
      if (const std::string_view cell = table.Cell(row, c); !cell.empty()) ++cells[cell], ++filled;
    }
    const bool is_weight = columns.size() == 3 && filled > 0 && Share(cells, LooksNumeric) > 0.9;
    // Otherwise it is a margin, or what has spilled from a few rows.
    if (!is_weight && 2 * filled < end - first) continue;
    if (columns.size() >= 3 && !is_weight) return std::nullopt;
    columns.push_back(c);
    counts.push_back(std::move(cells));
  }
  if (columns.size() < 3) return std::nullopt;
  Counts& heads = counts[0];
  Counts& relations = counts[1];
  Counts& tails = counts[2];

  const auto is_known = [&](std::string_view cell) { return UsualRole(cell) || graph.FindRelation(cell); };
  const auto is_entity = [&](std::string_view cell) { return heads.contains(cell) || tails.contains(cell); };
  const bool known_relations = Share(relations, is_known) > 0.5;
  const bool shaped_like_a_graph =
      2 * relations.size() <= end - first && Share(relations, is_entity) < 0.1 &&
      Share(
          tails, [&](std::string_view cell) { return heads.contains(cell); }) >= 0.02 &&
      Share(tails, LooksNumeric) < Share(heads, LooksNumeric) + 0.5;
  if (!known_relations && !shaped_like_a_graph) return std::nullopt;

  const auto cell = [&](int part) { return table.Cell(first, columns[part]); };
  const auto recurs = [&](std::string_view name) { return heads[name] + tails[name] > 1; };
  const Header top{.names = {std::string(cell(0)), std::string(cell(2))}};
  const bool like_a_header = top.Find({"defect", "defects", "problem", "fault", "failure", "failure mode",
                                       "cause", "effect", "remedy", "solution"})
                                 .has_value();
  const bool like_the_rest = relations[cell(1)] > 1 || recurs(cell(0)) || recurs(cell(2)) ||
                             (known_relations && is_known(cell(1)) && !like_a_header);
  if (!like_the_rest) return std::nullopt;

  // From the top, so that the report lists a title among the rows that were left out.
  Header header{.names = std::vector<std::string>(table.width())};
  constexpr std::array kNames = {"head", "relation", "tail", "weight"};
  for (int part = 0; part < columns.size(); ++part) header.names[columns[part]] = kNames[part];
  return header;
}

}  // namespace tundish::graph
