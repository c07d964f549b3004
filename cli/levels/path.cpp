#include <algorithm>
#include <array>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/levels/level_commands.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/plan.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t longest_line = 1024;

struct Route {
  std::string_view outcome;
  world::Path path;

  bool reachable() const { return !path.corners.empty(); }
};

/// Scripts give points at eye height, or at one height for a whole hilly level; but a point that is far to
/// the side of any floor is not on the level.
std::optional<world::NavPoint> floor_at(const world::Terrain& terrain, world::Agent agent, Vec3 point) {
  const float sideways_m = 1.6F + terrain.level().agents()[agent].radius_m;
  for (const float vertical_m : {2.5F, 10.0F}) {
    if (const auto floor = terrain.project(agent, point, {sideways_m, vertical_m})) return floor;
  }
  return {};
}

Route route_between(const world::Terrain& terrain, world::Agent agent, Vec3 start, Vec3 goal) {
  const auto from = floor_at(terrain, agent, start);
  const auto to = floor_at(terrain, agent, goal);
  if (!from || !to) return {from ? "goal_off_floor" : "start_off_floor"};
  Route route;
  route.outcome = name_of(terrain.find_path(agent, *from, *to, route.path,
                                            {.most_nodes = world::max_search_nodes, .thorough = true}));
  return route;
}

void print_route(const Route& route, bool as_json) {
  if (as_json) {
    Json corners = Json::array();
    for (const Vec3 at : route.path.corners) corners.push_back({rounded(at.x), rounded(at.y), rounded(at.z)});
    Json crossings = Json::array();
    for (const world::Crossing& crossing : route.path.crossings) {
      crossings.push_back({{"kind", name_of_link(crossing.kind)},
                           {"from", corners[crossing.corner]},
                           {"to", corners[crossing.corner + 1]}});
    }
    const Json length = route.reachable() ? Json(rounded(route.path.length_m)) : Json();
    fmt::print("{}\n", Json{{"reachable", route.reachable()},
                            {"length_m", length},
                            {"outcome", route.outcome},
                            {"corners", corners},
                            {"crossings", crossings}}
                           .dump());
  } else if (route.reachable()) {
    fmt::print("{:.2f} m:", route.path.length_m);
    for (std::size_t corner = 0; const Vec3 at : route.path.corners) {
      fmt::print(" ({} {} {})", rounded(at.x), rounded(at.y), rounded(at.z));
      const auto crossing = std::ranges::find(route.path.crossings, corner++, &world::Crossing::corner);
      if (crossing != route.path.crossings.end()) fmt::print(" {}", name_of_link(crossing->kind));
    }
    fmt::print("\n");
  } else {
    fmt::print("no path: {}\n", route.outcome);
  }
  std::fflush(stdout);  // The caller may wait for this answer before it asks again.
}

Result<Exit> answer_lines(const world::Terrain& terrain, world::Agent agent, bool as_json) {
  std::array<char, longest_line + 1> buffer{};
  int number = 1;
  for (; std::cin.getline(buffer.data(), buffer.size()); ++number) {
    std::string_view line = buffer.data();
    line = without_byte_order_mark(line);
    std::istringstream words{std::string(line.substr(0, line.find('#')))};
    if ((words >> std::ws).eof()) continue;
    Vec3 start{};
    Vec3 goal{};
    if (std::string rest;
        !(words >> start.x >> start.y >> start.z >> goal.x >> goal.y >> goal.z) || words >> rest) {
      return fail("BAD_LINE", "line {} is {}; expected six numbers with spaces between: x y z x y z", number,
                  in_quotes(line));
    }
    print_route(route_between(terrain, agent, start, goal), as_json);
  }
  if (!std::cin.eof()) return fail("BAD_LINE", "line {} is longer than {} bytes", number, longest_line);
  return Exit::fine;
}

Result<world::Agent> agent_called(const JudgedLevel& judged, const std::string& name) {
  std::vector<std::string> known{"player"};
  if (name.empty() || lower_case(name) == known.front()) return session::player_agent;
  for (const pack::EnemyType& type : judged.rules->enemies) {
    if (lower_case(type.name) == lower_case(name))
      return judged.level->agent_of(session::agent_size(type)).value();
    known.push_back(type.name);
  }
  return fail("BAD_CALL", "--as: the game has no enemy type {}{}", in_quotes(name), suggest(name, known));
}

}  // namespace

void add_level_path(const Command& level) {
  const auto arguments = std::make_shared<LevelArguments>();
  const Command command =
      level.subcommand("path", "Read `x y z x y z` lines, in metres with Y up, and print a path for each");
  arguments->add_to(command);
  const auto who = std::make_shared<std::string>();
  command.option("--as", *who, "`player` or an enemy type: take the game's drops, leaps, ladders and doors");
  command.on_run([arguments, who]() -> Result<Exit> {
    const JudgedLevel judged = TRY(arguments->load(!who->empty() || arguments->names_content()));
    const world::Agent agent = TRY(agent_called(judged, *who));
    for (const std::string& warning : judged.warnings) fmt::print(stderr, "{}\n", warning);
    return answer_lines(world::Terrain(judged.level), agent, arguments->json);
  });
}

}  // namespace packraid::cli
