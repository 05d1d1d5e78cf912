// A record's pieces, and lines in their spectra.
#pragma once

#include <span>
#include <vector>

#include "services/diagnosis/vibration/fourier.h"

namespace tundish::diagnosis::vibration {

// Values at even steps from 0 Hz.
struct Curve {
  double step_hz = 0;
  Signal values;

  int BinOf(double hz) const { return std::clamp<int>(std::lrint(hz / step_hz), 0, values.size() - 1); }
  float At(double hz) const { return values[BinOf(hz)]; }
};

// At most 16 pieces of one quick length, spread over the record and without their means. A piece is about 64
// revolutions: over more, a drift in speed smears the lines.
std::vector<Signal> CutIntoPieces(std::span<const float> samples, double samples_a_revolution);

// Fades `share` of the signal at either end. With 0.5 it is Hann's window.
Signal Tapered(Signal signal, double share);

// Each power over the mean that noise has around it, which is told from the median within `reach` bins.
Signal OverNoiseFloor(const Signal& power, int reach);

// The lines at a frequency's first multiples.
struct Comb {
  double hz = 0;
  // The mean of ln(1 + line / noise floor). Noise gives 0.6.
  double score = 0;
  // The second strongest line over the noise floor. One line alone makes no comb.
  double second = 0;
};

// The best within `tolerance` times `hz`, in a spectrum that is over its noise floor.
Comb BestComb(const Curve& lines, double hz, double tolerance, int multiples);

}  // namespace tundish::diagnosis::vibration
