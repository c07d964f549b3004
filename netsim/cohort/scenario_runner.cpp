#include "netsim/cohort/scenario_runner.hpp"

#include <algorithm>

#include "netsim/cohort/claim_watcher.hpp"
#include "netsim/cohort/game_orders.hpp"
#include "netsim/cohort/hosting.hpp"
#include "netsim/cohort/raiding.hpp"
#include "netsim/cohort/step_waiter.hpp"
#include "netsim/scenario/level_storeys.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

/// A game's rules may open the way, or make the place, on a tick that only another peer has seen so far.
constexpr Ticks time_to_find_a_way{60};
/// The error itself is left to the check `no_script_fails`.
constexpr const char* ended_by_script = "a script's error ended the session";

class ScenarioRunner {
 public:
  ScenarioRunner(const RunConfig& config, TestHost& test_host, RunResult& result)
      : config_(config),
        scenario_(config.scenario),
        cohort_(test_host, config.peers),
        result_(result),
        waiter_(scenario_, cohort_, result) {}

  Status run() {
    Status played = play_script();
    if (!played && !has_failed_step()) {
      if (cohort_.script_failed()) return fail("PEER_FAILED", "{}", ended_by_script);
      return played;
    }
    for (const int peer : cohort_.named({})) cohort_.test_host().link().switch_profile(peer, config_.profile);
    if (!result_.sessions.empty()) TRY(leave_session());
    if (played && scenario_.uses(Verb::raid)) {
      for (Check& check : TRY(end_raids(cohort_, result_.sessions)))
        result_.checks.push_back(std::move(check));
    }
    for (const int peer : cohort_.named({})) cohort_[peer].raider.reset();
    if (!result_.sessions.empty()) result_.left_behind = TRY(left_on_host(cohort_, result_.sessions));
    return {};
  }

  /// Whatever happened, what the peers saw is evidence.
  void collect() {
    if (!result_.sessions.empty()) collect_logs(cohort_, evidence());
  }

 private:
  SessionEvidence& evidence() { return result_.sessions.back(); }
  PlayerBot& bot(int peer) { return *cohort_[peer].player; }
  bool has_failed_step() const { return !result_.checks.empty(); }

  Status play_script() {
    if (scenario_.has_session()) TRY(check_build(cohort_));
    if (scenario_.uses(Verb::raid)) waiter_.set_raid_slowness(TRY(begin_raids(cohort_)));
    for (case_ = 0; case_ < scenario_.cases.size(); ++case_) {
      waiter_.begin_case(scenario_.cases[case_].name);
      if (scenario_.opens_with_session()) TRY(host_session());
      for (const ScenarioStep& step : scenario_.steps) TRY(play(step));
      if (scenario_.has_session()) evidence().marks.try_emplace("end", Mark{cohort_.latest_tick()});
    }
    return {};
  }

  Status host_session() {
    TRY(begin_evidence());
    return begin_session(cohort_, evidence(), scenario_.mission,
                         scenario_.has_setup ? scenario_.cases[case_].setup : "", config_.seed);
  }

  Status play_encounter(const ScenarioStep& step) {
    const std::vector<int> peers = cohort_.named(step.peers);
    if (peers.size() != 1)
      return waiter_.failure(step, "one peer takes its encounter live",
                             fmt::format("{} were named", peers.size()), std::nullopt);
    TRY(waiter_.await_each(step, "has an encounter", [&](int peer) {
      return cohort_[peer].raider->has_reached(RaidStage::encounter);
    }));
    TRY(begin_evidence());
    return begin_encounter(cohort_, evidence(), peers.front(), config_.library, config_.seed);
  }

  Status begin_evidence() {
    if (!result_.sessions.empty()) {
      evidence().marks.try_emplace("end", Mark{cohort_.latest_tick()});
      TRY(leave_session());
    }
    result_.sessions.push_back({.label = scenario_.cases[case_].name, .game = config_.games[case_]});
    return {};
  }

  Status leave_session() {
    TRY(cohort_.test_host().start_host());
    TRY(end_session(cohort_, evidence()));
    collect_logs(cohort_, evidence());
    return {};
  }

