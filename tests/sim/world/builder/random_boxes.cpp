#include "tests/sim/world/builder/random_boxes.hpp"

#include "sim/core/random.hpp"

namespace packraid::testing {

RandomBoxes::RandomBoxes(std::uint64_t seed) {
  Random random(seed);
  const auto add = [&](Vec3 min_size, Vec3 max_size, float max_base_m) {
    Vec3 size;
    for (int axis = 0; axis < 3; ++axis) size[axis] = random.between(min_size[axis], max_size[axis]);
    if (random.chance(0.5)) std::swap(size.x, size.z);
    const Vec3 min{random.between(-half_width_m, half_width_m - size.x),
                   random.between(max_base_m / 5, max_base_m),
                   random.between(-half_width_m, half_width_m - size.z)};
    boxes.push_back({min, min + size});
    builder.box(min, min + size);
  };
  builder.floor(Vec2(-half_width_m), Vec2(half_width_m));
  for (int i = 0; i < 6; ++i) add({2, 0.6F, 2}, {6, 3, 6}, 0);
  for (int i = 0; i < 4; ++i) add({2, 0.2F, 2}, {6, 0.4F, 6}, 5);
  for (int i = 0; i < 3; ++i) add({0.1F, 0.6F, 4}, {0.4F, 1.6F, 12}, 0);
  for (int i = 0; i < 2; ++i) add({0.1F, 2, 4}, {0.4F, 6, 10}, 0);
}

}  // namespace packraid::testing
