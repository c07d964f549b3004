#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "sim/world/level.hpp"

// Advice about a mesh's units, up axis and winding. None is given unless a rough bake shows that following it
// gives a sound level.
namespace packraid::content {

/// The settings that a mesh is being read with.
struct Conventions {
  double scale = 1;
  bool z_up = false;
  bool flip_winding = false;
};

/// Which of them a mesh seems to have otherwise, by its faces alone.
struct Doubts {
  bool up = false;
  bool winding = false;
  bool scale = false;
};

struct Advice {
  std::string message;  ///< The evidence, the likely causes, and all the settings that cure them.
  Doubts ruinous;       ///< Which mistakes make the level useless as it is.
};

/// Before the bake, from how the faces lie and how large they are. `trust_scale` leaves units alone.
std::optional<Advice> advise_by_faces(std::span<const world::Triangle> triangles,
                                      const world::AgentSize& agent, const Conventions& read_as,
                                      bool trust_scale);

/// For tunnels and closed shapes, whose faces give nothing away: if the level has little floor, or mostly a
/// roof, whether another winding or up axis does much better.
std::optional<Advice> advise_by_floor(const std::shared_ptr<const world::Level>& level, world::Agent agent,
                                      const Conventions& read_as);

/// For a level with no floor at all.
std::optional<Advice> advise_without_floor(std::span<const world::Triangle> triangles,
                                           const world::AgentSize& agent, const Conventions& read_as);

}  // namespace packraid::content
