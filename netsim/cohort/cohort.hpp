#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/pending.hpp"
#include "netsim/bots/player_bot.hpp"
#include "netsim/bots/raider.hpp"
#include "netsim/venue/venue.hpp"

namespace packraid::netsim {

/// For what the runner itself waits for: joining, leaving, a level that bakes on a busy machine.
constexpr std::chrono::seconds patience{120};
constexpr client::RetryPolicy patiently{patience, patience};

/// The peers of one run, and the loop that keeps them all going while anything is waited for.
class Cohort {
 public:
  struct Member {
    std::shared_ptr<client::Channel> channel;
    std::unique_ptr<PlayerBot> player;  ///< While there is a session.
    std::unique_ptr<Raider> raider;     ///< If the scenario has raids.
    bool may_end = false;               ///< Its stream has been given a reason to.
    bool was_reset = false;
  };

  /// `venue` must outlive it.
  Cohort(Venue& venue, int peers);

  /// Plays on until `done`; false if the time runs out first. Fails with PEER_FAILED if a peer is cut off or
  /// refused, and as the venue does.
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

  Venue& venue() const { return venue_; }
  const std::shared_ptr<client::Channel>& direct() const { return direct_; }
  int size() const { return static_cast<int>(members_.size()); }
  Member& operator[](int peer) { return members_.at(peer); }
  /// Whose fault the last PEER_FAILED was.
  std::optional<int> culprit() const { return culprit_; }

 private:
  Status poll(int peer);

  Venue& venue_;
  std::shared_ptr<client::Channel> direct_;
  std::vector<Member> members_;
  std::optional<int> culprit_;
};

}  // namespace packraid::netsim
