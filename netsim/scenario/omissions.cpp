#include "netsim/scenario/omissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/core/text.hpp"

namespace packraid::netsim {
namespace {

Omission omission_of(PeerSet named, int peers) {
  if (named.bits == PeerSet{}.bits || (named.bits == other_peers.bits && peers > 1)) return {};
  std::vector<std::string> absent;
  for (int peer = peers; peer < max_peers; ++peer) {
    if (named.has(peer)) absent.push_back(peer_name(peer));
  }
  if (absent.empty()) return {};
  const std::string reason = fmt::format("a cohort of {} has no peer {}", peers, fmt::join(absent, ", "));
  if (named.any_of_first(peers)) return {Omission::some_peers, reason + "; the others take part"};
  return {Omission::whole, reason};
}

/// As in `target = "not D"`, with two peers.
bool rules_out_absent_peer(const Bound& bound, int peers) {
  return bound.measure->names_a_peer() && bound.negated && bound.low > peers;
}

bool allows_every_value(const Bound& bound, int peers) {
  const Measure& measure = *bound.measure;
  const bool is_amount = measure.kind == Measure::total || measure.kind == Measure::number;
  return (is_amount && measure.range == Measure::zero_or_more && bound.low <= 0 && std::isinf(bound.high)) ||
         rules_out_absent_peer(bound, peers);
}

/// A wait is over as soon as it holds, and its totals start at zero.
bool holds_at_once(const Bound& bound, int peers) {
  return (bound.measure->kind == Measure::total && bound.allows(0)) || allows_every_value(bound, peers);
}

Omission omission_of(const Claim& claim, int peers, bool (*is_trivial)(const Bound&, int)) {
  Omission omission = omission_of(claim.peers, peers);
  if (omission.extent == Omission::whole ||
      !std::ranges::all_of(claim.bounds, [&](const Bound& bound) { return is_trivial(bound, peers); })) {
    return omission;
  }
  return {Omission::verdict, fmt::format("\"{}\" holds whatever happens", describe(claim))};
}

Omission omission_of(const ScenarioStep& step, int peers) {
  switch (step.verb) {
    case Verb::wait:
      return omission_of(step.claim, peers, holds_at_once);
    case Verb::pause:
    case Verb::kill_host:
    case Verb::rehost:
    case Verb::play_encounter:  // The steps after it need its session, so it fails without its peer.
      return {};
    default:
      break;
  }
  const std::optional<Seat> other = seat_of(step.facing.value_or(step.goal).entity);
  if (other && other->value >= peers)
    return omission_of(PeerSet{static_cast<std::uint16_t>(1U << other->value)}, peers);
  return omission_of(step.peers, peers);
}

}  // namespace

bool is_a_check(const ScenarioStep& step, int peers) {
  const auto comes_with_time = [&](const Bound& bound) {
    return bound.measure->name == "seconds" || holds_at_once(bound, peers);
  };
  if (!step.omission.leaves_a_verdict()) return false;
  return step.verb == Verb::raid || step.verb == Verb::tour ||
         (step.verb == Verb::wait && !std::ranges::all_of(step.claim.bounds, comes_with_time));
}

void find_omissions(Scenario& scenario, int peers) {
  std::set<std::string> unset_marks;
  const auto follow = [&](const ScenarioTime& time, Omission& omission) {
    if (!unset_marks.contains(time.mark)) return;
    omission = {Omission::whole,
                fmt::format("the step with the mark {} is passed over", in_quotes(time.mark))};
  };
  for (ScenarioStep& step : scenario.steps) {
    step.omission = omission_of(step, peers);
    if (step.from) follow(*step.from, step.omission);
    if (step.omission.extent == Omission::whole && !step.mark.empty()) unset_marks.insert(step.mark);
  }
  for (Expectation& expectation : scenario.expectations) {
    expectation.omission = omission_of(expectation.claim, peers, allows_every_value);
    follow(expectation.from, expectation.omission);
    follow(expectation.to, expectation.omission);
  }
}

}  // namespace packraid::netsim
