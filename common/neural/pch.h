// Precompiled for every source file that uses LibTorch. Only libraries belong here.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <torch/nn/functional.h>
#include <torch/optim.h>
#include <torch/types.h>
#include <torch/utils.h>

#include <random>
#include <span>