  Status play(const ScenarioStep& step) {
    if (step.omission.extent == Omission::whole) return {};
    Mark mark;
    const Status done = step.verb == Verb::wait ? wait(step, mark) : apply(step);
    if (!done && has_reason(done.error(), "PEER_FAILED")) {
      if (cohort_.script_failed()) return waiter_.cut_short(step, ended_by_script);
      return waiter_.failure(step, "every peer plays on", done.error().message, cohort_.failed_peer());
    }
    TRY(done);
    if (mark.awaited == nullptr) mark.seen = cohort_.latest_tick();
    if (!step.mark.empty() && !result_.sessions.empty()) evidence().marks[step.mark] = mark;
    return {};
  }

  Status apply(const ScenarioStep& step) {
    switch (step.verb) {
      case Verb::walk:
      case Verb::jump:
      case Verb::climb:
      case Verb::open_door:
      case Verb::shut_door:
        return walk(step, step.goal);
      case Verb::tour:
        return tour(step);
      case Verb::roam:
        return order(step, [](PlayerBot& bot) { bot.roam(); });
      case Verb::stand:
        TRY(order(step, [](PlayerBot& bot) { bot.stand(); }));
        [[fallthrough]];
      case Verb::crouch:
      case Verb::sprint:
        TRY(order(step, [&](PlayerBot& bot) { bot.hold_gait(step.button); }));
        return waiter_.await_each(step, "changes its stance",
                                  [&](int peer) { return !bot(peer).is_changing_gait(); });
      case Verb::shoot:
        TRY(order(step, [&](PlayerBot& bot) { bot.shoot(step.fire); }));
        return waiter_.await_each(step, "fires a shot", [&](int peer) { return !bot(peer).owes_a_shot(); });
      case Verb::hold_fire:
        return order(step, [](PlayerBot& bot) { bot.shoot(std::nullopt); });
      case Verb::press:
      case Verb::dash:
      case Verb::keep_pressing:
        return press(step);
      case Verb::keep_fetching:
      case Verb::keep_reviving:
        for (const int peer : cohort_.named(step.peers))
          bot(peer).keep_running({step.goal, condition_of(step, peer, *evidence().game)}, step.stops);
        break;
      case Verb::pause:
        return pause(step);
      case Verb::link:
        return switch_link(step);
      case Verb::disconnect:
        return order(step, [](PlayerBot& bot) { bot.disconnect(); });
      case Verb::rejoin:
        return rejoin(step);
      case Verb::leave:
        return leave(step);
      case Verb::reset:
      case Verb::end:
        return command(step);
      case Verb::kill_host:
        return kill_host(step);
      case Verb::rehost:
        return host_session();
      case Verb::raid:
      case Verb::await_raid:
        return raid(step);
      case Verb::play_encounter:
        return play_encounter(step);
      case Verb::wait:
        break;
    }
    return {};
  }

  Status order(const ScenarioStep& step, const std::function<void(PlayerBot&)>& give) {
    for (const int peer : cohort_.named(step.peers)) give(bot(peer));
    return {};
  }

  const std::shared_ptr<const world::Level>& level() {
    const auto latest = [&](int peer) { return bot(peer).log().trace.back().tick; };
    const int peer = std::ranges::max(cohort_.named({}), {}, latest);
    return evidence().game->plan.stages.at(bot(peer).log().trace.back().stage).level;
  }

  Status tour(const ScenarioStep& step) {
    for (const Vec3 place : places_on_each_storey(level())) {
      TRY(walk(step, {.position = place}));
      Mark unused;
      if (!step.claim.bounds.empty()) TRY(wait(step, unused));
    }
    return {};
  }

