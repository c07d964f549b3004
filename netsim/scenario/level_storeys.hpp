#pragma once

#include <vector>

#include "content/levels/storeys.hpp"

namespace packraid::netsim {

/// Those that `level check` lists, of a level baked for a session. The result holds until this thread asks
/// about another level.
const std::vector<content::Storey>& storeys_of(const world::Level& level);

/// A place with room to stand on each storey. Those from which players cannot get back come last.
std::vector<Vec3> places_on_each_storey(const std::shared_ptr<const world::Level>& level);

}  // namespace packraid::netsim
