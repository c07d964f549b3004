#include "client/core/internal/lane_connection.hpp"

#include <algorithm>

#include "wire/frames/play_messages.hpp"

namespace packraid::client {
namespace {

/// After that, inputs go on the stream too: early enough for the 600 ms of steps that the server makes up.
constexpr Millis proof_lasts{250};
/// Longer than a tick, so that a client which sends inputs acknowledges with those.
constexpr Millis max_lane_ack_delay{50};
constexpr Millis lane_keepalive_interval{500};
constexpr Millis max_handshake_time{6000};
constexpr Millis max_datagram_silence{3000};
constexpr Micros first_retry_pause = std::chrono::seconds(1);
constexpr Micros max_retry_pause = std::chrono::seconds(30);

}  // namespace

void LaneConnection::open(const v1::DatagramOffer& offer) {
  const Micros now = channel_.now();
  socket_ = channel_.open_datagrams(offer);
  reader_ = {};
  frames_received_ = 0;
  owes_acknowledgement_ = false;
  proven_until_ = Micros::min();
  given_up_at_ = now + max_handshake_time;
  next_request_.reset();
  if (!socket_) close(now);
}

std::optional<wire::DatagramFrame> LaneConnection::receive(Micros now) {
  while (socket_) {
    const std::optional<std::string_view> datagram = socket_->receive();
    if (!datagram) break;
    given_up_at_ = now + max_datagram_silence;
    if (!datagram->starts_with(static_cast<char>(wire::DatagramKind::frame))) continue;
    ++frames_received_;
    Result<wire::DatagramFrame> frame = reader_.read(*datagram);
    if (!frame) continue;
    owes_acknowledgement_ = true;
    proven_until_ = frame->header.proven ? now + proof_lasts : Micros::min();
    if (frame->header.proven) retry_pause_ = {};
    return *std::move(frame);
  }
  return std::nullopt;
}

bool LaneConnection::is_send_due(Micros now) const {
  return socket_ && socket_->connected() &&
         now - sent_at_ >= (owes_acknowledgement_ ? max_lane_ack_delay : lane_keepalive_interval);
}

bool LaneConnection::send(std::uint32_t epoch, std::uint32_t last_cue, InputOutbox& inputs, Micros now) {
  if (!socket_ || !socket_->connected()) return false;
  message_.Clear();
  message_.set_frames_received(frames_received_);
  message_.set_ack_tick(world().tick.count());
  message_.set_epoch(epoch);
  message_.set_last_cue(last_cue);
  const bool has_all = inputs.write(message_);
  socket_->send(wire::datagram_of(message_));
  owes_acknowledgement_ = false;
  sent_at_ = now;
  return has_all;
}

bool LaneConnection::wants_new_offer(Micros now) {
  if (socket_ && now >= given_up_at_) close(now);
  if (!next_request_ || now < *next_request_) return false;
  next_request_ = now + max_handshake_time;  // Should the server pass this request over.
  return true;
}

void LaneConnection::close(Micros now) {
  socket_.reset();
  next_request_ = now + retry_pause_;
  retry_pause_ = std::clamp(2 * retry_pause_, first_retry_pause, max_retry_pause);
}

}  // namespace packraid::client
