#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/core/channel.hpp"
#include "client/core/retry.hpp"
#include "packraid/v1/session.pb.h"
#include "sim/session/input.hpp"
#include "wire/frames/datagram.hpp"
#include "wire/frames/dense_frame.hpp"
#include "wire/frames/game_fields.hpp"
#include "wire/frames/view.hpp"

namespace packraid::client {

class CueOrder;

struct JoinOptions {
  std::string ticket;
  std::string content_hash;
  std::optional<Seat> seat;     ///< By default the lowest free one.
  std::string player_key;       ///< By default a new one. Store `Peer::player_key` to rejoin after a crash.
  Millis rejoin_for{30'000};    ///< After a lost connection. Zero ends the peer at once.
  Millis most_silence{10'000};  ///< With no frame for this long, the stream counts as lost.
  std::string player_id;        ///< Whose hideout is paid. A player's token says it already.
  std::string name;             ///< What the party sees. By default the player's id.
  std::string loadout_id;       ///< From `ListMissions`. By default the one that it had, or the first.
  bool datagrams = true;        ///< Uses the datagram lane whenever the server offers one and it works.
};

/// One frame, from whichever lane brought it first.
struct Update {
  wire::Snapshot snapshot;
  std::uint32_t last_input = 0;
  std::vector<session::Cue> cues;
  std::vector<v1::Answer> answers;
  std::size_t bytes = 0;
  Micros received_at{};                    ///< When it was polled, on the channel's clock.
  std::vector<v1::PartyMessage> messages;  ///< Chat and pings, each once, even after a rejoin.
  wire::Lane lane = wire::Lane::stream;
  /// Entities that did not fit into the datagram, by ascending id. All others are as at `snapshot.tick`.
  std::vector<wire::DeferredEntity> deferred;
  /// Every cue up to this tick has now been given. It is `snapshot.tick` unless cues were left for later.
  Ticks cues_through{};
  /// The player's exact state after `last_input`, in a game with a controller.
  std::optional<movement::State> own_motion;
  /// The numbers that it moves by, unless they are the mission's and no change is coming.
  std::optional<session::OwnMovement> own_movement;
};

/// joining -> playing <-> rejoining, and from any of them to ended, which is final.
enum class PeerState : std::uint8_t { joining, playing, rejoining, ended };

/// Why a stream ended: the server's reason, or HOST_LOST if it could not be reached.
struct StreamEnd {
  std::string reason;
  std::string message;
};

/// One player in a session. Nothing blocks and nothing is called back: call `poll` from the game loop. After
/// a lost connection it rejoins its seat by itself, and it moves between the stream and the datagram lane by
/// itself. Destroying it is a disconnect, so the seat is held.
class Peer {
 public:
  Peer(std::shared_ptr<Channel> channel, JoinOptions options);
  Peer(Peer&& other) noexcept;
  Peer& operator=(Peer&& other) noexcept;
  ~Peer();

  /// The frames that have arrived since the last poll, oldest first. Also acknowledges them.
  std::vector<Update> poll();

  /// Numbers an input and holds it for the next `flush`. Returns its sequence, or 0 unless playing.
  std::uint32_t queue(session::Input input);
  void flush();
  /// `queue`, then `flush`. Give one input for each tick that passes.
  std::uint32_t send(const session::Input& input);
  /// Each returns the number that its answer will carry, or 0 unless playing.
  std::uint32_t reset() { return command(v1::SessionCommand::RESET); }
  std::uint32_t end() { return command(v1::SessionCommand::END); }
  /// A lost connection and a reset both take readiness back.
  std::uint32_t set_ready(bool ready);
  std::uint32_t say(std::string text);
  std::uint32_t ping(Vec3 position, std::string text = {});
  /// For the owner: puts the player in that seat out for good.
  std::uint32_t kick(Seat seat);
  /// Gives up the seat. Poll on until ended.
  void leave();

  PeerState state() const { return state_; }
  /// Why the peer ended, or why it is rejoining. Empty while playing.
  const std::optional<StreamEnd>& ending() const { return ending_; }
  int rejoins() const { return rejoins_; }
  /// Which one carries its frames and inputs at the moment.
  wire::Lane lane() const;
  const std::string& player_key() const { return options_.player_key; }

  // As of the latest frame. Meaningful once the peer has been playing.
  const v1::Welcome& welcome() const { return welcome_; }
  /// The mission's own buttons, kinds, fields and cues. Button N is bit N of `Input::game_buttons`.
  const session::Declarations& declarations() const { return declarations_; }
  /// What the mission's rules ask of the players now, oldest first.
  const std::vector<session::GameGoal>& goals() const { return goals_; }
  Seat seat() const { return {static_cast<std::uint8_t>(welcome_.seat())}; }
  Seat owner() const { return owner_; }
  /// Its own player has its `motion` and `own_movement`.
  const wire::View& view() const { return view_; }
  const std::optional<session::Results>& results() const { return results_; }
  /// The same with each player's id and name. It has no players until the run is over.
  const v1::RunResults& named_results() const { return named_results_; }
  const v1::Party& party() const { return party_; }
  /// Why an encounter is waiting for the ledger. Its reason is empty if it is not.
  const v1::RunState::Notice& notice() const { return notice_; }

 private:
  struct Connection;

  void open_stream();
  void poll_connection(std::vector<Update>& updates);
  void read_stream(std::vector<Update>& updates);
  void send_what_is_due(Micros now);
  Status take_message(const std::string& bytes, std::vector<Update>& updates);
  void begin_playing();
  void lose_stream(const Error& error);
  void finish(StreamEnd ending);
  void send_on_stream(const v1::ClientMessage& message);
  std::uint32_t command(v1::SessionCommand::Kind kind, v1::SessionCommand details = {});
  std::uint32_t send_to_party(v1::SessionCommand::Kind kind, std::string text, std::optional<Vec3> position);

  // Making one sequence of updates from the frames of both lanes, in peer_frames.cpp.
  Status take_stream_frame(v1::Frame& frame, std::size_t bytes, std::vector<Update>& updates);
  void take_party_news(const v1::Frame& frame);
  void show_run(const v1::RunState& run);
  void read_datagrams(std::vector<Update>& updates);
  Update make_update(wire::Lane lane, std::uint32_t last_input, std::size_t bytes);

  std::shared_ptr<Channel> channel_;
  JoinOptions options_;
  std::unique_ptr<Connection> connection_;  ///< Null between two attempts, and once it has ended.
  PeerState state_ = PeerState::joining;
  std::optional<StreamEnd> ending_;
  int rejoins_ = 0;
  bool leaving_ = false;
  Micros lost_at_{};
  Micros next_attempt_{};
  Backoff backoff_;
  Micros heard_at_{};
  std::uint32_t last_command_ = 0;

  v1::Welcome welcome_;
  session::Declarations declarations_;
  std::vector<session::GameGoal> goals_;
  wire::Snapshot snapshot_;
  std::vector<wire::DeferredEntity> deferred_;
  std::optional<movement::State> own_motion_;
  std::optional<session::OwnMovement> own_movement_;
  wire::View view_;
  Seat owner_;
  std::optional<session::Results> results_;
  v1::RunState::Notice notice_;
  v1::RunResults named_results_;
  v1::Party party_;

  // For the next update.
  std::unique_ptr<CueOrder> cues_;
  std::vector<v1::Answer> answers_;
  std::vector<v1::PartyMessage> messages_;
  std::uint32_t last_message_ = 0;
  std::uint32_t last_input_ = 0;
  bool has_overtaken_news_ = false;  ///< From a frame of the stream that came too late to be an update.
};

}  // namespace packraid::client
