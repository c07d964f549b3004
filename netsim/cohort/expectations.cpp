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
Ticks when_it_came_true(const Mark& mark, const content::Game& game, const Trace& trace) {
  const Position seen = std::ranges::upper_bound(trace, mark.seen, {}, &Snapshot::tick);
  if (mark.awaited->has_totals()) {
    ClaimEvaluator evaluator(*mark.awaited, game, mark.awaited_from);
    for (auto at = first_from(trace, mark.awaited_from); at < seen; ++at) {
      evaluator.add(one_before(trace, at), *at);
      if (evaluator.holds()) return at->tick;
    }
    return mark.seen;
  }
  Ticks earliest = mark.seen;
  for (auto at = std::make_reverse_iterator(seen); at != trace.rend(); ++at) {
    ClaimEvaluator evaluator(*mark.awaited, game, at->tick);
    evaluator.add(*at, *at);
    if (!evaluator.holds()) break;
    earliest = at->tick;
  }
  return earliest;
}

std::optional<Ticks> tick_of(const ScenarioTime& time, const SessionEvidence& evidence, const Trace& trace) {
  if (time.mark == "start") {
    const auto start =
        std::ranges::find_if(trace, [](const Snapshot& one) { return one.phase != session::Phase::waiting; });
    return start == trace.end() ? std::nullopt : std::optional(start->tick + time.offset);
  }
  if (!evidence.marks.contains(time.mark)) return std::nullopt;
  const Mark& mark = evidence.marks.at(time.mark);
  // A span stops short of a wait's mark, where something new began. It includes the tick of any other.
  if (mark.awaited == nullptr) return mark.seen + Ticks(1) + time.offset;
  return when_it_came_true(mark, *evidence.game, trace) + time.offset;
}

/// A session with no member at all makes any count of their deeds zero.
bool lacks_members(const Claim& claim, const Trace& trace) {
  return std::ranges::any_of(claim.bounds,
                             [](const Bound& bound) { return bound.measure->needs_members(); }) &&
         std::ranges::all_of(trace, [](const Snapshot& one) { return one.enemies.empty(); });
}

Ticks last_tick_of(const SessionEvidence& evidence, const Trace& trace) {
  const auto end = evidence.marks.find("end");
  return evidence.killed_after && end != evidence.marks.end() ? std::max(trace.back().tick, end->second.seen)
                                                              : trace.back().tick;
}

}  // namespace

std::optional<Check> judge(const Expectation& expectation, const SessionEvidence& evidence,
                           const Trace& trace) {
  const Claim& claim = expectation.claim;
  if (expectation.omission.extent == Omission::whole) return std::nullopt;
  const std::optional<Ticks> from = tick_of(expectation.from, evidence, trace);
  const std::optional<Ticks> to = tick_of(expectation.to, evidence, trace);
  if (!from || !to) return std::nullopt;

  const Position first = first_from(trace, *from);
  const Position last = first_from(trace, *to);
  Finding finding{.happened = "that span is empty", .tick = *from};
  if (first < last) {
    ClaimEvaluator evaluator(claim, *evidence.game, {});
    for (Position at = first; at != last; ++at) evaluator.add(one_before(trace, at), *at);
    finding = evaluator.finding();
  }
  if (lacks_members(claim, trace)) finding = {.happened = "the session never had a member", .tick = *from};
  if (last_tick_of(evidence, trace) + Ticks(1) < *to)
    finding = {.happened = "the session was over before that", .tick = trace.back().tick};
  return Check{
      .kind = CheckKind::expectation,
      .name = expectation.that + (evidence.label.empty() ? "" : " [" + evidence.label + "]"),
      .passed = finding.holds,
      .expected = fmt::format("{}, in ticks {} to {}", describe(claim), from->count(), to->count() - 1),
      .happened = finding.happened,
      .tick = finding.holds ? 0 : finding.tick.count(),
      .seat = finding.peer,
      .place = file_and_line(expectation.place),
      .measured = finding.measured};
}

}  // namespace packraid::netsim
