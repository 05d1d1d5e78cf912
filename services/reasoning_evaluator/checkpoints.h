// The last round that an unfinished mining job completed.
#pragma once

#include "common/base/checkpoints.h"
#include "common/rules/mining/round.h"

namespace tundish::reasoning_evaluator {

// Without rounds if there is none.
absl::StatusOr<rules::MiningState> LoadRound(const Checkpoints& checkpoints, const links::LinkData& data);
absl::Status SaveRound(const Checkpoints& checkpoints, const rules::MiningState& state);

}  // namespace tundish::reasoning_evaluator
