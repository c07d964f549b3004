#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "client/channel.hpp"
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
  using Connect = std::function<std::shared_ptr<client::Channel>()>;

  /// `connect` is called when the first bot is ordered.
  static std::shared_ptr<Bots> start(Connect connect);
  virtual ~Bots() = default;

  /// They join within a tick. Fails with TOO_MANY_BOTS.
  virtual Status add(BotOrder order) = 0;
};

}  // namespace packraid::console
