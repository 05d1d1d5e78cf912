// Diagnosis from past cases: a classifier for each cause column.
#pragma once

#include <memory>

#include "services/diagnosis/cases/case_set.h"
#include "services/diagnosis/reasoner.h"
#include "services/diagnosis/stored_model.pb.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::diagnosis {

// Readings whose names differ only in their last word, such as ps1_mean and ps1_std, come from one sensor.
std::vector<SignShape> ShapesOf(const v1::Catalogue& catalogue);

// The catalogue's causes are the classifiers' classes, one after another. One more may follow, which is that
// every column is healthy.
absl::StatusOr<std::unique_ptr<const Reasoner>> MakeCaseReasoner(
    const google::protobuf::RepeatedPtrField<stored::Classifier>& classifiers,
    const v1::Catalogue& catalogue);

}  // namespace tundish::diagnosis
