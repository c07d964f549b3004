#include "sim/session/internal/game/areas.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/internal/game/hooks.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::session {
namespace {

bool is_inside(const GameArea& area, Vec3 feet) {
  if (!world::contains(area.bounds, feet)) return false;
  return area.radius == 0 || flat_distance(feet, (area.bounds.min + area.bounds.max) / 2.0F) <= area.radius;
}

auto find_area(auto& areas, std::string_view name) {
  return std::ranges::find_if(areas, [&](const TrackedArea& tracked) { return tracked.area.name == name; });
}

/// Posts each of `ids` that is not among `others`.
void post_crossings(SessionState& state, const GameArea& area, const std::vector<EntityId>& ids,
                    const std::vector<EntityId>& others, bool entered) {
  for (const EntityId id : ids) {
    if (!std::ranges::binary_search(others, id))
      post_event(state, event::AreaCrossed{area.name, id, entered});
  }
}

}  // namespace

void announce_crossings(SessionState& state) {
  std::vector<EntityId>& now_inside = state.game->found_ids;
  for (auto& [area, inside] : state.game->stage.areas) {
    now_inside.clear();
    for (const Player& player : state.players) {
      if (is_inside(area, player.position)) now_inside.push_back(entity_of(player.seat));
    }
    for (const pack::Enemy& enemy : state.enemies) {
      if (is_inside(area, enemy.position)) now_inside.push_back(enemy.id);
    }
    if (now_inside == inside) continue;
    post_crossings(state, area, inside, now_inside, false);
    post_crossings(state, area, now_inside, inside, true);
    inside = now_inside;
  }
}

void leave_areas(SessionState& state, EntityId entity) {
  for (auto& [area, inside] : state.game->stage.areas) {
    if (std::erase(inside, entity) > 0) post_event(state, event::AreaCrossed{area.name, entity, false});
  }
}

Status GameControls::set_area(GameArea area) {
  TRY(check_text("the name of an area", area.name, max_game_name_bytes));
  TRY(check_point("a corner of an area", area.bounds.min));
  TRY(check_point("a corner of an area", area.bounds.max));
  TRY(check_distance("the radius of an area", area.radius));
  area.bounds = {glm::min(area.bounds.min, area.bounds.max), glm::max(area.bounds.min, area.bounds.max)};
  std::vector<TrackedArea>& areas = state_.game->stage.areas;
  if (const auto known = find_area(areas, area.name); known != areas.end()) {
    known->area = std::move(area);
    return {};
  }
  TRY(check_room("areas", areas.size(), max_game_areas));
  areas.push_back({std::move(area)});
  return {};
}

void GameControls::remove_area(std::string_view name) {
  std::vector<TrackedArea>& areas = state_.game->stage.areas;
  if (const auto known = find_area(areas, name); known != areas.end()) areas.erase(known);
}

Result<std::span<const EntityId>> GameControls::in_area(std::string_view name) const {
  const std::vector<TrackedArea>& areas = state_.game->stage.areas;
  if (const auto known = find_area(areas, name); known != areas.end()) return std::span(known->inside);
  std::vector<std::string> names;
  names.reserve(areas.size());
  for (const TrackedArea& tracked : areas) names.push_back(tracked.area.name);
  return fail("BAD_ARGUMENT", "there is no area {}{}", in_quotes(name), suggest(name, names));
}

}  // namespace packraid::session
