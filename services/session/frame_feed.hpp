#pragma once

#include <memory>
#include <vector>

#include "packraid/v1/session.pb.h"
#include "services/common/stream.hpp"
#include "services/session/frame_writer.hpp"

namespace packraid::services {

/// Ends a stream without an error.
void send_farewell(Stream& stream, const std::string& reason, const std::string& words);

/// The frames to one stream. A finished write is not delivery, so they are paced by acknowledgements.
class FrameFeed {
 public:
  /// `baseline` says which cues and messages came before this stream.
  FrameFeed(std::shared_ptr<Stream> stream, Ticks now, ClientBaseline baseline)
      : stream_(std::move(stream)), acknowledged_(now), baseline_(std::move(baseline)) {}

  Stream& stream() const { return *stream_; }

  /// Returns whether `tick` is that of a frame on this stream which had not been acknowledged.
  bool acknowledge(std::uint32_t tick);
  /// Goes out with the next frame. Command 0 stands for inputs.
  void answer(std::uint32_t command, const Status& outcome);
  /// Frames count the input as applied, or a client that predicts would wait for that for good.
  void drop_input(std::uint32_t sequence) { last_dropped_input_ = sequence; }
  /// After a reset, inputs count from 1 again.
  void forget_dropped_inputs() { last_dropped_input_ = 0; }
  std::size_t waiting_answers() const { return answers_.size(); }

  /// The error to cut the client off with, if it is too far behind.
  Status check_keeping_up(Ticks now, const CueLog& cues) const;
  bool has_had_a_frame() const { return baseline_.snapshot != nullptr; }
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
