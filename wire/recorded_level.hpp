#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "packraid/v1/recording.pb.h"
#include "sim/core/result.hpp"
#include "sim/world/level.hpp"

// A recording carries a level as the numbers that it is baked from, so reading one opens no file and needs no
// importer.
namespace packraid::wire {

constexpr std::size_t mesh_bytes_per_triangle = 36;

/// The level's two records. `key` is what stages call it.
std::string encode_level(const std::string& key, const world::Level& level);

/// From what those two hold. Fails with RECORDING_DAMAGED for what no level file could have given. Baking
/// checks the rest.
Result<world::LevelSource> read_level(const v1::RecordedLevel& level, std::string_view mesh);

}  // namespace packraid::wire
