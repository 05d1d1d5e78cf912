// What a record shows without knowing the bearing: its statistics, and its velocity at the shaft's harmonics.
#pragma once

#include "services/diagnosis/vibration/spectrum.h"

namespace tundish::diagnosis::vibration {

// In the samples' unit, about their mean.
struct Statistics {
  double rms = 0, peak = 0, peak_to_peak = 0, mean_absolute = 0, skewness = 0, kurtosis = 0;
};
Statistics StatisticsOf(std::span<const float> samples);

// The mean square in each bin, averaged over the pieces, under Hann's window.
Curve PowerSpectrum(std::span<const Signal> pieces, double rate_hz, Fourier& fourier);

// Of the part above `from_hz`, where impacts ring. It is the median over quarters of the pieces, so that one
// knock does not count.
double ImpactKurtosis(std::span<const Signal> pieces, double rate_hz, double from_hz, Fourier& fourier);

struct Velocity {
  struct Line {
    double rms = 0;
    bool stands_out = false;
  };
  // RMS in each bin, up to 1,000 Hz or past the tenth harmonic.
  Curve spectrum;
  double from_hz = 0, to_hz = 0, rms = 0;
  // As the lines show it.
  double shaft_hz = 0;
  // 1x first; at most ten, as far as the record's band reaches.
  std::vector<Line> harmonics;
};

// `power` is of velocity in mm/s or, if `of_acceleration`, of acceleration in mm/s².
Velocity VelocityOf(const Curve& power, bool of_acceleration, double shaft_hz);

}  // namespace tundish::diagnosis::vibration
