#include "netsim/cohort/cohort.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {

Cohort::Cohort(TestHost& test_host, int peers)
    : test_host_(test_host), direct_(test_host.connect_directly()) {
  for (int peer = 0; peer < peers; ++peer) bots_.push_back({test_host.connect(peer)});
}

Result<bool> Cohort::until(Micros timeout, const std::function<bool()>& done) {
  for (const Micros deadline = test_host_.now() + timeout; !done();) {
    if (test_host_.now() > deadline) return false;
    TRY(test_host_.pass_time());
    for (int peer = 0; peer < size(); ++peer) {
      const Status polled = poll(peer);
      if (polled) continue;
      failed_peer_ = peer;
      script_failed_ = bots_[peer].player && bots_[peer].player->log().script_fault;
      // The others are about to be told the same.
      for (Bot& bot : bots_) bot.may_end |= script_failed_;
      return fail("PEER_FAILED", "{} ({})", polled.error().message, polled.error().reason);
    }
  }
  return true;
}

Status Cohort::poll(int peer) {
  Bot& bot = bots_[peer];
  if (bot.raider) TRY(bot.raider->poll());
  if (!bot.player) return {};
  bot.player->poll();
  const client::Peer* stream = bot.player->peer();
  if (stream == nullptr || stream->state() != client::PeerState::ended || std::exchange(bot.may_end, true))
    return {};
  return Error{Code::aborted, stream->ending()->reason, "its stream ended: " + stream->ending()->message};
}

std::vector<int> Cohort::named(PeerSet peers) const {
  std::vector<int> numbers;
  for (int peer = 0; peer < size(); ++peer) {
    if (peers.has(peer)) numbers.push_back(peer);
  }
  return numbers;
}

Ticks Cohort::latest_tick() const {
  Ticks latest{};
  for (const Bot& bot : bots_) {
    if (bot.player && !bot.player->log().trace.empty())
      latest = std::max(latest, bot.player->log().trace.back().tick);
  }
  return latest;
}

}  // namespace packraid::netsim
