#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "services/session/frame_feed.hpp"
#include "services/session/recorded_session.hpp"

namespace packraid::services {

enum class Purpose : std::uint8_t {
  run,
  encounter,  ///< Played once, for the ledger: it cannot be reset.
};

struct RoomRules {
  Purpose purpose{};
  Ticks seat_hold{};     ///< After a disconnect.
  Ticks empty_expiry{};  ///< With no seat taken or held.
};

/// One session with its peers: who sits where, who owns it, and what each stream is sent. A stream that has
/// been superseded or cut off is no longer known here, so its late messages and its close touch nobody.
class Room {
 public:
  Room(session::Session session, const v1::RecordingHeader& header, RecordingSink sink, RoomRules rules);

  /// `player` is the subject of a player's token, which names its one seat. If it is empty, the join's key
  /// does.
  Status join(const v1::Join& join, const std::string& player, const std::shared_ptr<Stream>& stream);
  void receive(const Stream& stream, const v1::ClientMessage& message);
  void stream_closed(const Stream& stream);
  void tick();
  /// Ends the run, and closes at the next tick with this farewell to every peer.
  void close(std::string reason, std::string message);

  /// After this, every stream has been finished and the room can go.
  bool closed() const { return closed_; }
  const std::string& id() const { return id_; }
  const session::Session& session() const { return *session_; }
  std::size_t seats_taken() const { return peers_.size(); }
  bool has_seated(const std::string& player) const;
  /// Whether someone is connected to a run that is not over.
  bool in_play() const;
  /// Whether any player has sent anything after its join.
  bool visited() const { return visited_; }
  v1::SessionStatus status() const;

 private:
  /// A player, or else a key.
  using Holder = std::pair<std::string, std::string>;

  struct Peer {
    Holder holder;
    Seat seat;
    std::optional<FrameFeed> feed;  ///< Empty while the seat is held.
    Ticks held_until{};
    bool arrived = false;  ///< It has acknowledged a frame. Until then no seat is held for it.
  };

  Result<Seat> free_seat(const v1::Join& join) const;
  Peer* peer_on(const Stream& stream);
  Seat owner() const { return peers_.empty() ? Seat{} : peers_.front().seat; }
  Status check_epoch(const v1::ClientMessage& message) const;
  void queue_inputs(Peer& peer, const v1::ClientMessage& message);
  Status obey_owner(const Peer& peer, const v1::ClientMessage& message);
  void cut_off(Peer& peer, Error why);
  void disconnect(Peer& peer);
  void release_lapsed_seats();
  void send_frames();

  std::string id_;
  std::string content_hash_;
  RoomRules rules_;
  RecordedSession session_;
  FrameWriter frames_;
  std::vector<Peer> peers_;  ///< In the order that they took their seats.
  Ticks last_occupied_{};
  std::optional<v1::Farewell> farewell_;
  bool visited_ = false;
  bool closed_ = false;
};

}  // namespace packraid::services
