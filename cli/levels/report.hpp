#pragma once

#include <array>
#include <string>
#include <vector>

#include "cli/levels/level_commands.hpp"
#include "content/levels/reach.hpp"
#include "content/levels/storeys.hpp"
#include "content/sessions/perches.hpp"

namespace packraid::cli {

/// How players, an enemy type or a plain walker get about a level.
struct AgentReport {
  std::string name;
  world::AgentSize size;
  double reachable_m2 = 0;             ///< Of its own navmesh, from its spawns.
  double share = 1;                    ///< Of the floor that the first can reach.
  std::array<std::size_t, 3> links{};  ///< By `world::LinkKind`, one for each way.
  std::size_t spawns_shut_in =
      0;  ///< Pack spawns from which only a door that it cannot open leads to the players.
};

/// What `level check` tells.
struct LevelReport {
  std::shared_ptr<const world::Level> level;
  std::string content;  ///< The game's folder; empty for a plain walker.
  std::vector<AgentReport> agents;
  std::vector<content::StrandedMarker> stranded;
  std::vector<content::Storey> storeys;
  std::vector<content::Perch> perches;
  std::vector<content::Trap> traps;
  std::vector<std::string> warnings;
  double walkable_m2 = 0;
  double reachable_m2 = 0;
};

LevelReport report_on(const JudgedLevel& judged);

}  // namespace packraid::cli
