#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/world/level.hpp"

struct RTCSceneTy;

namespace packraid::world {

/// Rays against both sides of a level's triangles, which must outlive it. Thread-safe.
class SightScene {
 public:
  explicit SightScene(std::span<const Triangle> triangles);
  ~SightScene();
  SightScene(const SightScene&) = delete;
  SightScene& operator=(const SightScene&) = delete;

  bool blocks(Vec3 from, Vec3 to) const;
  std::optional<float> distance(Vec3 from, Vec3 direction, float range_m) const;
  void triangles_in(const Bounds& bounds, std::vector<const Triangle*>& found) const;

 private:
  std::span<const Triangle> triangles_;
  RTCSceneTy* scene_;
};

}  // namespace packraid::world
