#include "scripting/api/topics/topics.hpp"
#include "sim/session/movement.hpp"

namespace packraid::scripting::api {
namespace {

int list_markers(Call& call) {
  const auto list = world::marker_lists.at(call[0].one_of(NameListId::marker_list));
  std::vector<Vec3> positions;
  for (const world::Marker& marker : call.game().terrain().level().markers().*list) {
    positions.push_back(marker.position);
  }
  return call.give(positions);
}

int find_floor(Call& call) {
  const auto found = call.game().terrain().project(session::player_agent, call[0].point());
  return found ? call.give(found->position) : call.give(std::nullopt);
}

int line_of_sight(Call& call) {
  const Vec3 from = call[0].point();
  return call.give(call.game().terrain().line_of_sight(from, call[1].point()));
}

int cast_ray(Call& call) {
  const Vec3 from = call[0].point();
  const Vector direction = call[1].point();
  if (direction == Vector{}) call[1].must_be("longer than 0");
  const float range = call[2].metres();
  const auto cast =
      call.game().cast_ray(from, glm::normalize(direction), range, call[3].entity_or_nobody(ClassId::entity));
  if (!cast) call.refuse(cast.error().message);
  const std::optional<session::RayHit>& hit = *cast;
  if (!hit) return call.give(std::nullopt);
  lua_newtable(call.run.lua);
  set_key(call.run, "position", hit->position);
  set_key(call.run, "distance", hit->distance);
  set_key(call.run, "body", hit->body);
  return 1;
}

int find_path(Call& call) {
  constexpr int search_instructions = 3000;
  const Vec3 from = call[0].point();
  const Vec3 to = call[1].point();
  std::optional<std::size_t> type;
  if (call[2].given()) type = call[2].one_of(NameListId::enemy_type);
  const Result<const world::Path*> path = call.game().find_path(from, to, type);
  if (path || path.error().reason != "PATH_BUDGET_SPENT") call.run.sandbox.charge(search_instructions);
  if (!path) return call.give_failure(path.error(), std::nullopt);
  lua_newtable(call.run.lua);
  set_key(call.run, "corners", (*path)->corners);
  set_key(call.run, "length", (*path)->length_m);
  return 1;
}

}  // namespace

void describe_level(Table& api) {
  api.add_to_game({
      {"marker",
       {{"name", "string"}},
       {"Vec"},
       "Where the level's marker of that name is. It must have one.",
       [](Call& call) { return call.give(call[0].marker()); }},
      {"markers",
       {{"list", "MarkerList"}},
       {"Vec[]"},
       "Where each marker of a list is, in the level's order.",
       list_markers,
       20},
      {"floor",
       {{"point", "Point"}},
       {"Vec?"},
       "The nearest place within 2 m at which a player can stand.",
       find_floor,
       200},
      {"line_of_sight",
       {{"from", "Point"}, {"to", "Point"}},
       {"boolean"},
       "Whether no wall, cover or shut door is between them. An entity stands for its feet, so pass its "
       "`eye`.",
       line_of_sight,
       50},
      {"cast_ray",
       {{"from", "Point"}, {"direction", "Point"}, {"range", "number"}, {"ignored", "Entity?"}},
       {"RayHit?"},
       "The first thing that a ray meets: the level, or a standing player or enemy but `ignored`.",
       cast_ray,
       150},
      {"find_path",
       {{"from", "Point"}, {"to", "Point"}, {"type", "EnemyType?"}},
       {"Path?", "Reason?"},
       "A complete path for an enemy of that type, or else for a player. It comes out of the enemies' budget "
       "of paths, of which scripts get half in each tick.",
       find_path,
       20},
  });
  api.records.push_back({"RayHit",
                         "What `game.cast_ray` gives.",
                         {{"position", "Vec", "Where the ray ends."},
                          {"distance", "number", "From its start."},
                          {"body", "Player|Enemy|nil", "Nil for the level, cover or a door."}}});
  api.records.push_back(
      {"Path",
       "What `game.find_path` gives.",
       {{"corners", "Vec[]", "The start, each turn, and the end."}, {"length", "number", "In metres."}}});
}

}  // namespace packraid::scripting::api
