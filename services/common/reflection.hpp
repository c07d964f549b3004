#pragma once

#include "services/common/router.hpp"

namespace packraid::services {

/// Adds gRPC's reflection, which describes the calls that `router` has by then. gRPC's own would take a
/// thread for each stream, and stand outside the gate and every limit.
void add_reflection(Router& router);

}  // namespace packraid::services
