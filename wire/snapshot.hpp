#pragma once

#include "wire/frames/game_fields.hpp"
#include "wire/frames/snapshot.hpp"
#include "wire/frames/view.hpp"

namespace packraid::session {
class Session;
}

namespace packraid::wire {

/// What the server sends of the session as it is now, with every field: a player is sent only what
/// `as_seen_from` leaves. `view_of` is the way back.
Snapshot snapshot_of(const session::Session& session);

}  // namespace packraid::wire
