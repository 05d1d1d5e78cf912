#include "tools/benchmarks/benchmark.h"
