#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "services/session/frame_feed.hpp"
#include "services/session/recorded_session.hpp"
#include "services/session/roster.hpp"

namespace packraid::services {

/// A player with a seat.
struct SeatedPlayer {
  PlayerIdentity identity;
  Seat seat;
  ParticipantId participant;
  std::optional<FrameFeed> feed;  ///< Empty while the seat is held.
  Ticks held_until{};
  bool arrived = false;  ///< It has acknowledged a frame. Until then no seat is held for it.
  bool ready = false;
};

/// Who sits where in one session, and who is ready. It keeps the simulation's seats the same. A pointer to a
/// player is good until a seat is taken or freed.
class Seating {
 public:
  /// Both references must outlive it. `seat_hold` is how long a seat is held after a disconnect.
  Seating(RecordedSession& session, Roster& roster, Ticks seat_hold)
      : session_(session), roster_(roster), seat_hold_(seat_hold) {}

  /// In the order that they took their seats.
  std::span<SeatedPlayer> players() { return players_; }
  std::span<const SeatedPlayer> players() const { return players_; }
  // Each is null if there is no such player.
  SeatedPlayer* on(const Stream& stream);
  SeatedPlayer* in(Seat seat);
  const SeatedPlayer* find(const PlayerIdentity& identity) const;
  /// The seat of `owning_player` if it has one, else of whoever has sat longest.
  Seat owner(const std::string& owning_player) const;

  /// The player's own, or a free one. Fails with BAD_SEAT, SEAT_TAKEN, SESSION_FULL or TOO_MANY_PLAYERS.
  Result<Seat> choose_seat(const PlayerIdentity& identity, const v1::Join& join) const;
  /// The player's feed is left for the caller to replace. Fails as `Session::join` does.
  Result<SeatedPlayer*> take_seat(const PlayerIdentity& identity, Participant participant, Seat seat);
  void disconnect(SeatedPlayer& player);
  /// Frees the seat at once, even a held one.
  void remove(SeatedPlayer& player);
  void release_lapsed_seats();
  /// Keeps the player out for good. Its seat, if it has one, is for the caller to free.
  void ban(const PlayerIdentity& identity);
  /// Forgets everyone without touching the simulation, which may be broken.
  std::vector<SeatedPlayer> abandon() { return std::exchange(players_, {}); }

  void set_ready(SeatedPlayer& player, bool ready);
  void clear_readiness();
  /// Before each tick.
  void hold_start_until_ready();

  v1::Party party() const;
  /// Whether `party` may have changed since this was last asked.
  bool take_party_change() { return std::exchange(party_changed_, false); }

 private:
  void write_member(const SeatedPlayer& player, v1::Party::Member& member) const;

  RecordedSession& session_;
  Roster& roster_;
  Ticks seat_hold_;
  std::vector<SeatedPlayer> players_;
  bool party_changed_ = true;
};

}  // namespace packraid::services
