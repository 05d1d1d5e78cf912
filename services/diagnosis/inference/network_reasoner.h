// Diagnosis by a Bayesian network that was given whole.
#pragma once

#include <memory>

#include "services/diagnosis/inference/bif.h"
#include "services/diagnosis/reasoner.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::diagnosis {

// Every variable is a sign, and each of its states a cause. Those of the variables in `settings.causes`, or
// else of the roots, are ranked, but for the healthy ones.
absl::StatusOr<v1::Catalogue> CatalogueOf(const BayesianNetwork& network,
                                          const v1::DiagnosisSettings& settings);

// `catalogue` is the network's.
std::unique_ptr<const Reasoner> MakeNetworkReasoner(BayesianNetwork network, const v1::Catalogue& catalogue);

}  // namespace tundish::diagnosis
