// Finding the past cases that are most like a new one.
#pragma once

#include <absl/status/statusor.h>

#include "services/diagnosis/cases/case_set.h"
#include "services/diagnosis/stored_model.pb.h"
#include "tundish/diagnosis/v1/diagnosis.pb.h"

namespace tundish::diagnosis {

// A case is a vector of its readings' normal scores and, for each other sign, of its state less the states'
// usual shares. Immutable.
class PastCases {
 public:
  // How many of the latest cases a model keeps.
  static int MostFor(int signs) { return std::clamp(4'000'000 / signs, 100, 20'000); }

  static absl::StatusOr<PastCases> Load(stored::PastCases stored, const v1::Catalogue& catalogue);

  // By cosine over the signs that `signs` has; what a past case lacks of them counts as usual. Best first,
  // and only those above 0.
  std::vector<v1::SimilarCase> Nearest(std::span<const float> signs, const v1::Catalogue& catalogue,
                                       int count) const;

 private:
  struct Sign {
    // One of the two; neither if the past cases never differ in a reading.
    stored::NormalScale scale;
    Vector shares;
  };

  stored::PastCases stored_;
  std::vector<Sign> signs_;
};

}  // namespace tundish::diagnosis
