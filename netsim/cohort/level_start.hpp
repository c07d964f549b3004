#pragma once

#include <filesystem>

#include "sim/core/result.hpp"
#include "sim/core/vec.hpp"

namespace packraid::netsim {

/// Writes into `folder` a level file that is `level`, a mesh or a level file, with this `start`. Hosts and
/// bundles then need to know of no such option.
Result<std::filesystem::path> write_level_with_start(const std::filesystem::path& level, Vec3 start,
                                                     const std::filesystem::path& folder);

}  // namespace packraid::netsim
