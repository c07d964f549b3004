#pragma once

#include <memory>
#include <optional>
#include <string>

#include "services/common/datagram_port.hpp"
#include "services/session/outcome_hold.hpp"
#include "services/session/party_chat.hpp"
#include "services/session/pending_joins.hpp"
#include "services/session/recorded_session.hpp"
#include "services/session/run_tracker.hpp"
#include "services/session/script_reports.hpp"
#include "services/session/seating.hpp"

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
  PartySettings party;
  UnlockedLoadouts unlocked_loadouts;  ///< Empty if there is no ledger: then locked loadouts are refused.
  RunSettings runs;
  std::shared_ptr<DatagramPort> datagrams;  ///< Null for no datagram lane.
  bool shows_tracebacks = false;            ///< To the players of a session whose script fails.
};

/// Logs and counts a bug that ends one session. Returns what its players are told.
Error report_session_fault(const std::string& session_id, Ticks tick, std::string_view what);

/// One session with its players: their joins and commands, its ticks, and what each stream is sent. A stream
/// that has been superseded or cut off is no longer known here, so its late messages and its close touch
/// nobody.
///
/// An exception or a broken invariant closes the room with SESSION_FAULT, and goes no further. A script
/// that fails closes it with SCRIPT_ERROR or SCRIPT_OVER_BUDGET.
class Room {
 public:
  Room(session::Session session, const v1::RecordingHeader& header, RecordingSink sink, RoomRules rules);
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  /// `player` is the subject of a player's token, or empty for any other caller. A join with a locked
  /// loadout takes its seat at a later tick, and if it is refused then, the room finishes the stream.
  Status join(const v1::Join& join, const std::string& player, const std::shared_ptr<Stream>& stream);
  void receive(const Stream& stream, const v1::ClientMessage& message);
  void stream_closed(const Stream& stream);
  /// See `RecordedSession::order`.
  Status order_enemy(const v1::EnemyOrder& order);
  void tick();
  Result<v1::SessionStatus> status();
  /// Ends the run, and closes with this farewell to every peer: at the next tick, or once the ledger has
  /// what the players are waiting for.
  void close(std::string reason, std::string message);

  // Each puts a player out for good, and returns whether it had a seat. `message` is for its farewell.
  /// Fails with TOO_MANY_PLAYERS.
  Result<bool> kick(const std::string& player_id, std::string message);
  /// Fails with BAD_SEAT if nobody has it.
  Result<bool> kick(Seat seat, std::string message);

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
  std::size_t seats_taken() const { return seating_.players().size(); }
  std::span<const SeatedPlayer> seated_players() const { return seating_.players(); }
  v1::Party party() const { return seating_.party(); }
  /// As players are shown it.
  v1::RunState run_state() const;
  /// Who each participant is, and the guest list.
  const Roster& roster() const { return roster_; }
  bool has_seated(const std::string& player_id) const { return seating_.find({player_id}) != nullptr; }
  /// Whether it is on the guest list, and has not been kicked.
  bool is_guest(const std::string& player_id) const { return roster_.is_guest(player_id); }
  /// Whether someone is connected to a run that is not over.
  bool in_play() const;
  /// Whether stopping the server would take something from a player: a run that it is in, may return to or
  /// is on its way to, or the news of how that ended.
  bool is_needed() const;
  /// Whether any player has sent anything after its join.
  bool visited() const { return visited_; }
  bool has_open_run() const { return runs_.has_open_run(); }

 private:
  /// A tick that has been played, and that nobody is shown until the ledger has it. Time stands still
  /// meanwhile.
  struct HeldTick {
    std::size_t stage = 0;  ///< That it ended.
    std::vector<session::Cue> cues;
  };

  /// Runs `work` unless the room is closed. An exception from it is a fault.
  template <class Work>
  void contain_faults(Work work);
  void close_for_fault(const std::string& what);
  void close_for_script(const ScriptFault& fault);
  /// With no frame of the faulty tick. `mark` is for the recording.
  void close_at_once(const Error& cause, const std::string& mark);

  // Taking and losing seats, in room_seats.cpp.
  Status take_join(const v1::Join& join, const std::string& player, const std::shared_ptr<Stream>& stream);
  Status admit(const JoinRequest& request);
  void admit_answered_joins();
  void welcome(SeatedPlayer& player, const JoinRequest& request);
  Result<bool> kick_player(const PlayerIdentity& identity, std::string message);
  Result<bool> kick_seat(std::uint32_t seat, std::string message);
  void drop(SeatedPlayer& player, Error why);

  // Players' messages, in room_commands.cpp.
  void take_message(const Stream& stream, const v1::ClientMessage& message);
  void take_datagrams();
  Status check_epoch(std::uint32_t epoch) const;
  void queue_inputs(SeatedPlayer& player, std::uint32_t epoch,
                    const google::protobuf::RepeatedPtrField<v1::PlayerInput>& inputs);
  Status run_command(SeatedPlayer& player, const v1::ClientMessage& message);
  Status set_ready(SeatedPlayer& player, const v1::ClientMessage& message);
  Status check_owner(Seat sender, const v1::ClientMessage& message, std::string_view action) const;
  Status reset_run();
  Status kick_for_owner(std::uint32_t seat);

  Seat owner() const { return seating_.owner(rules_.owning_player); }
  void end_run(std::string reason, std::string message);
  bool is_paused() const { return paused_ && outcome_.undecided() && !farewell_; }
  ShownRun shown_run() const;
  void follow_ledger();
  void play_tick();
  void repeat_frames();
  void show_tick(std::span<const session::Cue> cues);
  void send_frame(SeatedPlayer& player);

  std::string id_;
  std::string content_hash_;
  RoomRules rules_;
  RecordedSession session_;
  Roster roster_{rules_.party, *session_};
  Seating seating_{session_, roster_, rules_.seat_hold};
  PendingJoins pending_joins_{rules_.unlocked_loadouts};
  PartyChat chat_;
  RunTracker runs_{rules_.runs, *session_, seating_, roster_};
  ScriptReports scripts_{id_, rules_.runs.names, *session_};
  std::optional<HeldTick> held_;
  FrameWriter frames_{roster_, chat_};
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
