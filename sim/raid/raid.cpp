#include "sim/raid/raid.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::raid {
namespace {

using Kind = Transition::Kind;

bool survives(const Raccoon& raccoon) { return raccoon.standing == Standing::raiding; }

Rolls roll(const GameRules& game, const Target& target, const Raid& raid, Random& random) {
  Rolls rolls;
  if (random.chance(raid.encounter_chance) && !target.threats.entries.empty()) {
    rolls.threat = target.threats.entries[random.weighted(target.threats.weights)];
  }
  rolls.loot = roll_loot(target, raid.crew, game.loot, random);
  return rolls;
}

std::optional<Transition> next_step_of_crew(const Raid& raid) {
  switch (raid.phase) {
    case Phase::traveling:
      return Transition{Kind::phase_changed, raid.arrives_at()};
    case Phase::looting:
      if (raid.rolls.threat && !raid.encounter)
        return Transition{Kind::encounter_pending, raid.arrives_at() + raid.looting / 2};
      return Transition{Kind::phase_changed, raid.leaves_at()};
    case Phase::encounter_pending:
      if (raid.encounter->live) return Transition{Kind::window_resumed, raid.encounter->live->lease_ends_at};
      return Transition{Kind::encounter_resolved, raid.encounter->closes_at};
    case Phase::returning:
      return Transition{Kind::completed, raid.completes_at()};
    case Phase::complete:
      break;
  }
  return std::nullopt;
}

void take_casualties(std::vector<Raccoon>& group, Hideout& hideout, const Check& check, Standing fate) {
  for (Raccoon& member : group) {
    if (std::ranges::find(check.casualties, member.id) == check.casualties.end()) continue;
    member.standing = fate;
    (*hideout.find(member.id))->standing = fate;
  }
}

void turn_for_home(Wave& wave, const Raid& raid, Millis now) {
  const Millis whole_way = travel_time(raid.destination.distance_m, wave.raccoons, raid.terms.speed_scale);
  const Millis walked = whole_way - std::clamp(wave.arrives_at - now, Millis::zero(), whole_way);
  const bool anyone_left = std::ranges::any_of(wave.raccoons, survives);
  wave.state = anyone_left ? WaveState::homebound : WaveState::done;
  wave.home_at = anyone_left ? std::min(now + walked, raid.completes_at()) : now;
}

/// Sets when a suspended window starts to run again. The waves on the road wait with it.
void suspend_until(Raid& raid, Millis until) {
  Encounter& encounter = *raid.encounter;
  const Millis delay = until + encounter.live->window_left - encounter.closes_at;
  for (Wave& wave : raid.waves) {
    if (wave.state == WaveState::outbound) wave.arrives_at = std::max(wave.arrives_at + delay, until);
  }
  encounter.closes_at += delay;
  encounter.live->lease_ends_at = until;
}

void resume_window(Raid& raid, Millis now) {
  suspend_until(raid, now);
  raid.encounter->live.reset();
}

/// `won` overrules the sums, as in `make_check`.
void resolve(Raid& raid, Hideout& hideout, Millis now, ResolvedBy ending, std::optional<bool> won = {}) {
  const Threat& threat = raid.encounter->threat;
  Check check = make_check(threat, raid.on_site(), raid.terms.casualties, won);
  if (raid.encounter->live) resume_window(raid, now);
  take_casualties(raid.crew, hideout, check, threat.fate);
  for (Wave& wave : raid.waves) take_casualties(wave.raccoons, hideout, check, threat.fate);

  const bool aborted = std::ranges::none_of(raid.crew, survives);
  raid.encounter->resolution = Resolution{now, ending, std::move(check), aborted};
  raid.phase = aborted ? Phase::returning : Phase::looting;
  for (Wave& wave : raid.waves) turn_for_home(wave, raid, now);
}

void bring_home(Wave& wave, Hideout& hideout) {
  if (wave.state != WaveState::done) hideout.welcome_home(wave.raccoons);
  wave.state = WaveState::done;
}

void complete(Raid& raid, Hideout& hideout, std::int64_t store_capacity) {
  hideout.welcome_home(raid.crew);
  for (Wave& wave : raid.waves) bring_home(wave, hideout);
  raid.phase = Phase::complete;
  Haul& haul = raid.haul.emplace();
  if (raid.aborted()) return;
  haul.loot = raid.rolls.loot;
  haul.overflow = hideout.store.deposit(haul.loot, store_capacity);
  if (raid.destination.rescue) haul.rescued = hideout.free_captured();
}

Status check_window_open(const Raid& raid) {
  if (raid.encounter && raid.encounter->live) {
    return fail("ENCOUNTER_LIVE", "the encounter of {} is being played live", to_string(raid.id));
  }
  if (raid.phase == Phase::encounter_pending) return {};
  // Worded the same whether or not an encounter is still to come.
  return fail("NO_PENDING_ENCOUNTER", "{} has no pending encounter{}", to_string(raid.id),
              raid.encounter ? ": it has been resolved" : "");
}

Status check_current(const Raid& raid, int attempt) {
  if (raid.encounter && raid.encounter->live && raid.encounter->attempts == attempt) return {};
  return fail("STALE_ATTEMPT", "attempt {} at the encounter of {} is not being played", attempt,
              to_string(raid.id));
}

/// Whether nothing that a win would contradict has happened since the attempt's lease lapsed.
bool can_still_be_won(const Raid& raid, int attempt) {
  return raid.phase == Phase::encounter_pending && raid.encounter->lease_lapsed &&
         raid.encounter->attempts == attempt;
}

}  // namespace

