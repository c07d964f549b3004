#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "packraid/v1/session.pb.h"
#include "services/common/stream.hpp"
#include "sim/session/session.hpp"
#include "wire/snapshot.hpp"

namespace packraid::services {

/// The latest cues of a session, for the frames of all its peers and for those who rejoin.
class CueLog {
 public:
  void add(std::span<const session::Cue> cues);
  /// Whether no cue after this tick has been dropped.
  bool reaches_back_to(Ticks tick) const { return tick >= last_dropped_; }
  void write_since(Ticks since, Ticks frame_tick, v1::Frame& frame) const;

 private:
  std::deque<session::Cue> cues_;
  Ticks last_dropped_{};
};

/// What the frames of one tick are made from.
struct FrameSource {
  const session::Session& session;
  Seat owner;
  const CueLog& cues;
  std::shared_ptr<const wire::Snapshot> snapshot;  ///< Taken for the first peer that needs it.
};

/// The frames to one stream. A finished write is not delivery, so they are paced by acknowledgements.
class FrameFeed {
 public:
  /// `cues_since` is the tick after which the client has seen no cue.
  FrameFeed(std::shared_ptr<Stream> stream, Seat seat, Ticks now, Ticks cues_since)
      : stream_(std::move(stream)), seat_(seat), acknowledged_(now), cues_since_(cues_since) {}

  Stream& stream() const { return *stream_; }

  /// Returns whether `tick` is that of a frame on this stream which had not been acknowledged.
  bool acknowledge(std::uint32_t tick);
  /// Goes out with the next frame. Command 0 stands for inputs.
  void answer(std::uint32_t command, const Status& outcome);
  std::size_t waiting_answers() const { return answers_.size(); }

  /// The error to cut the client off with, if it is too far behind.
  Status check_keeping_up(Ticks now, const CueLog& cues) const;
  bool frame_due(Ticks now) const;
  void send_frame(FrameSource& source);

 private:
  std::shared_ptr<Stream> stream_;
  Seat seat_;
  Ticks acknowledged_;
  Ticks cues_since_;
  std::shared_ptr<const wire::Snapshot> sent_;
  Seat sent_owner_;
  std::vector<v1::Answer> answers_;
  v1::ServerMessage message_;  ///< Kept for its memory.
};

}  // namespace packraid::services
