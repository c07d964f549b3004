#pragma once

#include "wire/frames/snapshot.hpp"
#include "wire/frames/view.hpp"

namespace packraid::session {
class Session;
}

namespace packraid::wire {

/// What the server sends of the session as it is now. `view_of` is the way back.
Snapshot snapshot_of(const session::Session& session);

}  // namespace packraid::wire
