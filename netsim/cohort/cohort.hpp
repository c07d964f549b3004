#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/core/pending.hpp"
#include "netsim/bots/player_bot.hpp"
#include "netsim/bots/raider.hpp"
#include "netsim/test_host/test_host.hpp"

namespace packraid::netsim {

/// For what the runner itself waits for: joining, leaving, a level that bakes on a busy machine.
constexpr std::chrono::seconds runner_timeout{120};
constexpr client::RetryPolicy runner_retries{runner_timeout, runner_timeout};

/// The peers of one run, and the loop that keeps them all going while anything is waited for.
class Cohort {
 public:
  struct Bot {
    std::shared_ptr<client::Channel> channel;
    std::unique_ptr<PlayerBot> player;  ///< While there is a session.
    std::unique_ptr<Raider> raider;     ///< If the scenario has raids.
    bool may_end = false;               ///< Its stream has been given a reason to.
    bool was_reset = false;
  };

  /// `test_host` must outlive it.
  Cohort(TestHost& test_host, int peers);

  /// Plays on until `done`; false if the time runs out first. Fails with PEER_FAILED if a peer is cut off or
  /// refused, and as the test host does.
  Result<bool> until(Micros timeout, const std::function<bool()>& done);

  template <class Reply>
  Result<Reply> await(client::Pending<Reply> pending) {
    const Result<bool> answered = until(Micros::max() / 2, [&] { return pending.poll().has_value(); });
    if (!answered) return answered.error();
    return pending.wait();
  }

  /// The numbers of the peers that a set names in this cohort.
  std::vector<int> named(PeerSet peers) const;
  /// The latest tick that any peer has seen.
  Ticks latest_tick() const;

  TestHost& test_host() const { return test_host_; }
  const std::shared_ptr<client::Channel>& direct() const { return direct_; }
  int size() const { return static_cast<int>(bots_.size()); }
  Bot& operator[](int peer) { return bots_.at(peer); }
  /// Whether the last PEER_FAILED came of a script's error, which is no peer's fault.
  bool script_failed() const { return script_failed_; }
  /// The peer of the last PEER_FAILED.
  std::optional<int> failed_peer() const { return failed_peer_; }

 private:
  Status poll(int peer);

  TestHost& test_host_;
  std::shared_ptr<client::Channel> direct_;
  std::vector<Bot> bots_;
  std::optional<int> failed_peer_;
  bool script_failed_ = false;
};

}  // namespace packraid::netsim
