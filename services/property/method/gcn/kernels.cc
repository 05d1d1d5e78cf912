#include "services/property/method/gcn/kernels.h"

#include "common/learning/vector_targets.h"
#include "services/property/method/gcn/optimiser.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "services/property/method/gcn/kernels.cc"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tundish::property::gcn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kLanes> kTag;
constexpr int kStep = hn::MaxLanes(kTag);
using Lanes = hn::Vec<decltype(kTag)>;

HWY_INLINE Lanes Load(const float* from) { return hn::LoadU(kTag, from); }
HWY_INLINE Lanes All(float value) { return hn::Set(kTag, value); }
HWY_INLINE void Store(Lanes values, float* to) { hn::StoreU(values, kTag, to); }

HWY_INLINE Lanes Silu(Lanes z, Lanes& slope) {
  const Lanes sigmoid = All(1) / (All(1) + hn::Exp(kTag, hn::Clamp(hn::Neg(z), All(-30), All(30))));
  const Lanes value = z * sigmoid;
  slope = hn::MulAdd(value, All(1) - sigmoid, sigmoid);
  return value;
}

// A block of the product that stays in registers.
template <int kRows, int kVectors>
HWY_INLINE void MultiplyTile(const Product& p, int row, int column) {
  const ptrdiff_t a_stride = p.a_row_stride, c_stride = p.c_row_stride;
  float* c = p.c + row * c_stride + column;
  Lanes sums[kRows * kVectors];
  HWY_UNROLL(32)
  for (int i = 0; i < kRows * kVectors; ++i)
    sums[i] = p.add ? Load(c + i / kVectors * c_stride + i % kVectors * kStep) : All(0);
  const float* a = p.a + row * a_stride;
  const float* b = p.b + column;
  for (int k = 0; k < p.k; ++k, a += p.a_column_stride, b += p.b_row_stride) {
    HWY_UNROLL(32)
    for (int i = 0; i < kRows * kVectors; ++i)
      sums[i] = hn::MulAdd(All(a[i / kVectors * a_stride]), Load(b + i % kVectors * kStep), sums[i]);
  }
  HWY_UNROLL(32)
  for (int i = 0; i < kRows * kVectors; ++i)
    Store(sums[i], c + i / kVectors * c_stride + i % kVectors * kStep);
}

template <int kVectors>
HWY_NOINLINE int MultiplyStrip(const Product p, int column) {
  int row = 0;
  for (; row + 6 <= p.m; row += 6) MultiplyTile<6, kVectors>(p, row, column);
  for (; row + 2 <= p.m; row += 2) MultiplyTile<2, kVectors>(p, row, column);
  if (row < p.m) MultiplyTile<1, kVectors>(p, row, column);
  return kVectors * kStep;
}

void Multiply(const Product& p) {
  // Only AVX-512 has the registers for more than two vectors a row.
  constexpr int kMostVectors = kStep == 16 ? 4 : 2;
  constexpr std::array kStrips = {MultiplyStrip<1>, MultiplyStrip<2>, MultiplyStrip<3>, MultiplyStrip<4>};
  for (int column = 0; column < p.n;) {
    const int left = (p.n - column) / kStep;
    column += kStrips[std::min(left == 5 ? 3 : left, kMostVectors) - 1](p, column);
  }
}

void Embed(const Design& design, int rows, const float* x, const float* weights, float* bases, float* state) {
  const int width = design.layout.width, count = design.layout.bases, table = count * width;
  for (int node = 0; node < width; node += kStep) {
    for (int row = 0; row < rows; ++row) {
      const Lanes value = Load(x + row * width + node);
      Lanes sums[kChannels];
      for (Lanes& sum : sums) sum = All(0);
      for (int k = 0; k < count; ++k) {
        const float* ramp = design.ramps.data() + k * width + node;
        const Lanes basis =
            hn::Clamp((value - Load(ramp)) * Load(ramp + table), All(0), Load(ramp + 2 * table)) -
            Load(ramp + 3 * table);
        Store(basis, bases + row * table + k * width + node);
        HWY_UNROLL(8)
        for (int c = 0; c < kChannels; ++c)
          sums[c] = hn::MulAdd(basis, Load(weights + (k * kChannels + c) * width + node), sums[c]);
      }
      HWY_UNROLL(8)
      for (int c = 0; c < kChannels; ++c) Store(sums[c], state + (row * kChannels + c) * width + node);
    }
  }
}

void EmbedBackward(const Layout& layout, int rows, const float* bases, const float* d_state,
                   float* gradient) {
  const int width = layout.width;
  for (int node = 0; node < width; node += kStep) {
    for (int k = 0; k < layout.bases; ++k) {
      float* place = gradient + k * kChannels * width + node;
      Lanes sums[kChannels];
      HWY_UNROLL(8)
      for (int c = 0; c < kChannels; ++c) sums[c] = Load(place + c * width);
      for (int row = 0; row < rows; ++row) {
        const Lanes basis = Load(bases + (row * layout.bases + k) * width + node);
        HWY_UNROLL(8)
        for (int c = 0; c < kChannels; ++c)
          sums[c] = hn::MulAdd(basis, Load(d_state + (row * kChannels + c) * width + node), sums[c]);
      }
      HWY_UNROLL(8)
      for (int c = 0; c < kChannels; ++c) Store(sums[c], place + c * width);
    }
  }
}

