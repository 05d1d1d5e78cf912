#pragma once

#include "services/link_prediction/shared.h"
#include "tests/support/fixtures.h"

namespace tundish::link_prediction {

using NamedTriples = std::vector<std::array<std::string, 3>>;

inline LinkData DataOf(const NamedTriples& triples) {
  return test::Must(LinkDataOf(*test::SnapshotOf(triples)));
}

// A made-up plant in which three faults of each machine cause three defects of that machine. The one fact
// that the pattern lacks is that "worn roller" causes "roller marks".
inline NamedTriples PatternedPlant() {
  NamedTriples facts;
  for (const std::string part : {"roller", "nozzle", "ladle", "stopper", "torch", "stirrer"}) {
    for (const std::string fault : {"worn ", "loose ", "dirty "}) {
      for (const char* defect : {" marks", " cracks", " streaks"})
        facts.push_back({fault + part, "causes", part + defect});
    }
    facts.push_back({"worn " + part, "remedy", "replace " + part});
    facts.push_back({part + " marks", "looks like", part + " shaped dents"});
  }
  facts.erase(facts.begin());
  return facts;
}

inline Table TableOfTriples(const NamedTriples& triples) {
  test::Rows rows;
  for (const auto& triple : triples) rows.emplace_back(triple.begin(), triple.end());
  return test::TableOf(rows);
}

}  // namespace tundish::link_prediction
