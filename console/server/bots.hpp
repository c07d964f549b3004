#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "sim/core/result.hpp"
#include "sim/session/plan.hpp"

namespace packraid::console {

struct BotOrder {
  std::string ticket;
  std::string content_hash;
  std::size_t count = 0;
  session::Rules rules;
  session::RunPlan plan;
};

/// Bots that play as ordinary gRPC peers, all on one thread. Thread-safe.
class Bots {
 public:
  /// `server` is the HOST:PORT that they play at.
  static std::shared_ptr<Bots> start(const std::string& server);
  virtual ~Bots() = default;

  /// They join within a tick. Fails with TOO_MANY_BOTS.
  virtual Status add(BotOrder order) = 0;
};

}  // namespace packraid::console