void Update(int rows, int width, const float* state, const float* messages, const float* mix, float* next,
            float* slopes) {
  for (int row = 0; row < rows; ++row) {
    for (int at = row * kChannels * width, end = at + width; at < end; at += kStep) {
      Lanes sums[kChannels];
      HWY_UNROLL(8)
      for (int out = 0; out < kChannels; ++out) sums[out] = All(mix[kChannels * kChannels + out]);
      for (int in = 0; in < kChannels; ++in) {
        const Lanes message = Load(messages + at + in * width);
        HWY_UNROLL(8)
        for (int out = 0; out < kChannels; ++out)
          sums[out] = hn::MulAdd(message, All(mix[in * kChannels + out]), sums[out]);
      }
      HWY_UNROLL(8)
      for (int out = 0; out < kChannels; ++out) {
        Lanes slope;
        Store(Load(state + at + out * width) + Silu(sums[out], slope), next + at + out * width);
        Store(slope, slopes + at + out * width);
      }
    }
  }
}

void UpdateBackward(int rows, int width, const float* d_next, const float* messages, const float* mix,
                    const float* slopes, float* d_messages, float* gradient) {
  // Sums over rows and nodes, lane by lane, in the order of `gradient`.
  Lanes totals[(kChannels + 1) * kChannels];
  for (Lanes& total : totals) total = All(0);
  for (int row = 0; row < rows; ++row) {
    for (int at = row * kChannels * width, end = at + width; at < end; at += kStep) {
      Lanes d_sums[kChannels];
      HWY_UNROLL(8)
      for (int out = 0; out < kChannels; ++out) {
        d_sums[out] = Load(d_next + at + out * width) * Load(slopes + at + out * width);
        totals[kChannels * kChannels + out] += d_sums[out];
      }
      for (int in = 0; in < kChannels; ++in) {
        const Lanes message = Load(messages + at + in * width);
        Lanes d_message = All(0);
        HWY_UNROLL(8)
        for (int out = 0; out < kChannels; ++out) {
          const int weight = in * kChannels + out;
          d_message = hn::MulAdd(d_sums[out], All(mix[weight]), d_message);
          totals[weight] = hn::MulAdd(d_sums[out], message, totals[weight]);
        }
        Store(d_message, d_messages + at + in * width);
      }
    }
  }
  for (const Lanes& total : totals) *gradient++ += hn::ReduceSum(kTag, total);
}

float Output(const Layout& layout, const float* weights, const float* dropout, float* hidden, float* slopes) {
  Lanes sum = All(0);
  for (int unit = 0; unit < kHidden; unit += kStep) {
    const Lanes z = Load(hidden + unit) + Load(weights + layout.hidden_bias + unit);
    const Lanes kept = dropout ? Load(dropout + unit) : All(1);
    const auto linear = hn::FirstN(kTag, unit == 0);
    Lanes slope;
    const Lanes value = hn::IfThenElse(linear, z, Silu(z, slope) * kept);
    Store(value, hidden + unit);
    Store(hn::IfThenElse(linear, All(1), slope * kept), slopes + unit);
    sum = hn::MulAdd(value, Load(weights + layout.output + unit), sum);
  }
  return hn::ReduceSum(kTag, sum) + weights[layout.output_bias];
}

void OutputBackward(const Layout& layout, const float* weights, float d_output, const float* hidden,
                    float* slopes, float* gradient) {
  gradient[layout.output_bias] += d_output;
  for (int unit = 0; unit < kHidden; unit += kStep) {
    float* by_weight = gradient + layout.output + unit;
    float* by_bias = gradient + layout.hidden_bias + unit;
    const Lanes d_unit = All(d_output) * Load(weights + layout.output + unit) * Load(slopes + unit);
    Store(hn::MulAdd(All(d_output), Load(hidden + unit), Load(by_weight)), by_weight);
    Store(Load(by_bias) + d_unit, by_bias);
    Store(d_unit, slopes + unit);
  }
}

void Adam(int size, const AdamStep& step, float* gradient, float* mean, float* square, float* weights) {
  const Lanes kept = All(step.kept), rate = All(step.rate), square_scale = All(step.square_scale);
  for (int i = 0; i < size; i += kStep) {
    const Lanes g = Load(gradient + i);
    const Lanes m = hn::MulAdd(All(kAdamMomentum), Load(mean + i), All(1 - kAdamMomentum) * g);
    const Lanes v = hn::MulAdd(All(kAdamMemory), Load(square + i), All(1 - kAdamMemory) * g * g);
    Store(kept * Load(weights + i) - rate * m / (hn::Sqrt(v * square_scale) + All(kAdamEpsilon)),
          weights + i);
    Store(m, mean + i);
    Store(v, square + i);
    Store(All(0), gradient + i);
  }
}

const Kernels* TheseKernels() {
  static constexpr Kernels kKernels{Multiply,       Embed,  EmbedBackward,  Update,
                                    UpdateBackward, Output, OutputBackward, Adam};
  return &kKernels;
}

}  // namespace
}  // namespace tundish::property::gcn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tundish::property::gcn {

HWY_EXPORT(TheseKernels);

const Kernels& BestKernels() { return *HWY_DYNAMIC_DISPATCH(TheseKernels)(); }

}  // namespace tundish::property::gcn
#endif