Millis Raid::leaves_at() const {
  if (!encounter) return arrives_at() + looting;
  const Millis resolved_at = encounter->resolution ? encounter->resolution->at : encounter->closes_at;
  return aborted() ? resolved_at : resolved_at + (looting - looting / 2);
}

const Raccoon* Raid::member(RaccoonId raccoon) const {
  const auto among = [&](const std::vector<Raccoon>& group) {
    const auto found = std::ranges::find(group, raccoon, &Raccoon::id);
    return found == group.end() ? nullptr : &*found;
  };
  for (const Wave& wave : waves) {
    if (const Raccoon* found = among(wave.raccoons)) return found;
  }
  return among(crew);
}

std::vector<Raccoon> Raid::on_site() const {
  std::vector<Raccoon> present = crew;
  for (const Wave& wave : waves) {
    if (wave.state != WaveState::on_site || (encounter->live && wave.arrives_at > encounter->live->began_at))
      continue;
    present.insert(present.end(), wave.raccoons.begin(), wave.raccoons.end());
  }
  return present;
}

std::vector<const Raccoon*> Raid::members_out() const {
  std::vector<const Raccoon*> out;
  const auto add_survivors = [&](const std::vector<Raccoon>& group) {
    for (const Raccoon& raccoon : group) {
      if (survives(raccoon)) out.push_back(&raccoon);
    }
  };
  if (phase != Phase::complete) add_survivors(crew);
  for (const Wave& wave : waves) {
    if (wave.state != WaveState::done) add_survivors(wave.raccoons);
  }
  return out;
}

Millis travel_time(double distance_m, std::span<const Raccoon> group, double speed_scale) {
  const double mean_speed = sum_of(Stat::speed, group) / static_cast<double>(group.size());
  return from_seconds<Millis>(distance_m / (mean_speed * speed_scale));
}

double work_rate(const Target& target, std::span<const Raccoon> crew) {
  double rate = 0;
  for (const Stat stat : all_stats) rate += target.weights[stat] * sum_of(stat, crew);
  return rate;
}

Millis looting_time(const Target& target, std::span<const Raccoon> crew) {
  return from_seconds<Millis>(target.total_work / work_rate(target, crew));
}

Result<Raid> dispatch(Hideout& hideout, const GameRules& game, const Target& target, const Order& order,
                      Random& random) {
  if (std::ssize(order.crew) > game.hideout.max_in_crew) {
    return fail("CREW_TOO_LARGE", "a crew has at most {} raccoons, not {}", game.hideout.max_in_crew,
                order.crew.size());
  }
  std::vector<Raccoon> crew = TRY(hideout.send_out(order.crew, order.id));
  Raid raid{.id = order.id,
            .destination = target.destination,
            .terms = game.terms,
            .crew = std::move(crew),
            .daytime = order.daytime,
            .dispatched_at = order.now};
  raid.travel = travel_time(target.destination.distance_m, raid.crew, game.terms.speed_scale);
  raid.looting = looting_time(target, raid.crew);
  raid.encounter_chance = encounter_chance(target.base_chance, raid.crew, order.daytime, game.chance);
  raid.rolls = roll(game, target, raid, random);
  return raid;
}

std::optional<Transition> next_step(const Raid& raid) {
  std::optional<Transition> next = next_step_of_crew(raid);
  if (!next) return next;
  // From the last wave to the first, so that the first wins a tie. Any wave wins a tie with the crew: one
  // that arrives as the window closes counts.
  for (int index = static_cast<int>(raid.waves.size()) - 1; index >= 0; --index) {
    const Wave& wave = raid.waves[index];
    if (wave.state == WaveState::outbound && wave.arrives_at <= next->at) {
      next = Transition{Kind::backup_arrived, wave.arrives_at, index};
    } else if (wave.state == WaveState::homebound && wave.home_at <= next->at &&
               wave.home_at < raid.completes_at()) {
      next = Transition{Kind::backup_returned, wave.home_at, index};
    }
  }
  return next;
}