  Status walk(const ScenarioStep& step, const Goal& written) {
    const Result<Goal> goal = find_in_level(written, *level());
    if (!goal) return waiter_.failure(step, "the level has it", goal.error().message, std::nullopt);
    TRY(order(step, [&](PlayerBot& bot) { bot.walk(*goal); }));
    if (step.background) return {};
    const Ticks give_up_at =
        evidence().game->rules.game_rules ? cohort_.latest_tick() + time_to_find_a_way : Ticks{};
    TRY(waiter_.await_each(step, "arrives", [&](int peer) {
      return !bot(peer).is_walking() ||
             (bot(peer).is_lost() && bot(peer).log().trace.back().tick >= give_up_at);
    }));
    for (const int peer : cohort_.named(step.peers)) {
      if (!bot(peer).is_lost()) continue;
      const char* why = bot(peer).sees_no_goal() ? "there was no such thing: " : "none did: ";
      return waiter_.failure(step, "a path leads there", why + state_of(bot(peer)), peer);
    }
    return goal->interacts ? await_presses(step) : Status();
  }

  Status press(const ScenarioStep& step) {
    const Result<Press> buttons = press_of(step, *evidence().game, *level());
    if (!buttons) return waiter_.failure(step, "the game has it", buttons.error().message, std::nullopt);
    if (step.verb != Verb::keep_pressing) {
      TRY(order(step, [&](PlayerBot& bot) { bot.press(*buttons); }));
      return await_presses(step);
    }
    for (const int peer : cohort_.named(step.peers))
      bot(peer).keep_pressing({*buttons, step.pause, condition_of(step, peer, *evidence().game)}, step.stops);
    return {};
  }

  Status await_presses(const ScenarioStep& step) {
    return waiter_.await_each(step, "presses the button", [&](int peer) { return !bot(peer).is_pressing(); });
  }

  /// Until any peer's frames show the claim to hold.
  Status wait(const ScenarioStep& step, Mark& mark) {
    Ticks from = cohort_.latest_tick() + Ticks(1);
    if (step.from)
      from =
          (step.from->mark == "start" ? Ticks{} : evidence().marks[step.from->mark].seen) + step.from->offset;
    std::vector<ClaimWatcher> watchers;
    for (const int peer : cohort_.named({})) {
      const Trace& trace = bot(peer).log().trace;
      const std::size_t first = std::ranges::lower_bound(trace, from, {}, &Snapshot::tick) - trace.begin();
      watchers.push_back(
          {&trace, ClaimEvaluator(step.claim, *evidence().game, from), first, from, step.claim.has_levels()});
    }
    auto first_to_see = watchers.end();
    if (TRY(cohort_.until(step.timeout, [&] {
          return (first_to_see = std::ranges::find_if(watchers, &ClaimWatcher::sees_it)) != watchers.end();
        }))) {
      mark = {(*first_to_see->trace)[first_to_see->next].tick, &step.claim, from};
      return {};
    }
    const Finding finding = std::ranges::max_element(watchers, {}, &ClaimWatcher::next)->evaluator.finding();
    return waiter_.failure(step,
                           fmt::format("{}, within {:g} s", describe(step.claim), to_seconds(step.timeout)),
                           finding.happened, finding.peer);
  }

  /// By the session's ticks while anyone sees them, so that a slow host gets its full time.
  Status pause(const ScenarioStep& step) {
    const Ticks last_tick = cohort_.latest_tick() + step.duration;
    const Micros end = cohort_.test_host().now() + std::chrono::duration_cast<Micros>(step.duration);
    const auto is_playing = [&](int peer) { return cohort_[peer].player && bot(peer).is_playing(); };
    const std::vector<int> everyone = cohort_.named({});
    const bool in_time = TRY(cohort_.until(step.timeout, [&] {
      const bool by_ticks =
          black_holed_.bits != (1U << cohort_.size()) - 1 && std::ranges::any_of(everyone, is_playing);
      return by_ticks ? cohort_.latest_tick() >= last_tick : cohort_.test_host().now() >= end;
    }));
    if (in_time) return {};
    return waiter_.failure(step, fmt::format("the session reaches tick {}", last_tick.count()),
                           "no peer saw it", std::nullopt);
  }

  Status switch_link(const ScenarioStep& step) {
    const Profile& profile = step.profile ? *step.profile : config_.profile;
    for (const int peer : cohort_.named(step.peers)) {
      cohort_.test_host().link().switch_profile(peer, profile);
      cohort_[peer].was_reset |= profile.reset_after == Micros{};
      black_holed_.bits =
          profile.black_hole_after ? black_holed_.bits | 1U << peer : black_holed_.bits & ~(1U << peer);
    }
    return {};
  }

