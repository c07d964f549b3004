#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "content/files/files.hpp"
#include "sim/movement/controller.hpp"
#include "sim/session/input.hpp"
#include "tests/support/results.hpp"

namespace packraid::movement {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rules, radius, height, crouch_height, step_height, max_slope, gravity,
                                   max_fall_speed, walk_speed, sprint_speed, crouch_speed, climb_speed,
                                   jump_speed, dash_speed, dash_steps, dash_cooldown, stamina, sprint_cost,
                                   jump_cost, dash_cost, recovery, recovery_delay)

namespace {

using Numbers = std::vector<std::int32_t>;

/// Gives every triangle, wherever it is asked about.
struct WholeMesh : Mesh {
  void add_triangles_in(Point /*min*/, Point /*max*/, std::vector<Triangle>& out) const override {
    out.insert(out.end(), triangles.begin(), triangles.end());
  }
  std::vector<Triangle> triangles;
};

Point point_at(const Numbers& n, std::size_t first) {
  return {n.at(first), n.at(first + 1), n.at(first + 2)};
}

State state_from(const Numbers& n) {
  return {point_at(n, 0), n[3], n[4] != 0, n[5] != 0, n[6] != 0, n[7] != 0,
          n[8],           n[9], n[10],     n[11],     n[12],     n.at(13)};
}

Input input_from(const nlohmann::json& row) {
  const auto holds = [&](std::uint8_t button) { return (row[2].get<int>() & button) != 0; };
  namespace button = session::button;
  return {
      row[0], row[1], holds(button::jump), holds(button::sprint), holds(button::crouch), holds(button::dash)};
}

// Clients in other languages are held to the same file. Never write it again: add one for each new version.
TEST(ControllerVectors, EveryStateIsExactWhateverTheOrderOfTheTriangles) {
  const auto vectors =
      nlohmann::json::parse(testing::must(content::read_file("tests/movement/vectors-v1.json", 1 << 20)));
  ASSERT_EQ(vectors.at("controller_version"), controller_version);
  WholeMesh mesh;
  std::vector<Box> boxes;
  std::vector<Ladder> ladders;
  const auto rows = [&](const char* key) { return vectors.at(key).get<std::vector<Numbers>>(); };
  for (const Numbers& n : rows("triangles"))
    mesh.triangles.push_back({point_at(n, 0), point_at(n, 3), point_at(n, 6)});
  for (const Numbers& n : rows("boxes")) boxes.push_back({point_at(n, 0), point_at(n, 3), n.at(6)});
  for (const Numbers& n : rows("ladders")) ladders.push_back({point_at(n, 0), point_at(n, 3)});

  ASSERT_GT(vectors.at("cases").size(), 20);
  for (const nlohmann::json& each : vectors.at("cases")) {
    const Rules rules = vectors.at("rules").at(each.at("rules").get<std::string>());
    State state = state_from(each.at("start"));
    for (const nlohmann::json& row : each.at("steps")) {
      std::ranges::reverse(mesh.triangles);
      state = step(rules, {mesh, boxes, ladders}, state, input_from(row));
      ASSERT_TRUE(state == state_from(nlohmann::json(row.begin() + 3, row.end())))
          << each.at("name").dump() << ": " << row.dump();
    }
  }
}

}  // namespace
}  // namespace packraid::movement
