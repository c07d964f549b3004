#include "sim/raid/invariants.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::raid {
namespace {

/// A few of these can be added without overflow.
constexpr Millis max_time{std::int64_t{1} << 60U};

Error broken(std::string what) { return fail("BROKEN_INVARIANT", "{}", std::move(what)); }

Status require(bool holds, const char* otherwise) { return holds ? Status() : broken(otherwise); }

bool are_times(std::initializer_list<Millis> times) {
  return std::ranges::all_of(times, [](Millis time) { return time >= Millis::zero() && time <= max_time; });
}

Status check_amounts(const Loot& loot) {
  return require(std::ranges::all_of(loot, [](const auto& stack) { return stack.second > 0; }),
                 "an amount of loot is not positive");
}

Status check_purchases(const Purchases& purchases) {
  TRY(require(purchases.extra_capacity >= 0, "the store's extra capacity is negative"));
  return require(std::ranges::all_of(purchases.times, [](const auto& bought) { return bought.second > 0; }),
                 "a count of purchases is not positive");
}

Status check_numbers(const Raid& raid) {
  TRY(require(raid.id.value > 0, "it has no id"));
  TRY(require(raid.terms.speed_scale > 0 && raid.destination.distance_m >= 0 &&
                  raid.destination.distance_m / raid.terms.speed_scale < to_seconds(max_time),
              "its distance or speed is out of range"));
  bool in_range = are_times({raid.dispatched_at, raid.travel, raid.looting, raid.terms.backup_window});
  for (const Wave& wave : raid.waves) in_range &= are_times({wave.sent_at, wave.arrives_at, wave.home_at});
  if (const std::optional<Encounter>& encounter = raid.encounter) {
    in_range &= are_times({encounter->opened_at, encounter->closes_at});
    if (encounter->live)
      in_range &= are_times({encounter->live->window_left, encounter->live->lease_ends_at});
    if (encounter->resolution) in_range &= are_times({encounter->resolution->at});
  }
  TRY(require(in_range, "one of its times is out of range"));
  return check_amounts(raid.rolls.loot);
}

Status check_phase(const Raid& raid) {
  const bool pending = raid.encounter && !raid.encounter->resolution;
  TRY(require(pending == (raid.phase == Phase::encounter_pending), "its phase and its encounter disagree"));
  TRY(require(raid.haul.has_value() == (raid.phase == Phase::complete), "its phase and its haul disagree"));
  if (!raid.encounter) return require(raid.waves.empty(), "it has backup but no encounter");
  TRY(require(raid.phase != Phase::traveling, "it has an encounter before it has arrived"));
  TRY(require(pending || !raid.encounter->live, "a resolved encounter is being played"));
  for (const Wave& wave : raid.waves) {
    const bool called = wave.state == WaveState::outbound || wave.state == WaveState::on_site;
    TRY(require(called == pending, "a wave and its encounter disagree"));
    TRY(require(!raid.haul || wave.state == WaveState::done, "it is complete with a wave still out"));
  }
  return {};
}

Status check_members(const Raid& raid) {
  std::vector<RaccoonId> members;
  std::vector<RaccoonId> lost;
  const auto add = [&](const std::vector<Raccoon>& group) -> Status {
    for (const Raccoon& raccoon : group) {
      TRY(check_raccoon(raccoon));
      members.push_back(raccoon.id);
      if (raccoon.standing != Standing::raiding) lost.push_back(raccoon.id);
    }
    return require(!group.empty(), "a crew or a wave is empty");
  };
  TRY(add(raid.crew));
  for (const Wave& wave : raid.waves) TRY(add(wave.raccoons));
  std::ranges::sort(members);
  if (const auto twice = std::ranges::adjacent_find(members); twice != members.end())
    return broken(to_string(*twice) + " is in it twice");
  const bool resolved = raid.encounter && raid.encounter->resolution;
  return require(resolved ? std::ranges::is_permutation(lost, raid.encounter->resolution->check.casualties)
                          : lost.empty(),
                 "its casualties are not the members that it lost");
}

Status check_who_is_out(const Raid& raid, const Hideout& hideout) {
  const auto is_out = [&](const Raccoon& raccoon) {
    return raccoon.standing == Standing::raiding && raccoon.raid == raid.id;
  };
  const std::vector<const Raccoon*> out = raid.members_out();
  for (const Raccoon* member : out) {
    const auto found = std::ranges::lower_bound(hideout.raccoons, member->id, {}, &Raccoon::id);
    if (found == hideout.raccoons.end() || found->id != member->id)
      return broken(fmt::format("it names {}, which the hideout does not have", to_string(member->id)));
    if (!is_out(*found))
      return broken(
          fmt::format("it names {}, which the roster does not have out on it", to_string(member->id)));
  }
  return require(std::ranges::count_if(hideout.raccoons, is_out) == std::ssize(out),
                 "the roster has a raccoon out on it that it does not name");
}

Status naming(const Raid& raid, const Status& status) {
  if (status) return {};
  return broken(fmt::format("{} breaks an invariant: {}", to_string(raid.id), status.error().message));
}

}  // namespace

Status check_invariants(const Hideout& hideout) {
  RaccoonId previous;
  for (const Raccoon& raccoon : hideout.raccoons) {
    if (raccoon.id <= std::exchange(previous, raccoon.id))
      return broken("the roster is out of order at " + to_string(raccoon.id));
    if (const Status fit = check_raccoon(raccoon); !fit) return broken(fit.error().message);
    if (raccoon.raid ? raccoon.standing == Standing::idle : raccoon.standing == Standing::raiding)
      return broken(fmt::format("the status of {} and its raid disagree", to_string(raccoon.id)));
  }
  TRY(check_purchases(hideout.purchases));
  TRY(check_amounts(hideout.store.stored));
  return check_amounts(hideout.store.claimable);
}

Status check_invariants(const Raid& raid) {
  for (const auto check : {check_numbers, check_phase, check_members}) TRY(naming(raid, check(raid)));
  return {};
}

Status check_invariants(const Raid& raid, const Hideout& hideout) {
  TRY(check_invariants(raid));
  return naming(raid, check_who_is_out(raid, hideout));
}

}  // namespace packraid::raid
