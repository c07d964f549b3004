#include "tests/client/obstacle_course.hpp"

#include <fmt/core.h>

#include "sim/core/vec.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {
namespace {

const Scratch& course_folder() {
  static const Scratch folder;
  return folder;
}

std::string box_as_obj(Vec3 min, Vec3 max) {
  std::string text;
  for (int corner = 0; corner < 8; ++corner) {
    text += fmt::format("v {} {} {}\n", (corner & 1) != 0 ? max.x : min.x, (corner & 2) != 0 ? max.y : min.y,
                        (corner & 4) != 0 ? max.z : min.z);
  }
  return text + "f -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
}

std::string write_course() {
  // Its sides are at no whole millimetre.
  course_folder().write("course.obj", box_as_obj({-10, -1, -10}, {10, 0, 10}) +
                                          box_as_obj({-10, 0, -3.2004F}, {-1, 3, -2.7996F}) +
                                          box_as_obj({1, 0, -3.2004F}, {10, 3, -2.7996F}) +
                                          box_as_obj({4.0005F, 0, -1.5F}, {8, 3, 1.5F}));
  return course_folder().write("course.toml", R"(
    version = 1
    mesh = "course.obj"
    player_spawns = [
      { position = [0, 0, 0] }, { position = [0, 0, 8] }, { position = [2, 0, 8] }, { position = [4, 0, 8] },
    ]
    doors = [{ name = "gate", position = [0.003, 0, -3.004], size = [2.013, 3, 0.207], yaw_degrees = 1 }]
    ladders = [{ foot = [3.5, 0, 0], top = [4.6, 3, 0] }]
    cover = [
      { position = [-4.003, 0, 2.006], size = [3.007, 1.2, 0.5], yaw_degrees = 33 },
      { position = [-4.003, 0, 2.006], size = [3.007, 0.8, 0.5], yaw_degrees = -50 },
    ]
    containers = [{ name = "bin", position = [-8, 0, 8], items = ["fish", "battery"] }]
  )");
}

}  // namespace

std::string obstacle_course_stage(const std::string& goal) {
  static const std::string level = write_course();
  return fmt::format("\n[[stages]]\nlevel = '{}'\ngoal = '{}'\n", level, goal);
}

std::string tiled_level(int squares) {
  std::string text;
  for (int z = 0; z <= squares; ++z) {
    for (int x = 0; x <= squares; ++x) text += fmt::format("v {} 0 {}\n", x * 0.2003 - 10, z * 0.2003 - 10);
  }
  for (int row = 0; row < squares; ++row) {
    for (int corner = row * (squares + 1) + 1; corner <= row * (squares + 1) + squares; ++corner)
      text += fmt::format("f {} {} {} {}\n", corner, corner + squares + 1, corner + squares + 2, corner + 1);
  }
  return course_folder().write(fmt::format("tiles{}.obj", squares), text);
}

}  // namespace packraid::testing
