#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "packraid/v1/session.pb.h"
#include "services/session/cue_log.hpp"
#include "services/session/party_chat.hpp"
#include "services/session/shown_run.hpp"
#include "sim/session/session.hpp"
#include "wire/datagram_writer.hpp"
#include "wire/frames/dense_frame.hpp"

namespace packraid::services {

/// What a stream has been told, which is all that its next frame depends on.
struct ClientBaseline {
  bool dense = false;
  bool has_lane = false;  ///< It has been offered a datagram lane.
  Ticks cues_through{};
  std::uint32_t messages_through = 0;
  std::uint32_t party_version = 0;
  std::shared_ptr<const wire::Snapshot> snapshot;  ///< Null before the first frame.
  std::shared_ptr<const wire::Snapshot> latest;    ///< Of its last frame on either lane.
  ShownRun run;
  wire::MotionPredictor predictor;

  friend bool operator==(const ClientBaseline&, const ClientBaseline&) = default;
};

/// Writes a session's frames. Its peers have mostly been told the same, and then one writing serves them all.
class FrameWriter {
 public:
  /// Both must outlive the writer.
  FrameWriter(const Roster& roster, const PartyChat& chat) : roster_(roster), chat_(chat) {}

  /// Before `take_tick`. Each stream is sent it once, unless it is the same as the last.
  void take_party(v1::Party party);
  /// When a player takes a seat, or returns to it, after the tick `now`.
  void take_occupant(Seat seat, ParticipantId participant, Ticks now);
  /// After each tick. `session` must stay as it is, and where it is, until the tick's frames are written.
  void take_tick(const session::Session& session, const ShownRun& run, std::span<const session::Cue> cues);
  /// The frame of this tick, which brings `baseline` up to date. It is good until the next call. What differs
  /// between peers, `last_input`, `own_motion`, `own_movement`, `game_fields` and `answers`, is for the
  /// caller to set. While a stage is held, a stream is shown the world of its last frame again or, if it has
  /// had none, the last that any was shown.
  v1::ServerMessage& frame_after(ClientBaseline& baseline);
  /// Whether that frame would say something that only the stream carries: of the run, the party or its chat.
  bool has_news_for(const ClientBaseline& baseline) const;
  /// The world of this tick. Null while the run is over or waits for the ledger, which only the stream shows.
  std::shared_ptr<const wire::Snapshot> world_for_datagrams();

  /// Whether the entity is in that last world.
  bool has_shown(EntityId entity) const;
  /// In that last world, which is not the session's while a stage is held. Empty with no controller.
  const std::optional<movement::State>& motion_of(Seat seat) const { return motions_[seat.value]; }
  /// Likewise.
  const std::optional<session::OwnMovement>& movement_of(Seat seat) const { return movements_[seat.value]; }
  /// Those of a world of this writer's that the player who now has that seat may see. Good until the next
  /// call.
  wire::FieldSpan fields_for(Seat seat, const wire::Snapshot& world);
  const CueLog& cues() const { return cues_; }
  wire::WholeChanges& whole_changes() { return whole_changes_; }

 private:
  /// A seat may change hands while an older world is still being shown.
  struct Occupant {
    ParticipantId participant;
    Ticks since{};  ///< The first tick that was played with it in the seat.
  };

  void take_snapshot();
  bool has_run_changed(const ClientBaseline& baseline, const wire::Snapshot& now) const;
  void write();

  const Roster& roster_;
  const PartyChat& chat_;
  v1::Party party_;
  std::uint32_t party_version_ = 0;
  const session::Session* session_ = nullptr;
  ShownRun run_;
  CueLog cues_;
  wire::WholeChanges whole_changes_;
  std::shared_ptr<const wire::Snapshot> snapshot_;  ///< Taken for the first peer that needs it.
  std::shared_ptr<const wire::Snapshot> last_taken_;
  std::array<std::optional<movement::State>, max_seats> motions_;
  std::array<std::optional<session::OwnMovement>, max_seats> movements_;
  std::array<Occupant, max_seats> occupants_;
  wire::FieldList seen_fields_;

  // The last writing, kept also for its memory.
  ClientBaseline before_;
  ClientBaseline after_;
  v1::ServerMessage message_;
};

}  // namespace packraid::services
