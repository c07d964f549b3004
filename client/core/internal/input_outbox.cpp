#include "client/core/internal/input_outbox.hpp"

#include "wire/frames/datagram.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::client {
namespace {

/// Half a minute's, which is longer than a silent stream is kept. The oldest have been on the stream.
constexpr std::size_t max_unconfirmed_inputs = 1024;

}  // namespace

std::uint32_t InputOutbox::add(session::Input input) {
  input.sequence = ++last_sequence_;
  wire::write_input(input, inputs_.emplace_back());
  if (inputs_.size() > max_unconfirmed_inputs) inputs_.pop_front();
  return input.sequence;
}

void InputOutbox::confirm(std::uint32_t sequence) {
  while (!inputs_.empty() && inputs_.front().sequence() <= sequence) inputs_.pop_front();
}

bool InputOutbox::relies_on_datagrams() const {
  return !inputs_.empty() && in_datagrams_ > streamed_ && in_datagrams_ >= inputs_.front().sequence();
}

void InputOutbox::write(v1::ClientMessage& message) {
  for (const v1::PlayerInput& input : inputs_) {
    if (input.sequence() <= streamed_) continue;
    if (message.inputs_size() == wire::max_inputs_in_a_message) return;
    *message.add_inputs() = input;
    streamed_ = input.sequence();
  }
}

bool InputOutbox::write(v1::DatagramInputs& message) {
  constexpr std::size_t tag_and_length = 2;
  std::size_t bytes = sizeof(wire::DatagramKind) + message.ByteSizeLong();
  for (const v1::PlayerInput& input : inputs_) {
    bytes += tag_and_length + input.ByteSizeLong();
    if (bytes > wire::max_datagram_payload || message.inputs_size() == wire::max_inputs_in_a_message)
      return false;
    *message.add_inputs() = input;
    in_datagrams_ = std::max(in_datagrams_, input.sequence());
  }
  return true;
}

}  // namespace packraid::client
