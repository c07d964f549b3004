#include "netsim/cohort/cohort.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {

Cohort::Cohort(Venue& venue, int peers) : venue_(venue), direct_(venue.connect_directly()) {
  for (int peer = 0; peer < peers; ++peer) members_.push_back({venue.connect(peer)});
}

Result<bool> Cohort::until(Micros timeout, const std::function<bool()>& done) {
  for (const Micros deadline = venue_.now() + timeout; !done();) {
    if (venue_.now() > deadline) return false;
    TRY(venue_.pass_time());
    for (int peer = 0; peer < size(); ++peer) {
      const Status polled = poll(peer);
      if (polled) continue;
      culprit_ = peer;
      return fail("PEER_FAILED", "{} ({})", polled.error().message, polled.error().reason);
    }
  }
  return true;
}

Status Cohort::poll(int peer) {
  Member& member = members_[peer];
  if (member.raider) TRY(member.raider->poll());
  if (!member.player) return {};
  member.player->poll();
  const client::Peer* stream = member.player->peer();
  if (stream == nullptr || stream->state() != client::PeerState::ended || std::exchange(member.may_end, true))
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
  for (const Member& member : members_) {
    if (member.player && !member.player->log().trace.empty())
      latest = std::max(latest, member.player->log().trace.back().tick);
  }
  return latest;
}

}  // namespace packraid::netsim
