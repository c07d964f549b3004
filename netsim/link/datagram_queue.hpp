#pragma once

#include <map>
#include <optional>
#include <string>

#include "netsim/link/path.hpp"

namespace packraid::netsim {

/// One direction of one UDP conversation, for the links that see no packets.
class DatagramQueue {
 public:
  /// `path` must outlive it. `overhead_bytes` is what each datagram has on the wire beyond its bytes here and
  /// the headers of UDP and IP.
  DatagramQueue(Path& path, Direction direction, std::size_t overhead_bytes = 0)
      : path_(&path), direction_(direction), overhead_bytes_(overhead_bytes) {}

  void push(std::string_view datagram, Micros now);
  /// When to call `pop` next. Empty if nothing is held.
  std::optional<Micros> next_due() const;
  /// The next one that has arrived.
  std::optional<std::string> pop(Micros now);

 private:
  struct Held {
    Passage passage;
    std::string bytes;
  };

  Path* path_;
  Direction direction_;
  std::size_t overhead_bytes_;
  FlowOrder order_;
  std::multimap<Micros, Held> held_;
  std::size_t held_bytes_ = 0;
};

}  // namespace packraid::netsim
