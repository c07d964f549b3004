#pragma once

#include <array>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "netsim/scenario/snapshot.hpp"
#include "sim/world/level.hpp"

namespace packraid::netsim {

/// In the order of `pack::Intent`.
inline constexpr std::array<std::pair<const char*, const char*>, 3> intent_colours{
    {{"Advance", "#4d4d4d"}, {"Engage", "#d62728"}, {"CoverGrace", "#f0a000"}}};

/// Everyone's tracks during these snapshots, which are all on `level`: an SVG for each storey that has any.
std::vector<std::string> draw_tracks(const world::Level& level, std::span<const Snapshot> snapshots,
                                     std::size_t max_maps);

}  // namespace packraid::netsim
