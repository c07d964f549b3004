#pragma once

#include <memory>
#include <vector>

#include "packraid/v1/session.pb.h"
#include "services/common/stream.hpp"
#include "services/session/frame_writer.hpp"

namespace packraid::services {

/// The frames to one stream. A finished write is not delivery, so they are paced by acknowledgements.
class FrameFeed {
 public:
  /// `cues_since` is the tick after which the client has seen no cue.
  FrameFeed(std::shared_ptr<Stream> stream, bool dense, Ticks now, Ticks cues_since)
      : stream_(std::move(stream)), acknowledged_(now), baseline_{dense, cues_since} {}

  Stream& stream() const { return *stream_; }

  /// Returns whether `tick` is that of a frame on this stream which had not been acknowledged.
  bool acknowledge(std::uint32_t tick);
  /// Goes out with the next frame. Command 0 stands for inputs.
  void answer(std::uint32_t command, const Status& outcome);
  /// Frames count the input as applied, or a client that predicts would wait for that for good.
  void drop_input(std::uint32_t sequence, const Error& why);
  std::size_t waiting_answers() const { return answers_.size(); }

  /// The error to cut the client off with, if it is too far behind.
  Status check_keeping_up(Ticks now, const CueLog& cues) const;
  bool has_shown_the_end() const { return baseline_.run.is_over(); }
  bool frame_due(Ticks now) const;
  void send_frame(FrameWriter& writer, std::uint32_t last_input);

 private:
  std::shared_ptr<Stream> stream_;
  Ticks acknowledged_;
  ClientBaseline baseline_;
  std::uint32_t last_dropped_input_ = 0;
  std::vector<v1::Answer> answers_;
};

}  // namespace packraid::services
