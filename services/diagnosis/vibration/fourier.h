// Fast Fourier transforms on vector registers. Eigen's own is scalar, and takes several times as long.
#pragma once

#include <Eigen/Core>
#include <map>

namespace tundish::diagnosis::vibration {

using Signal = Eigen::ArrayXf;
using Bins = Eigen::ArrayXcf;

// Only these lengths are transformed: 8 times powers of 2, 3 and 5.
int QuickLengthUpTo(int most);
int QuickLengthFrom(int least);

// Keeps its tables between calls. For one thread.
class Fourier {
 public:
  // From 0 Hz to half the rate.
  Bins Forward(const Signal& signal);
  // Unscaled. `bins` are padded with zeros to `length`.
  Bins Inverse(const Eigen::Ref<const Bins>& bins, int length);

 private:
  // exp(-2 pi i k / length), for k below `length`.
  const Bins& Turns(int length);

  std::map<int, Bins> turns_;
};

}  // namespace tundish::diagnosis::vibration
