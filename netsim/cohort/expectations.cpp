#include "netsim/cohort/expectations.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace packraid::netsim {
namespace {

using Position = Trace::const_iterator;

Position first_from(const Trace& trace, Ticks tick) {
  return std::ranges::lower_bound(trace, tick, {}, &Snapshot::tick);
}

const Snapshot& one_before(const Trace& trace, Position at) {
  return at == trace.begin() ? *at : *std::prev(at);
}

/// A peer learns of things late and only from some ticks. The trace has the tick on which they happened.
Ticks when_it_came_true(const Mark& mark, const session::Rules& rules, const Trace& trace) {
  const Position seen = std::ranges::upper_bound(trace, mark.seen, {}, &Snapshot::tick);
  if (mark.awaited->has_totals()) {
    Tally tally(*mark.awaited, rules, mark.awaited_from);
    for (auto at = first_from(trace, mark.awaited_from); at < seen; ++at) {
      tally.add(one_before(trace, at), *at);
      if (tally.holds()) return at->tick;
    }
    return mark.seen;
  }
  Ticks earliest = mark.seen;
  for (auto at = std::make_reverse_iterator(seen); at != trace.rend(); ++at) {
    Tally tally(*mark.awaited, rules, at->tick);
    tally.add(*at, *at);
    if (!tally.holds()) break;
    earliest = at->tick;
  }
  return earliest;
}

std::optional<Ticks> tick_of(const Moment& moment, const Take& take, const Trace& trace) {
  if (moment.mark == "start") {
    const auto start =
        std::ranges::find_if(trace, [](const Snapshot& one) { return one.phase != session::Phase::waiting; });
    return start == trace.end() ? std::nullopt : std::optional(start->tick + moment.offset);
  }
  if (!take.marks.contains(moment.mark)) return std::nullopt;
  const Mark& mark = take.marks.at(moment.mark);
  // A span stops short of a wait's mark, where something new began. It includes the tick of any other.
  if (mark.awaited == nullptr) return mark.seen + Ticks(1) + moment.offset;
  return when_it_came_true(mark, take.game->rules, trace) + moment.offset;
}

}  // namespace

std::optional<Check> judge(const Expectation& expectation, const Take& take, const Trace& trace) {
  const Claim& claim = expectation.claim;
  if (claim.about != about_session && !claim.peers.any_of_first(take.peers.size())) return std::nullopt;
  const std::optional<Ticks> from = tick_of(expectation.from, take, trace);
  const std::optional<Ticks> to = tick_of(expectation.to, take, trace);
  if (!from || !to) return std::nullopt;

  const Position first = first_from(trace, *from);
  const Position last = first_from(trace, *to);
  Finding finding{.happened = "that span is empty", .tick = *from};
  if (first < last) {
    Tally tally(claim, take.game->rules, {});
    for (Position at = first; at != last; ++at) tally.add(one_before(trace, at), *at);
    finding = tally.finding();
  }
  if (trace.back().tick + Ticks(1) < *to)
    finding = {.happened = "the session was over before that", .tick = trace.back().tick};
  return Check{
      .kind = CheckKind::expectation,
      .name = expectation.that + (take.label.empty() ? "" : " [" + take.label + "]"),
      .passed = finding.holds,
      .expected = fmt::format("{}, in ticks {} to {}", describe(claim), from->count(), to->count() - 1),
      .happened = finding.happened,
      .tick = finding.holds ? 0 : finding.tick.count(),
      .peer = finding.peer ? peer_name(*finding.peer) : "",
      .place = fmt::format("{}:{}", expectation.place.file, expectation.place.line)};
}

}  // namespace packraid::netsim
