// Short weighted walks from a query's entity, along facts and between entities that are called alike.
#pragma once

#include <array>
#include <string_view>

#include "common/rules/fact_index.h"
#include "services/link_prediction/blend/label_index.h"

namespace tundish::link_prediction::blend {

// A letter is a move: f along the query's relation, b back along it, a along any fact either way, L to a like
// label, and S or E to a label that starts or ends with the same word. So "Lf" leads to the answers of
// entities that are called like the given one. Each comes after the walk that it extends. Stored models
// depend on the list.
inline constexpr std::array<std::string_view, 46> kWalks = {
    "f",   "b",   "a",   "L",   "S",   "E",   "ff",  "fb",  "fa",   "fL",  "fS",  "fE",
    "bf",  "bb",  "bL",  "af",  "aa",  "aL",  "Lf",  "Lb",  "La",   "LL",  "Sf",  "Ef",
    "fff", "ffb", "ffL", "fbf", "fbL", "fLf", "bff", "bfL", "bLf",  "aaf", "aaa", "Lff",
    "Lfb", "LfL", "LfE", "LLf", "SfE", "EfE", "EfS", "EfL", "Lfbf", "fbLf"};

consteval size_t WalkNumber(std::string_view walk) {
  return std::ranges::find(kWalks, walk) - kWalks.begin();
}

// For each of kWalks, where it ends and with what weight. No walk comes back to its start. The work is
// bounded whatever the graph. `labels` may be null.
std::array<std::vector<Weighted>, kWalks.size()> Walk(const rules::FactIndex& facts, const LabelIndex* labels,
                                                      const links::Query& query);

// Leaves the `count` heaviest, in any order.
void KeepHeaviest(std::vector<Weighted>& entities, size_t count);

}  // namespace tundish::link_prediction::blend
