#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "client/core/channel.hpp"
#include "sim/core/result.hpp"
#include "sim/session/plan.hpp"

namespace packraid::console {

struct BotOrder {
  std::string ticket;
  std::string content_hash;
  std::string request_id;  ///< May be empty.
  std::size_t count = 0;
  std::size_t seated = 0;  ///< How many players the session has already, bots included.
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

  /// They join within a tick. An order whose request id this session's bots have seen adds none.
  /// Fails with SESSION_FULL or TOO_MANY_BOTS.
  virtual Status add(BotOrder order) = 0;
  /// The bots of this session leave within a tick.
  virtual void remove(const std::string& ticket) = 0;
  /// How many play in this session, or are about to.
  virtual std::size_t count(const std::string& ticket) const = 0;
};

}  // namespace packraid::console
