#include "sim/pack/internal/state.hpp"

#include <algorithm>

namespace packraid::pack {

std::optional<std::size_t> EnemiesState::find_member(EntityId id) const {
  const auto found = std::ranges::find(bodies, id, &Body::id);
  if (found == bodies.end() || !found->alive) return std::nullopt;
  return found - bodies.begin();
}

void EnemiesState::publish_body(std::size_t index) {
  const Member& member = roster.members[index];
  bodies[index] = {.id = member.id,
                   .shape = {member.position(), member.type->radius, member.type->height},
                   .born = spawn_slots[index].born,
                   .type = member.type->index,
                   .pack = member.pack,
                   .agent = static_cast<std::uint8_t>(member.type->agent),
                   .alive = member.alive,
                   .enabled = member.enabled};
}

}  // namespace packraid::pack
