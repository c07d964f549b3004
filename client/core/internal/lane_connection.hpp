#pragma once

#include <memory>
#include <optional>

#include "client/core/channel.hpp"
#include "client/core/internal/input_outbox.hpp"
#include "wire/frames/datagram_frame.hpp"

namespace packraid::client {

/// A player's datagram lane, for as long as one Play stream lasts: it reads frames, sends inputs with
/// acknowledgements, and says when a lane that has fallen silent is worth another try.
class LaneConnection {
 public:
  /// The channel must outlive it.
  explicit LaneConnection(Channel& channel) : channel_(channel) {}

  /// Gives up the lane that it has, if any.
  void open(const v1::DatagramOffer& offer);
  /// The next frame that is newer than all before it on this lane. Its entities are `world`.
  std::optional<wire::DatagramFrame> receive(Micros now);
  const wire::Baseline& world() const { return reader_.newest(); }

  /// Whether the server has lately said that it hears this lane, so that inputs need not be on the stream.
  bool is_proven(Micros now) const { return proven_until_ > now; }
  /// Whether it is time to send, if only to acknowledge or to keep the path open.
  bool is_send_due(Micros now) const;
  /// Returns whether all of the outbox went.
  bool send(std::uint32_t epoch, std::uint32_t last_cue, InputOutbox& inputs, Micros now);
  /// Closes a lane that has been silent for too long. True each time that a new offer should be asked for.
  bool wants_new_offer(Micros now);

 private:
  void close(Micros now);

  Channel& channel_;
  std::unique_ptr<DatagramSocket> socket_;
  wire::DatagramReader reader_;
  v1::DatagramInputs message_;  ///< Kept for its memory.
  std::uint32_t frames_received_ = 0;
  bool owes_acknowledgement_ = false;
  Micros proven_until_ = Micros::min();
  Micros given_up_at_{};  ///< Unless something is heard before then.
  Micros sent_at_{};
  std::optional<Micros> next_request_;
  Micros retry_pause_{};
};

}  // namespace packraid::client
