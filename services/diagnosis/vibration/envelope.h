// Bearing defects in the spectrum of the squared envelope. Nothing here is fitted to records of faults.
#pragma once

#include <optional>

#include "services/diagnosis/vibration/bearing_geometry.h"
#include "services/diagnosis/vibration/spectrum.h"

namespace tundish::diagnosis::vibration {

// The score that Gaussian noise passes in fewer than one record in 200.
inline constexpr double kLeastScore = 1.65;

struct BearingLines {
  struct Defect {
    // Its score is the mean over the pieces, each in its best band.
    Comb comb;
    bool present = false;
  };
  std::array<Defect, kParts> defects;
  // The strongest that is present.
  std::optional<Part> strongest;
  // If none is: a frequency whose multiples stand out all the same.
  std::optional<double> unexplained_hz;
  // Whether something strikes in step with the shaft.
  bool once_a_revolution = false;
  // Over the noise floor.
  Curve spectrum;
};

// Below this, the defects' lines do not fit into the record's band.
double LeastRateHz(const DefectOrders& orders, double shaft_hz);

BearingLines FindBearingLines(std::span<const Signal> pieces, double rate_hz, double shaft_hz,
                              const DefectOrders& orders, Fourier& fourier);

}  // namespace tundish::diagnosis::vibration
