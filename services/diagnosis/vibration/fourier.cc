// A signal is dealt into four, which Stockham's algorithm transforms side by side, and those are then joined.
#include "services/diagnosis/vibration/fourier.h"

#include <array>
#include <numbers>

namespace tundish::diagnosis::vibration {
namespace {

using Complex = std::complex<float>;
using Lanes = float __attribute__((vector_size(16)));

template <typename Number>
struct Point {
  Number re, im;

  Point operator+(const Point& other) const { return {re + other.re, im + other.im}; }
  Point operator-(const Point& other) const { return {re - other.re, im - other.im}; }
  Point operator*(float factor) const { return {re * factor, im * factor}; }
  Point operator*(Complex z) const { return {re * z.real() - im * z.imag(), re * z.imag() + im * z.real()}; }
  // Times -i.
  Point Quarter() const { return {im, -re}; }
};

// The transform of 2, 3, 4 or 5 points.
template <typename P, size_t kRadix>
std::array<P, kRadix> Butterfly(const std::array<P, kRadix>& x) {
  if constexpr (kRadix == 2) {
    return {x[0] + x[1], x[0] - x[1]};
  } else if constexpr (kRadix == 3) {
    const P sum = x[1] + x[2], even = x[0] - sum * 0.5F, odd = (x[1] - x[2]).Quarter() * 0.8660254F;
    return {x[0] + sum, even + odd, even - odd};
  } else if constexpr (kRadix == 4) {
    const P a = x[0] + x[2], b = x[0] - x[2], c = x[1] + x[3], d = (x[1] - x[3]).Quarter();
    return {a + c, b + d, a - c, b - d};
  } else {
    // Of one and two fifths of a turn.
    constexpr float kCos1 = 0.309017F, kCos2 = -0.809017F, kSin1 = 0.9510565F, kSin2 = 0.58778524F;
    const P a = x[1] + x[4], b = x[2] + x[3], c = (x[1] - x[4]).Quarter(), d = (x[2] - x[3]).Quarter();
    const P even1 = x[0] + a * kCos1 + b * kCos2, odd1 = c * kSin1 + d * kSin2;
    const P even2 = x[0] + a * kCos2 + b * kCos1, odd2 = c * kSin2 - d * kSin1;
    return {x[0] + a + b, even1 + odd1, even2 + odd2, even2 - odd2, even1 - odd1};
  }
}

// `stride` is the product of the radices so far, and `turn_step` the step of a whole turn's `count`th part.
template <size_t kRadix>
void Pass(const Point<Lanes>* from, Point<Lanes>* to, int count, int stride, const Complex* turns,
          int turn_step) {
  const int groups = count / stride / kRadix;
  for (int p = 0; p < groups; ++p) {
    for (int q = 0; q < stride; ++q) {
      std::array<Point<Lanes>, kRadix> x;
#pragma GCC unroll 5
      for (size_t j = 0; j < kRadix; ++j) x[j] = from[q + stride * (p + j * groups)];
      x = Butterfly(x);
      to[q + stride * kRadix * p] = x[0];
#pragma GCC unroll 5
      for (size_t j = 1; j < kRadix; ++j)
        to[q + stride * (kRadix * p + j)] = x[j] * turns[j * p * stride * turn_step];
    }
  }
}

// In place, of `length` pairs of floats. The length of `turns` is a multiple of it. Reading and writing the
// pairs the other way round gives the inverse.
template <bool kInverse>
void Transform(float* pairs, int length, const Bins& turns) {
  constexpr int kRe = kInverse ? 1 : 0, kIm = 1 - kRe;
  const int count = length / 4, step = turns.size() / length;
  const auto memory = std::make_unique_for_overwrite<Point<Lanes>[]>(2 * count);
  Point<Lanes>*from = memory.get(), *to = from + count;
  for (int m = 0; m < count; ++m) {
    const float* x = pairs + 8 * m;
    from[m] = {Lanes{x[kRe], x[2 + kRe], x[4 + kRe], x[6 + kRe]},
               Lanes{x[kIm], x[2 + kIm], x[4 + kIm], x[6 + kIm]}};
  }
  for (int stride = 1; stride < count; std::swap(from, to)) {
    const int left = count / stride, radix = left % 4 == 0 ? 4 : left % 5 == 0 ? 5 : left % 3 == 0 ? 3 : 2;
    std::array{Pass<2>, Pass<3>, Pass<4>, Pass<5>}[radix - 2](from, to, count, stride, turns.data(),
                                                              4 * step);
    stride *= radix;
  }
  for (int k = 0; k < count; ++k) {
    const auto lane = [&](int q) { return Point<float>{from[k].re[q], from[k].im[q]} * turns[q * k * step]; };
    const auto joined = Butterfly(std::array{lane(0), lane(1), lane(2), lane(3)});
#pragma GCC unroll 4
    for (int j = 0; j < 4; ++j) {
      pairs[2 * (k + j * count) + kRe] = joined[j].re;
      pairs[2 * (k + j * count) + kIm] = joined[j].im;
    }
  }
}

bool IsQuick(int length) {
  if (length % 8 != 0) return false;
  for (const int factor : {2, 3, 5}) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

}  // namespace

int QuickLengthUpTo(int most) {
  while (most > 8 && !IsQuick(most)) --most;
  return most;
}

int QuickLengthFrom(int least) {
  least = std::max(least, 8);
  while (!IsQuick(least)) ++least;
  return least;
}

const Bins& Fourier::Turns(int length) {
  Bins& turns = turns_[length];
  if (turns.size() > 0) return turns;
  turns.resize(length);
  const int quarter = length / 4;
  const double cosine = std::cos(2 * std::numbers::pi / length),
               sine = -std::sin(2 * std::numbers::pi / length);
  double re = 1, im = 0;
  for (int k = 0; k < quarter; ++k) {
    turns[k] = Complex(re, im);
    turns[k + quarter] = Complex(im, -re);
    std::tie(re, im) = std::pair(re * cosine - im * sine, re * sine + im * cosine);
  }
  turns.tail(2 * quarter) = -turns.head(2 * quarter);
  return turns;
}

Bins Fourier::Forward(const Signal& signal) {
  // The even and the odd samples are transformed as one complex signal, and then told apart.
  const int half = signal.size() / 2;
  const Bins& turns = Turns(signal.size());
  Signal pairs = signal;
  Transform<false>(pairs.data(), half, turns);
  Bins bins(half + 1);
  bins[0] = pairs[0] + pairs[1];
  bins[half] = pairs[0] - pairs[1];
  for (int k = 1; 2 * k <= half; ++k) {
    const Point<float> own = {pairs[2 * k], pairs[2 * k + 1]},
                       mirrored = {pairs[2 * (half - k)], -pairs[2 * (half - k) + 1]};
    const Point<float> even = (own + mirrored) * 0.5F, odd = (own - mirrored).Quarter() * turns[k] * 0.5F;
    bins[k] = {even.re + odd.re, even.im + odd.im};
    bins[half - k] = {even.re - odd.re, odd.im - even.im};
  }
  return bins;
}

Bins Fourier::Inverse(const Eigen::Ref<const Bins>& bins, int length) {
  Bins signal(length);
  signal << bins, Bins::Zero(length - bins.size());
  Transform<true>(reinterpret_cast<float*>(signal.data()), length, Turns(length));
  return signal;
}

}  // namespace tundish::diagnosis::vibration
