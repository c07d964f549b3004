#include "sim/pack/horde.hpp"

#include <algorithm>

namespace packraid::pack {

const Quarry* Field::player(Seat seat) const {
  const auto found = std::ranges::find(players, seat, &Quarry::seat);
  return found == players.end() ? nullptr : &*found;
}

void assign_roles(Horde& horde, const Pack& pack) {
  int role = 0;
  for (Member& member : horde.members_of(pack)) {
    if (member.active()) member.role = role++;
  }
}

}  // namespace packraid::pack
