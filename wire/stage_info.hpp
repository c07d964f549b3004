#pragma once

#include <cstddef>

#include "packraid/v1/session.pb.h"
#include "sim/session/plan.hpp"

namespace packraid::wire {

/// All that the rules and the plan say of a stage: not the content hash, the reward's item or the mesh.
v1::StageInfo stage_info_of(const session::Rules& rules, const session::RunPlan& plan, std::size_t stage);

}  // namespace packraid::wire
