#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "services/session/frame_feed.hpp"
#include "services/session/outcome_hold.hpp"
#include "services/session/recorded_session.hpp"

namespace packraid::services {

enum class Purpose : std::uint8_t {
  run,
  encounter,  ///< Played once, for the ledger: it cannot be reset.
};

struct RoomRules {
  Purpose purpose{};
  Ticks seat_hold{};          ///< After a disconnect.
  Ticks empty_expiry{};       ///< With no seat taken or held.
  std::string owning_player;  ///< If not empty, it owns the session whenever it has a seat.
};

/// Logs and counts a bug that ends one session. Returns what its players are told.
Error report_session_fault(const std::string& session_id, Ticks tick, std::string_view what);

/// One session with its peers: who sits where, who owns it, and what each stream is sent. A stream that has
/// been superseded or cut off is no longer known here, so its late messages and its close touch nobody.
///
/// An exception or a broken invariant closes the room with SESSION_FAULT, and goes no further.
class Room {
 public:
  Room(session::Session session, const v1::RecordingHeader& header, RecordingSink sink, RoomRules rules);

  /// `player` is the subject of a player's token, which names its one seat. If it is empty, the join's key
  /// does.
  Status join(const v1::Join& join, const std::string& player, const std::shared_ptr<Stream>& stream);
  void receive(const Stream& stream, const v1::ClientMessage& message);
  void stream_closed(const Stream& stream);
  /// See `RecordedSession::order`.
  Status order_enemy(const v1::EnemyOrder& order);
  void tick();
  Result<v1::SessionStatus> status();
  /// Ends the run, and closes with this farewell to every peer: at the next tick, or for an encounter once
  /// its outcome is confirmed.
  void close(std::string reason, std::string message);

  // An encounter's players are not shown how it ended until one of `confirm_outcome` and `cancel`.
  /// While it is paused the simulation stands still, and frames say why.
  void set_paused(bool paused) { paused_ = paused; }
  bool outcome_pending() const { return outcome_.pending(); }
  void confirm_outcome() { outcome_.confirm(); }
  /// Closes at the next tick, with this farewell and no outcome.
  void cancel(std::string reason, std::string message);

  /// After this, every stream has been finished and the room can go.
  bool closed() const { return closed_; }
  bool faulted() const { return faulted_; }
  const std::string& id() const { return id_; }
  const session::Session& session() const { return *session_; }
  std::size_t seats_taken() const { return peers_.size(); }
  bool has_seated(const std::string& player) const;
  /// Whether someone is connected to a run that is not over.
  bool in_play() const;
  /// Whether stopping the server would take something from a player: a run that it is in, may return to or
  /// is on its way to, or the news of how that ended.
  bool is_needed() const;
  /// Whether any player has sent anything after its join.
  bool visited() const { return visited_; }

 private:
  /// A player, or else a key.
  using PlayerIdentity = std::pair<std::string, std::string>;

  struct Peer {
    PlayerIdentity identity;
    Seat seat;
    std::optional<FrameFeed> feed;  ///< Empty while the seat is held.
    Ticks held_until{};
    bool arrived = false;  ///< It has acknowledged a frame. Until then no seat is held for it.
  };

  /// Runs `work` unless the room is closed. An exception from it is a fault.
  template <class Work>
  void contain_faults(Work work);
  void close_for_fault(const std::string& what);

  Status admit(const v1::Join& join, const std::string& player, const std::shared_ptr<Stream>& stream);
  Result<ParticipantId> seat_player(const PlayerIdentity& identity, Seat seat);
  Result<Seat> free_seat(const v1::Join& join) const;
  Peer* peer_on(const Stream& stream);
  Seat owner() const;
  void take_message(Peer& peer, const v1::ClientMessage& message);
  Status check_epoch(const v1::ClientMessage& message) const;
  void queue_inputs(Peer& peer, const v1::ClientMessage& message);
  Status run_owner_command(const Peer& peer, const v1::ClientMessage& message);
  void end_run(std::string reason, std::string message);
  void drop_peer(Peer& peer, Error why);
  void disconnect(Peer& peer);
  void release_lapsed_seats();

  bool is_paused() const { return paused_ && outcome_.undecided() && !farewell_; }
  ShownRun shown_run() const;
  Status play_tick();
  void repeat_frames();
  void send_frame(Peer& peer);

  std::string id_;
  std::string content_hash_;
  RoomRules rules_;
  RecordedSession session_;
  FrameWriter frames_;
  std::vector<Peer> peers_;  ///< In the order that they took their seats.
  std::map<PlayerIdentity, ParticipantId> participants_;
  ParticipantId last_participant_;
  Ticks last_occupied_{};
  OutcomeHold outcome_;
  int paused_ticks_ = 0;
  bool paused_ = false;
  std::optional<v1::Farewell> farewell_;
  bool visited_ = false;
  bool closed_ = false;
  bool faulted_ = false;
};

}  // namespace packraid::services
