#include "netsim/link/datagram_queue.hpp"

namespace packraid::netsim {
namespace {

constexpr std::size_t udp_and_ip_header_bytes = 28;
constexpr std::size_t max_queued_datagram_bytes = std::size_t{2} << 20U;
constexpr std::size_t max_queued_datagrams = 8192;

}  // namespace

void DatagramQueue::push(std::string_view datagram, Micros now) {
  if (held_bytes_ >= max_queued_datagram_bytes || held_.size() >= max_queued_datagrams)
    return path_->count_blocked();
  const std::size_t bytes = datagram.size() + overhead_bytes_ + udp_and_ip_header_bytes;
  for (const Passage& passage : path_->carry(direction_, Protocol::udp, bytes, now, order_)) {
    held_.emplace(passage.due, Held{passage, std::string(datagram)});
    held_bytes_ += datagram.size();
  }
}

std::optional<Micros> DatagramQueue::next_due() const {
  if (held_.empty()) return std::nullopt;
  return held_.begin()->first;
}

std::optional<std::string> DatagramQueue::pop(Micros now) {
  if (held_.empty() || held_.begin()->first > now) return std::nullopt;
  Held held = std::move(held_.extract(held_.begin()).mapped());
  held_bytes_ -= held.bytes.size();
  path_->count_delivered(held.passage, now, order_);
  return std::move(held.bytes);
}

}  // namespace packraid::netsim
