// The network's arithmetic, in the widest vectors that the processor has. Node states are
// [rows, channels, width]. No result for a row depends on the other rows, even by rounding.
#pragma once

#include "services/property/method/gcn/design.h"

namespace tundish::property::gcn {

// c [m, n] = a [m, k] b [k, n], or += that. n is a multiple of kLanes.
struct Product {
  int m, n, k;
  const float* a;
  int a_row_stride, a_column_stride;
  const float* b;
  int b_row_stride;
  float* c;
  int c_row_stride;
  bool add = false;
};

struct AdamStep {
  // What is left of a weight after its decay.
  float kept;
  // With the corrections for the two means' start at 0.
  float rate, square_scale;
};

// An argument that is named for a gradient is added to.
struct Kernels {
  void (*multiply)(const Product& product);
  // `x` is [rows, width] and `bases` is [rows, bases, width].
  void (*embed)(const Design& design, int rows, const float* x, const float* weights, float* bases,
                float* state);
  void (*embed_backward)(const Layout& layout, int rows, const float* bases, const float* d_state,
                         float* gradient);
  // next = state + SiLU(mix of messages). `slopes` gets the SiLU's.
  void (*update)(int rows, int width, const float* state, const float* messages, const float* mix,
                 float* next, float* slopes);
  void (*update_backward)(int rows, int width, const float* d_next, const float* messages, const float* mix,
                          const float* slopes, float* d_messages, float* gradient);
  // One row's output. `hidden` comes in before its bias and leaves activated. `dropout` may be null.
  float (*output)(const Layout& layout, const float* weights, const float* dropout, float* hidden,
                  float* slopes);
  // Turns `slopes` into the derivatives by the hidden units.
  void (*output_backward)(const Layout& layout, const float* weights, float d_output, const float* hidden,
                          float* slopes, float* gradient);
  // Leaves `gradient` 0.
  void (*adam)(int size, const AdamStep& step, float* gradient, float* mean, float* square, float* weights);
};

const Kernels& BestKernels();

}  // namespace tundish::property::gcn