  Status rejoin(const ScenarioStep& step) {
    for (const int peer : cohort_.named(step.peers)) {
      cohort_[peer].may_end = false;
      bot(peer).join();
    }
    return waiter_.await_each(step, "is back in its seat", [&](int peer) { return bot(peer).is_playing(); });
  }

  Status leave(const ScenarioStep& step) {
    TRY(waiter_.await_each(step, "is connected", [&](int peer) { return bot(peer).is_playing(); }));
    for (const int peer : cohort_.named(step.peers)) {
      cohort_[peer].may_end = true;
      bot(peer).peer()->leave();
    }
    return await_endings(step, step.peers, "LEFT");
  }

  bool has_ended_with(int peer, std::string_view reason) {
    const client::Peer* stream = bot(peer).peer();
    return stream != nullptr && stream->ending() && stream->ending()->reason == reason;
  }

  /// Every stream is about to end. Returns who is playing, and so must be told.
  PeerSet release_streams() {
    PeerSet playing{0};
    for (const int peer : cohort_.named({})) {
      playing.bits |= bot(peer).is_playing() ? 1U << peer : 0;
      cohort_[peer].may_end = true;
    }
    return playing;
  }

  Status await_endings(const ScenarioStep& step, PeerSet peers, const std::string& reason) {
    return waiter_.await_each(step, peers, "is told " + reason,
                              [&](int peer) { return has_ended_with(peer, reason); });
  }

  std::uint32_t latest_epoch() {
    std::uint32_t latest = 0;
    for (const int peer : cohort_.named({})) latest = std::max(latest, bot(peer).log().trace.back().epoch);
    return latest;
  }

  Status command(const ScenarioStep& step) {
    const bool ends_it = step.verb == Verb::end && step.refused.empty();
    for (const int peer : cohort_.named(step.peers)) {
      const std::uint32_t epoch = latest_epoch();
      TRY(waiter_.await_each(step, "is connected", [&](int one) {
        return bot(one).is_playing() && bot(one).peer()->view().epoch == epoch;
      }));
      const PeerSet playing = ends_it ? release_streams() : PeerSet{};
      const std::uint32_t number =
          step.verb == Verb::reset ? bot(peer).peer()->reset() : bot(peer).peer()->end();
      TRY(waiter_.await_each(step, "gets an answer",
                             [&](int one) { return one != peer || bot(peer).answer_to(number); }));
      const std::string reason = bot(peer).answer_to(number)->reason();
      if (reason != step.refused) {
        const auto words = [](const std::string& why) {
          return why.empty() ? "it is done" : "it is refused with " + why;
        };
        return waiter_.failure(step, words(step.refused), words(reason), peer);
      }
      if (ends_it) return await_endings(step, playing, "SESSION_ENDED");
    }
    return {};
  }

  Status kill_host(const ScenarioStep& step) {
    evidence().killed_after = cohort_.latest_tick();
    TRY(await_recording(cohort_, evidence(), cohort_.latest_tick()));
    const PeerSet playing = release_streams();
    cohort_.test_host().kill_host();
    return await_endings(step, playing, "HOST_LOST");
  }

  Status raid(const ScenarioStep& step) {
    if (step.verb == Verb::await_raid) {
      return waiter_.await_each(step, "gets that far",
                                [&](int peer) { return cohort_[peer].raider->has_reached(step.until); });
    }
    for (const int peer : cohort_.named(step.peers)) TRY(cohort_[peer].raider->start(step.raid));
    return {};
  }

  const RunConfig& config_;
  const Scenario& scenario_;
  Cohort cohort_;
  RunResult& result_;
  StepWaiter waiter_;
  std::size_t case_ = 0;
  PeerSet black_holed_{0};
};

}  // namespace

RunResult run_scenario(const RunConfig& config, TestHost& test_host) {
  RunResult result;
  ScenarioRunner runner(config, test_host, result);
  result.played = runner.run();
  runner.collect();
  return result;
}

}  // namespace packraid::netsim
