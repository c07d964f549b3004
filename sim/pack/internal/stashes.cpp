#include "sim/pack/internal/stashes.hpp"

#include <algorithm>
#include <utility>

namespace packraid::pack {

std::vector<squad::Stash> containers_of(const world::Level& level, EntityIds& ids) {
  std::vector<squad::Stash> stashes;
  stashes.reserve(level.markers().containers.size() + max_corpses);
  for (const world::Marker& marker : level.markers().containers) {
    stashes.push_back({ids.next(), marker.position, static_cast<int>(marker.items.size())});
  }
  return stashes;
}

void leave_corpse(EnemiesState& state, Vec3 position, int items) {
  if (std::ranges::count_if(state.stashes, &squad::Stash::corpse) == max_corpses)
    empty_stash(state, std::ranges::find_if(state.stashes, &squad::Stash::corpse)->id);
  state.stashes.push_back({state.ids.next(), position, items, true});
  state.catalog.add_corpse(state.stashes.back());
}

std::optional<int> empty_stash(EnemiesState& state, EntityId stash) {
  const auto found = std::ranges::find(state.stashes, stash, &squad::Stash::id);
  if (found == state.stashes.end()) return std::nullopt;
  const int items = std::exchange(found->items, 0);
  if (found->corpse) state.stashes.erase(found);
  state.catalog.remove(stash);
  return items;
}

}  // namespace packraid::pack
