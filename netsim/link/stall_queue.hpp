#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include "netsim/link/path.hpp"

namespace packraid::netsim {

/// When each chunk of one direction of a TCP connection arrives. Nothing is dropped: a lost chunk, and all
/// behind it, is held for as long as a retransmission takes. The caller keeps the chunks, in the same order.
class StallQueue {
 public:
  /// What one TCP segment carries. A larger chunk runs the risk of loss once for each.
  static constexpr std::size_t segment_bytes = 1448;

  /// `path` must outlive it.
  StallQueue(Path& path, Direction direction) : path_(&path), direction_(direction) {}

  void push(std::size_t bytes, Micros now);
  /// When to call `pop` next. Empty if nothing is held.
  std::optional<Micros> next_due() const;
  /// Whether the oldest chunk has arrived. If so, it is forgotten.
  bool pop(Micros now);

 private:
  struct Chunk {
    Micros pushed;
    Micros due;
    bool swallowed = false;  ///< By a black hole: `due` is then the sender's next try.
  };

  Micros retransmission_timeout() const;
  Micros slowed_by_recent_loss(Micros now);
  void retry_swallowed(Micros now);

  Path* path_;
  Direction direction_;
  std::deque<Chunk> chunks_;
  std::optional<Micros> last_loss_;
  /// How many of the newest chunks were lost with nothing yet sent behind them, so that nobody knows.
  std::size_t unnoticed_ = 0;
  Micros backoff_{};
};

}  // namespace packraid::netsim
