#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/world/level.hpp"

namespace packraid::content {

/// Whether any of the level's agents drops, leaps or climbs.
bool takes_links(const world::Level& level);

/// The agent that markers are placed for. Where all only walk, the narrowest goes furthest. Otherwise none
/// does, and it is the first, which in a game is the players'.
world::Agent leading_agent(const world::Level& level);

/// The island on which play starts: that of the first player spawn, else of the first place, else the
/// largest.
int starting_island(const world::Level& level, world::Agent agent);

/// The floor that the agent can get to from there, on foot and by its links.
std::vector<world::FloorPolygon> reachable_floor(const world::Level& level, world::Agent agent);

/// A marker that is cut off from where play starts.
struct StrandedMarker {
  std::size_t kind = 0;  ///< Into `world::marker_lists`.
  std::size_t index = 0;
  std::string message;
};

/// Every enemy must have a way from each spawn to the players. Players must have one to containers, cores and
/// places, and some agent to waypoints and hold posts.
std::vector<StrandedMarker> stranded_markers(const std::shared_ptr<const world::Level>& level);

/// Floor that players can get to, from which no way leads to a player spawn or a core.
struct Trap {
  Vec3 position{};
  double area_m2 = 0;
};

/// The largest first.
std::vector<Trap> find_traps(const world::Level& level);
std::optional<std::string> warning_of(std::span<const Trap> traps);

}  // namespace packraid::content
