#pragma once

#include <array>
#include <span>
#include <vector>

#include "wire/frames/datagram_frame.hpp"
#include "wire/frames/game_fields.hpp"

namespace packraid::wire {

class BitWriter;

/// An entity that frames have had no room for.
struct Deferral {
  std::uint32_t id = 0;
  Ticks since{};
};

/// How an entity differs from the baseline.
struct EntityChange {
  const TrackedEntity* before = nullptr;
  const EntityRow* row = nullptr;
  bool differs = false;
  bool deferred = false;
  std::uint8_t game_fields = 0;           ///< How many of those that the game declares have changed.
  std::array<std::uint32_t, 3> motion{};  ///< What X, Z and YAW are off by, zigzag.
  std::uint32_t other_fields = 0;         ///< A bit for each that is still wrong after that.
  std::int32_t turned_yaw = 0;
  int bits = 0;
};

/// Of entities that have come or gone.
struct IdRun {
  std::uint32_t first = 0;
  std::uint32_t length = 0;
};

/// The ids and entities of a datagram frame, from comparing through choosing to writing. It keeps its memory
/// from frame to frame.
class EntityChanges {
 public:
  /// What they refer to must stay as it is until the next call.
  void compare(const Baseline& before, std::span<const EntityRow> rows, FieldSpan fields, Ticks tick);
  /// What they take even if all are deferred.
  int listing_bits() const;
  /// What they take beyond that if none is. Call it before `defer`.
  int measure();
  /// Keeps those that have the strongest claims on `room` bits: importance to the viewer, times how long each
  /// has waited by `deferrals`, which it brings up to date. The viewer and the next may exceed the room.
  /// A next whose declared fields would pass `max_room` waits, for up to a second. Returns the bits that are
  /// taken.
  int defer(int room, int max_room, EntityId viewer, std::vector<Deferral>& deferrals);

  void write(BitWriter& out) const;
  /// What a client holds once it has read that.
  Baseline result() const;

 private:
  struct Claim;

  FieldSpan game_changes_of(const EntityChange& change) const;
  void list_id(std::uint32_t id);
  std::vector<Claim> claims_of(EntityId viewer, std::span<const Deferral> deferrals);

  Ticks tick_{};
  std::vector<IdRun> id_runs_;
  std::vector<EntityChange> changes_;
  FieldSpan fields_before_;
  FieldSpan fields_after_;
  FieldList field_changes_;
  int move_order_ = 0;
  int turn_order_ = 0;
  bool defers_some_ = false;
};

}  // namespace packraid::wire
