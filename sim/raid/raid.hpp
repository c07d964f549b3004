#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/raid/encounter.hpp"
#include "sim/raid/hideout.hpp"

namespace packraid::raid {

enum class Phase : std::uint8_t { traveling, looting, encounter_pending, returning, complete };
enum class WaveState : std::uint8_t { outbound, on_site, homebound, done };

struct Wave {
  std::vector<Raccoon> raccoons;
  WaveState state = WaveState::outbound;
  Millis sent_at{};
  Millis arrives_at{};  ///< An outbound wave stands still during live play, which moves this.
  Millis home_at{};     ///< Set when the encounter resolves.
};

/// What brought an encounter to its end.
enum class ResolvedBy : std::uint8_t { window_closed, confirmed, won_live, lost_live };

struct Resolution {
  Millis at{};
  ResolvedBy ending = ResolvedBy::window_closed;
  Check check;
  bool aborted = false;

  bool played_live() const { return ending == ResolvedBy::won_live || ending == ResolvedBy::lost_live; }
};

/// An encounter while it is played in a co-op session.
struct LiveAttempt {
  Millis began_at{};
  Millis window_left{};
  Millis lease_ends_at{};
};

struct Encounter {
  Threat threat;
  Millis opened_at{};
  Millis closes_at{};
  std::optional<Resolution> resolution;
  int attempts = 0;
  std::optional<LiveAttempt> live;
  int abandoned_attempts = 0;
  bool lease_lapsed = false;  ///< The latest attempt ended because its server went silent.
};

struct Haul {
  Loot loot;
  Loot overflow;
  std::vector<Raccoon> rescued;
  bool ended_by_repair = false;
};

/// What was rolled at dispatch. No client may learn it before it happens.
struct Rolls {
  std::optional<Threat> threat;
  Loot loot;
};

/// One raid. It holds copies of all that it needs, so that no later change to content or stats touches it.
struct Raid {
  RaidId id;
  Destination destination;
  Terms terms;
  std::vector<Raccoon> crew;
  bool daytime = false;
  double encounter_chance = 0;
  Millis dispatched_at{};
  Millis travel{};
  Millis looting{};
  Rolls rolls;

  Phase phase = Phase::traveling;
  std::optional<Encounter> encounter;
  std::vector<Wave> waves;
  std::optional<Haul> haul;

  // These use only what has happened so far, so they are safe to show.
  bool aborted() const { return encounter && encounter->resolution && encounter->resolution->aborted; }
  Millis arrives_at() const { return dispatched_at + travel; }
  Millis leaves_at() const;
  Millis completes_at() const { return leaves_at() + travel; }
  bool waves_used_up() const { return std::ssize(waves) >= terms.max_waves; }
  bool attempts_used_up() const {
    return encounter && encounter->abandoned_attempts >= terms.max_live_attempts;
  }
  /// A member of the crew or of a wave, or null.
  const Raccoon* member(RaccoonId raccoon) const;
  /// Who faces the pending encounter, in order of joining. Going live fixes it.
  std::vector<Raccoon> on_site() const;
  /// Those of the crew and the waves who are neither home nor lost.
  std::vector<const Raccoon*> members_out() const;
};

/// Something that happened to a raid.
struct Transition {
  enum class Kind : std::uint8_t {
    dispatched,
    phase_changed,
    encounter_pending,
    backup_sent,
    backup_arrived,
    encounter_resolved,
    backup_returned,
    completed,
    went_live,
    window_resumed,
  };

  Kind kind = Kind::dispatched;
  Millis at{};
  int wave = 0;  ///< For the steps of backup.
};

Millis travel_time(double distance_m, std::span<const Raccoon> group, double speed_scale);
double work_rate(const Target& target, std::span<const Raccoon> crew);
Millis looting_time(const Target& target, std::span<const Raccoon> crew);

struct Order {
  RaidId id;
  std::vector<RaccoonId> crew;
  Millis now{};
  bool daytime = false;
};

/// Starts a raid, and makes all of its rolls.
Result<Raid> dispatch(Hideout& hideout, const GameRules& game, const Target& target, const Order& order,
                      Random& random);

/// The next thing that will happen by itself; empty once the raid is complete. It gives the rolls away.
std::optional<Transition> next_step(const Raid& raid);
/// Makes `next_step` happen, at its own time.
Transition advance(Raid& raid, Hideout& hideout, std::int64_t store_capacity);

// The caller has advanced the raid through every step that is due at or before `now`.

Result<Transition> send_backup(Raid& raid, Hideout& hideout, std::span<const RaccoonId> ids, Millis now);
/// Resolves a pending encounter. Empty if it was resolved before.
Result<std::optional<Transition>> confirm(Raid& raid, Hideout& hideout, Millis now);

enum class LiveOutcome : std::uint8_t { won, lost, abandoned, interrupted };

/// Starts a new attempt at a pending encounter, and suspends its window and its waves for as long as the
/// lease is renewed.
Result<Transition> begin_live(Raid& raid, Millis now, Millis lease);
Status renew_live(Raid& raid, int attempt, Millis now, Millis lease);
/// Ends the current attempt. Empty if this attempt has resolved the encounter before. A win also counts after
/// its lease has lapsed, until the encounter is resolved or taken live again.
Result<std::optional<Transition>> report_live(Raid& raid, Hideout& hideout, int attempt, LiveOutcome outcome,
                                              Millis now);

/// A raid as it was at an earlier time, when it was in `phase` and its encounter had been resolved.
Raid as_it_was(Raid raid, Phase phase, Millis time);

// For the repair of a ledger, where no player should pay for the fault.

/// Passes a pending encounter, whatever the sums.
Transition pass_encounter(Raid& raid, Hideout& hideout, Millis now);
/// Completes a raid that has no pending encounter, from wherever it is. All its loot becomes claimable.
Transition complete_early(Raid& raid, Hideout& hideout, Millis now);

}  // namespace packraid::raid
