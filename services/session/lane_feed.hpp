#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "services/common/datagram_port.hpp"
#include "services/session/cue_log.hpp"
#include "services/session/lane_budget.hpp"
#include "wire/datagram_writer.hpp"

namespace packraid::services {

/// The frames to one datagram lane, and its acknowledgements. Each frame is a change from the newest that the
/// client has acknowledged, and repeats the cues that it has not, so a lost one is never waited for.
class LaneFeed {
 public:
  explicit LaneFeed(std::unique_ptr<DatagramLane> lane) : lane_(std::move(lane)) {}

  /// Reads the next datagram that has come, if one has, and takes its acknowledgements.
  bool receive(Ticks now, v1::DatagramInputs& message);
  /// Once in each of the server's ticks, even while the game stands still. False once the client has been
  /// silent for so long that the lane is to be given up.
  bool keep_alive();

  /// Fills in the rest of `header`. Returns whether the client can be left to this frame: it has been sent,
  /// and the lane has carried acknowledgements lately.
  bool send_frame(wire::DatagramHeader header, std::span<const wire::EntityRow> entities,
                  wire::FieldSpan fields, Seat viewer, const CueLog& cues, wire::WholeChanges& shared);
  /// The tick of the newest frame that the client has, or 0.
  Ticks acknowledged() const { return baseline_ ? sent_.front().tick : Ticks{}; }
  /// After `send_frame`: the tick up to which the client is known to have every cue.
  Ticks cues_acknowledged(const CueLog& cues, Ticks now) const;

 private:
  struct SentFrame {
    Ticks tick{};
    wire::SharedBaseline baseline;
    std::size_t bytes = 0;
    std::uint32_t number = 0;
    Ticks sent_at{};             ///< By `age_`.
    std::uint32_t last_cue = 0;  ///< That the client would have after it, had nothing been lost.
  };

  void acknowledge(const v1::DatagramInputs& message, Ticks now);
  void begin_epoch(std::uint32_t epoch);
  void forget_old_frames(Ticks now);
  void send(std::string_view datagram);

  std::unique_ptr<DatagramLane> lane_;
  wire::DatagramWriter writer_;
  LaneBudget budget_;
  std::vector<SentFrame> sent_;  ///< Oldest first. With `baseline_`, the first has been acknowledged.
  bool baseline_ = false;
  std::uint32_t frames_sent_ = 0;
  std::optional<Ticks> acknowledged_at_;
  Ticks age_{};  ///< Unlike the session's tick, it counts on while the game waits for the ledger.
  Ticks silent_for_{};
  Ticks idle_for_{};

  std::optional<session::OwnMovement> own_movement_;  ///< Of the last frame,
  Ticks own_movement_since_{};                        ///< and of all from this tick on.

  std::uint32_t epoch_ = 0;
  std::optional<std::uint32_t> acknowledged_cue_;  ///< Empty until the client has spoken in this epoch.
  std::uint32_t sent_cue_ = 0;
  std::uint32_t cues_rewound_after_ = 0;  ///< The number of a frame.
};

}  // namespace packraid::services
