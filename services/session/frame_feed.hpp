#pragma once

#include <memory>
#include <vector>

#include "packraid/v1/session.pb.h"
#include "services/common/stream.hpp"
#include "services/session/frame_writer.hpp"
#include "services/session/lane_feed.hpp"

namespace packraid::services {

/// Ends a stream without an error.
void send_farewell(Stream& stream, const std::string& reason, const std::string& words);

/// The frames to one player: on its stream, or on its datagram lane while that works. A finished write is not
/// delivery, so they are paced by acknowledgements.
class FrameFeed {
 public:
  /// `baseline` says which cues and messages came before this stream.
  FrameFeed(std::shared_ptr<Stream> stream, Ticks now, ClientBaseline baseline)
      : stream_(std::move(stream)), acknowledged_(now), settled_(now), baseline_(std::move(baseline)) {}

  Stream& stream() const { return *stream_; }

  /// Replaces any lane that the player has. The port must outlive the feed.
  void open_lane(DatagramPort& port, v1::DatagramOffer& offer);
  /// The same, with the offer on the stream. It does nothing unless the last offer is a second old.
  void offer_lane_again(DatagramPort& port);
  /// Once in each of the server's ticks, even while the game stands still.
  void keep_lane_alive();
  /// Reads the lane's next datagram, if one has come.
  bool receive_datagram(Ticks now, v1::DatagramInputs& message);

  /// Returns whether `tick` is that of a frame on this stream which had not been acknowledged.
  bool acknowledge(std::uint32_t tick);
  /// Goes out with the next frame. Command 0 stands for inputs.
  void answer(std::uint32_t command, const Status& outcome);
  std::size_t waiting_answers() const { return answers_.size(); }

  /// Notes that it has come. False if it came before, as it may from a client with a lane.
  bool receive_input(std::uint32_t sequence);
  /// Frames count the input as applied, or a client that predicts would wait for that for good.
  void drop_input(std::uint32_t sequence) { last_dropped_input_ = sequence; }
  /// After a reset, inputs count from 1 again.
  void restart_inputs() { last_dropped_input_ = last_received_input_ = 0; }

  /// The error to cut the client off with, if it is too far behind.
  Status check_keeping_up(Ticks now, const CueLog& cues) const;
  bool has_had_a_frame() const { return baseline_.snapshot != nullptr; }
  bool has_shown_the_end() const { return baseline_.run.is_over(); }
  bool frame_due(Ticks now) const;
  void send_frame(FrameWriter& writer, Seat seat, std::uint32_t last_input);

 private:
  /// Returns whether the client can do without this tick's world and cues on the stream.
  bool send_on_lane(FrameWriter& writer, Seat seat, std::uint32_t last_input);
  void send_on_stream(FrameWriter& writer, Seat seat, std::uint32_t last_input);
  void write_own_part(FrameWriter& writer, Seat seat, v1::Frame& frame);

  std::shared_ptr<Stream> stream_;
  std::unique_ptr<LaneFeed> lane_;
  Ticks since_offer_{};
  Ticks acknowledged_;  ///< On either lane.
  Ticks settled_;       ///< The same, except that the lane counts only while the stream is not behind.
  ClientBaseline baseline_;
  // These three are apart from the baseline, which peers share.
  std::optional<movement::State> motion_on_stream_;
  std::optional<session::OwnMovement> movement_on_stream_;
  wire::FieldList fields_on_stream_;
  std::uint32_t last_dropped_input_ = 0;
  std::uint32_t last_received_input_ = 0;
  std::vector<v1::Answer> answers_;
};

}  // namespace packraid::services
