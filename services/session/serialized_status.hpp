#pragma once

#include <optional>
#include <string>

#include "services/session/room.hpp"

namespace packraid::services {

/// A session's status at one tick, made once for all who ask.
struct SerializedStatus {
  std::string simulation;  ///< A `v1::SessionStatus` without the fields of `rest`. Nearly all of the cost.
  v1::SessionStatus rest;  ///< The session's id, run and party.

  /// Serialized messages merge when they are joined.
  std::string whole() const { return simulation + rest.SerializeAsString(); }
};

/// Makes a room's status when it is first asked for. Good until the room changes.
class LazyStatus {
 public:
  explicit LazyStatus(Room& room) : room_(room) {}

  /// Fails with SESSION_FAULT.
  Result<const SerializedStatus*> get();

 private:
  Room& room_;
  std::optional<SerializedStatus> made_;
};

}  // namespace packraid::services
