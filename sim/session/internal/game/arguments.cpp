#include "sim/session/internal/game/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/entities.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::session {

Result<EntityView> existing_entity(const SessionState& state, EntityId id,
                                   std::initializer_list<EntityKind> kinds) {
  std::optional<EntityView> view = view_of_entity(state, id);
  if (view && std::ranges::count(kinds, view->kind) == 0) {
    std::vector<std::string_view> wanted;
    for (const EntityKind kind : kinds) wanted.push_back(name_of(kind));
    return fail("BAD_ARGUMENT", "entity {} is of kind {}, and this needs: {}", id.value,
                kind_name(*view, state.rules.declared), fmt::join(wanted, " or "));
  }
  if (!view || !view->exists) return fail("NO_SUCH_ENTITY", "entity {} is gone", id.value);
  return *std::move(view);
}

Result<Player*> existing_player(SessionState& state, EntityId id) {
  TRY(existing_entity(state, id, {EntityKind::player}));
  return state.find_player(*seat_of(id));
}

Status check_point(std::string_view what, Vec3 point) {
  constexpr float far = world::farthest_coordinate_m;
  if (is_finite(point) && world::contains({Vec3(-far), Vec3(far)}, point)) return {};
  return fail("BAD_ARGUMENT", "{} must be finite, and within {} on each axis", what, far);
}

Status check_between(std::string_view what, double value, double low, double high) {
  if (value >= low && value <= high) return {};
  if (std::isnan(value)) return fail("BAD_ARGUMENT", "{} is not a number", what);
  return fail("BAD_ARGUMENT", "{} is {:.7g}; it must be from {:.7g} to {:.7g}", what, value, low, high);
}

Status check_distance(std::string_view what, float metres) {
  return check_between(what, metres, 0, world::farthest_coordinate_m);
}

Status check_duration(std::string_view what, Ticks duration) {
  return check_between(what, to_seconds(duration), 0, to_seconds(pack::max_duration));
}

Status check_text(std::string_view what, std::string_view text, std::size_t max_bytes) {
  if (text.size() > max_bytes)
    return fail("BAD_ARGUMENT", "{} has {} bytes; the limit is {}", what, text.size(), max_bytes);
  if (has_control_character(text))
    return fail("BAD_ARGUMENT", "{} has a control character: {}", what, in_quotes(text));
  return {};
}

Status check_room(std::string_view what, std::size_t count, std::size_t limit) {
  if (count < limit) return {};
  return fail("GAME_LIMIT", "there are {} {} already, which is the limit", limit, what);
}

Status check_cue_room(const SessionState& state) {
  constexpr std::size_t max_cues = 2 * max_members;  // A hit and a death for every enemy.
  return check_room("cues in this tick", state.cues.size(), max_cues);
}

}  // namespace packraid::session
