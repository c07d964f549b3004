#include "sim/pack/internal/roster.hpp"

#include <algorithm>

namespace packraid::pack {

const Target* TickContext::player(Seat seat) const {
  const auto found = std::ranges::find(players, seat, &Target::seat);
  return found == players.end() ? nullptr : &*found;
}

void assign_roles(Roster& roster, const Pack& pack) {
  int role = 0;
  for (Member& member : roster.members_of(pack)) {
    if (member.active()) member.role = role++;
  }
}

}  // namespace packraid::pack
