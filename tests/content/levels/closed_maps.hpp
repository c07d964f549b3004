#pragma once

#include "tests/sim/world/builder/level_builder.hpp"

namespace packraid::testing {

/// Walls and a roof 0.3 m thick around a space, which has no floor of its own.
inline LevelBuilder& add_shell(LevelBuilder& builder, Vec3 min, Vec3 max) {
  const Vec3 out_min = min - Vec3(0.3F, 0, 0.3F);
  const Vec3 out_max = max + Vec3(0.3F, 0, 0.3F);
  return builder.box(out_min, {min.x, max.y, out_max.z})
      .box({max.x, min.y, out_min.z}, out_max)
      .box({min.x, min.y, out_min.z}, {max.x, max.y, min.z})
      .box({min.x, min.y, max.z}, {max.x, max.y, out_max.z})
      .box({out_min.x, max.y, out_min.z}, out_max + Vec3(0, 0.3F, 0));
}

/// A hall of 30 x 20 m under a roof with a parapet and sheds, which is larger than any of its storeys. Those
/// are 4 m apart, from y = 0, and each leaves a strip along one wall to the ramp that leads up to it.
inline LevelBuilder closed_hall(int storeys, bool with_ramps = true) {
  const float top = 4.0F * storeys;
  LevelBuilder builder = LevelBuilder().floor({0, 0}, {30, 20});
  add_shell(builder, {0, 0, 0}, {30, top, 20}).box({-6, top, -6}, {36, top + 0.4F, 26});
  for (const float x : {-6.0F, 35.7F}) builder.box({x, top, -6}, {x + 0.3F, top + 2.2F, 26});
  for (const float z : {-6.0F, 25.7F}) builder.box({-6, top, z}, {36, top + 2.2F, z + 0.3F});
  builder.box({2, top, 2}, {5, top + 3, 5});
  for (int storey = 1; storey < storeys; ++storey) {
    const float y = 4.0F * storey;
    builder.box({0, y - 0.3F, 4}, {30, y, 16});
    const float z = storey % 2 == 1 ? 0 : 16;
    builder.box({0, y - 0.3F, z}, {4, y, z + 4}).box({22, y - 0.3F, z}, {30, y, z + 4});
    builder.box({0, y - 0.3F, 16 - z}, {12, y, 20 - z});
    if (with_ramps) builder.ramp({12, y - 4, z + 2}, {22, y, z + 2}, 4);
  }
  return builder;
}

}  // namespace packraid::testing
