#pragma once

#include <deque>

#include "packraid/v1/session.pb.h"
#include "sim/session/input.hpp"

namespace packraid::client {

/// A player's inputs until a frame confirms them. Whatever goes out, on either lane, starts no later than the
/// first that the server may lack, so none is skipped however the lanes overtake each other.
class InputOutbox {
 public:
  /// Numbers it, and returns its sequence.
  std::uint32_t add(session::Input input);
  /// The server has all up to this one.
  void confirm(std::uint32_t sequence);

  /// How many have been sent on neither lane.
  std::uint32_t unsent() const { return last_sequence_ - std::max(streamed_, in_datagrams_); }
  /// Whether the stream has yet to carry one that is unconfirmed.
  bool owes_stream() const { return !inputs_.empty() && last_sequence_ > streamed_; }
  /// The same of those that have been in a datagram.
  bool relies_on_datagrams() const;

  /// Adds those that the stream has not carried, as many as one message may have.
  void write(v1::ClientMessage& message);
  /// Adds the unconfirmed ones. False if a datagram cannot hold them all.
  bool write(v1::DatagramInputs& message);

 private:
  std::deque<v1::PlayerInput> inputs_;
  std::uint32_t last_sequence_ = 0;
  std::uint32_t streamed_ = 0;
  std::uint32_t in_datagrams_ = 0;
};

}  // namespace packraid::client
