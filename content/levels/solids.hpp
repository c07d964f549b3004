#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/movement/controller.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::content {

/// How far above or below a written point its floor may be.
constexpr float floor_reach_m = 2;
constexpr std::string_view no_floor_there =
    "there is no floor within 2 m of this point; positions are in metres, with Y up, after `scale`";

/// A level's exact triangles, to which doors and links are fitted before it is baked with them.
class Solids final : public movement::Mesh {
 public:
  static Result<Solids> of(const world::LevelSource& source);

  /// The floor straight above or below the point that is nearest to it.
  std::optional<Vec3> floor_at(Vec3 point) const;
  /// For rays only: it has no navmesh to speak of.
  const world::Terrain& terrain() const { return terrain_; }

  void add_triangles_in(movement::Point min, movement::Point max,
                        std::vector<movement::Triangle>& out) const override;

 private:
  Solids(world::Terrain terrain, float min_rise) : terrain_(std::move(terrain)), min_rise_(min_rise) {}

  world::Terrain terrain_;
  float min_rise_;  ///< Of a floor's normal.
  mutable std::vector<const world::Triangle*> found_;
};

}  // namespace packraid::content