Transition advance(Raid& raid, Hideout& hideout, std::int64_t store_capacity) {
  const Transition step = next_step(raid).value();
  switch (step.kind) {
    case Kind::phase_changed:
      raid.phase = raid.phase == Phase::traveling ? Phase::looting : Phase::returning;
      break;
    case Kind::encounter_pending:
      raid.phase = Phase::encounter_pending;
      raid.encounter = Encounter{*raid.rolls.threat, step.at, step.at + raid.terms.backup_window};
      break;
    case Kind::backup_arrived:
      raid.waves[step.wave].state = WaveState::on_site;
      break;
    case Kind::encounter_resolved:
      resolve(raid, hideout, step.at, ResolvedBy::window_closed);
      break;
    case Kind::backup_returned:
      bring_home(raid.waves[step.wave], hideout);
      break;
    case Kind::completed:
      complete(raid, hideout, store_capacity);
      break;
    case Kind::window_resumed:
      resume_window(raid, step.at);
      raid.encounter->lease_lapsed = true;
      break;
    case Kind::dispatched:  // These are the player's doing, and never come by themselves.
    case Kind::backup_sent:
    case Kind::went_live:
      break;
  }
  return step;
}

Result<Transition> send_backup(Raid& raid, Hideout& hideout, std::span<const RaccoonId> ids, Millis now) {
  TRY(check_window_open(raid));
  if (raid.waves_used_up()) {
    return fail("TOO_MANY_WAVES", "{} has had {} waves of backup, which is the limit", to_string(raid.id),
                raid.waves.size());
  }
  Wave wave{TRY(hideout.send_out(ids, raid.id))};
  wave.sent_at = now;
  wave.arrives_at = now + travel_time(raid.destination.distance_m, wave.raccoons, raid.terms.speed_scale);
  raid.waves.push_back(std::move(wave));
  return Transition{Kind::backup_sent, now, static_cast<int>(raid.waves.size()) - 1};
}

Result<std::optional<Transition>> confirm(Raid& raid, Hideout& hideout, Millis now) {
  if (raid.encounter && raid.encounter->resolution) return std::optional<Transition>();
  TRY(check_window_open(raid));
  resolve(raid, hideout, now, ResolvedBy::confirmed);
  return std::optional(Transition{Kind::encounter_resolved, now});
}

Result<Transition> begin_live(Raid& raid, Millis now, Millis lease) {
  TRY(check_window_open(raid));
  Encounter& encounter = *raid.encounter;
  if (raid.attempts_used_up()) {
    return fail("TOO_MANY_ATTEMPTS",
                "the encounter of {} has been taken live and abandoned {} times, which is the limit",
                to_string(raid.id), encounter.abandoned_attempts);
  }
  ++encounter.attempts;
  encounter.lease_lapsed = false;
  encounter.live = LiveAttempt{now, encounter.closes_at - now};
  suspend_until(raid, now + lease);
  return Transition{Kind::went_live, now};
}

Status renew_live(Raid& raid, int attempt, Millis now, Millis lease) {
  TRY(check_current(raid, attempt));
  suspend_until(raid, now + lease);
  return {};
}

Result<std::optional<Transition>> report_live(Raid& raid, Hideout& hideout, int attempt, LiveOutcome outcome,
                                              Millis now) {
  const bool decided_live =
      raid.encounter && raid.encounter->resolution && raid.encounter->resolution->played_live();
  if (decided_live && raid.encounter->attempts == attempt) return std::optional<Transition>();
  const bool won = outcome == LiveOutcome::won;
  if (!won || !can_still_be_won(raid, attempt)) TRY(check_current(raid, attempt));
  if (outcome == LiveOutcome::abandoned || outcome == LiveOutcome::interrupted) {
    if (outcome == LiveOutcome::abandoned) ++raid.encounter->abandoned_attempts;
    resume_window(raid, now);
    return std::optional(Transition{Kind::window_resumed, now});
  }
  resolve(raid, hideout, now, won ? ResolvedBy::won_live : ResolvedBy::lost_live, won);
  return std::optional(Transition{Kind::encounter_resolved, now});
}

Raid as_it_was(Raid raid, Phase phase, Millis time) {
  if (phase == Phase::complete) return raid;
  raid.phase = phase;
  raid.haul.reset();
  for (Wave& wave : raid.waves) wave.state = wave.home_at > time ? WaveState::homebound : WaveState::done;
  return raid;
}

Transition pass_encounter(Raid& raid, Hideout& hideout, Millis now) {
  resolve(raid, hideout, now, ResolvedBy::window_closed, /*won=*/true);
  return {Kind::encounter_resolved, now};
}

Transition complete_early(Raid& raid, Hideout& hideout, Millis now) {
  complete(raid, hideout, /*store_capacity=*/0);
  raid.haul->ended_by_repair = true;
  return {Kind::completed, now};
}

}  // namespace packraid::raid
