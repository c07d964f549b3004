#pragma once

#include <string>

namespace packraid::testing {

/// The start of a stage on a floor 20 m square, with open edges. Seat 0 starts at (0, 0, 0). A wall runs
/// along z = -3, with a shut door at x = 0. A ladder at (3.5, 0, 0) leads east onto a block 3 m high. Two
/// pieces of cover cross at (-4, 0, 2), and a container stands at (-8, 0, 8).
std::string obstacle_course_stage(const std::string& goal = "none");

/// The file of a flat level that is made of this many squares along each side.
std::string tiled_level(int squares);

}  // namespace packraid::testing
