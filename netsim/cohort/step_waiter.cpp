#include "netsim/cohort/step_waiter.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {

Status StepWaiter::await_each(const ScenarioStep& step, std::string_view expected,
                              const std::function<bool(int)>& done) {
  return await_each(step, step.peers, expected, done);
}

Status StepWaiter::await_each(const ScenarioStep& step, PeerSet named, std::string_view expected,
                              const std::function<bool(int)>& done) {
  const std::vector<int> peers = cohort_.named(named);
  const bool is_raid = step.verb == Verb::await_raid || step.verb == Verb::play_encounter;
  const Micros timeout = from_seconds<Micros>(to_seconds(step.timeout) * (is_raid ? raid_slowness_ : 1));
  if (TRY(cohort_.until(timeout, [&] { return std::ranges::all_of(peers, done); }))) return {};
  const int late = *std::ranges::find_if_not(peers, done);
  return failure(step, fmt::format("{} {} within {:g} s", peer_and_seat(late), expected, to_seconds(timeout)),
                 is_raid ? cohort_[late].raider->progress() : state_of(*cohort_[late].player), late);
}

Error StepWaiter::failure(const ScenarioStep& step, std::string expected, std::string happened,
                          std::optional<int> peer) {
  result_.checks.push_back(
      {.kind = CheckKind::step,
       .name = scenario_.title_of(step) + (case_name_.empty() ? "" : " [" + case_name_ + "]"),
       .expected = std::move(expected),
       .happened = std::move(happened),
       .tick = cohort_.latest_tick().count(),
       .seat = peer,
       .place = file_and_line(step.place),
       .session = std::max(0, static_cast<int>(result_.sessions.size()) - 1)});
  return fail("STEP_FAILED", "a step failed");
}

Error StepWaiter::cut_short(const ScenarioStep& step, std::string happened) {
  Error error = failure(step, "the session goes on", std::move(happened), std::nullopt);
  result_.checks.back().tick = 0;
  return error;
}

std::string state_of(const PlayerBot& bot) {
  if (bot.peer() == nullptr) return "it was disconnected";
  if (const auto& ending = bot.peer()->ending())
    return fmt::format("its stream was lost: {} ({})", ending->message, ending->reason);
  const session::Player* me = bot.peer()->view().player(bot.peer()->seat());
  if (me == nullptr) return "it had no seat";
  return fmt::format("it was {} at [{:.2f}, {:.2f}, {:.2f}]", me->down ? "down" : "playing", me->position.x,
                     me->position.y, me->position.z);
}

}  // namespace packraid::netsim
