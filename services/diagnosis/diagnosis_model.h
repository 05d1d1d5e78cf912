#pragma once

#include <absl/container/flat_hash_set.h>

#include <memory>
#include <string>

#include "common/datasets/stores.h"
#include "services/diagnosis/cases/past_cases.h"
#include "services/diagnosis/graph/fault_graph.h"
#include "services/diagnosis/tables/sign_reader.h"

namespace tundish::diagnosis {

// All that answering needs. Immutable.
struct DiagnosisModel : datasets::LearntModel {
  static constexpr std::string_view kPurpose = "diagnoses faults";

  // `body` is a stored::Model.
  static absl::StatusOr<std::shared_ptr<DiagnosisModel>> Load(std::string_view body);

  explicit DiagnosisModel(v1::Catalogue own) : catalogue(std::move(own)), reader(catalogue) {}

  // For an Observation: the faults in the equipment or with no place, and whatever can cause them. Empty for
  // "".
  absl::StatusOr<std::vector<char>> ScopeOf(std::string_view equipment) const;
  // What bears on a scope.
  v1::Catalogue CatalogueFor(const std::vector<char>& scope) const;

  const v1::Catalogue catalogue;
  const SignReader reader;
  std::unique_ptr<const Reasoner> reasoner;
  // The reasoner's, if it has one.
  const FaultGraph* graph = nullptr;
  PastCases past;
  // Squeezed: the columns of the training table that are no signs.
  absl::flat_hash_set<std::string> other_columns;
};

}  // namespace tundish::diagnosis
