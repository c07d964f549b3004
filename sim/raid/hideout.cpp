#include "sim/raid/hideout.hpp"

#include <algorithm>
#include <iterator>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::raid {
namespace {

Error not_idle(const Raccoon& raccoon) {
  return fail("RACCOON_NOT_IDLE", "{} is {}{}", describe(raccoon), name_of(raccoon.standing),
              raccoon.raid ? " on " + to_string(*raccoon.raid) : "");
}

void make_idle(Raccoon& raccoon) {
  raccoon.standing = Standing::idle;
  raccoon.raid.reset();
}

}  // namespace

Result<Raccoon*> Hideout::find(RaccoonId id) {
  const auto found = std::ranges::lower_bound(raccoons, id, {}, &Raccoon::id);
  if (found != raccoons.end() && found->id == id) return &*found;
  return fail("RACCOON_NOT_FOUND", "the hideout has no {}", to_string(id));
}

Result<Raccoon*> Hideout::find_idle(RaccoonId id) {
  Raccoon* raccoon = TRY(find(id));
  if (raccoon->standing != Standing::idle) return not_idle(*raccoon);
  return raccoon;
}

Status Hideout::check_room_for(std::ptrdiff_t recruits, const HideoutRules& rules) const {
  if (std::ssize(raccoons) + recruits <= rules.max_raccoons) return {};
  return fail("ROSTER_FULL",
              "the hideout has {} raccoons, the captured included; {} more would pass the limit of {}",
              raccoons.size(), recruits, rules.max_raccoons);
}

Status Hideout::add(std::span<const Raccoon> recruits, const HideoutRules& rules) {
  if (recruits.empty()) return fail("NO_RECRUITS", "name at least one raccoon to add");
  TRY(check_room_for(std::ssize(recruits), rules));
  for (const Raccoon& recruit : recruits) TRY(check_raccoon(recruit));
  raccoons.insert(raccoons.end(), recruits.begin(), recruits.end());
  return {};
}

Result<Raccoon> Hideout::dismiss(RaccoonId id) {
  Raccoon& raccoon = *TRY(find(id));
  if (raccoon.standing == Standing::raiding) return not_idle(raccoon);
  raccoon.standing = Standing::dismissed;
  return raccoon;
}

std::vector<Raccoon> Hideout::remove_departed() {
  const auto departed = [](const Raccoon& raccoon) {
    return raccoon.standing == Standing::dead || raccoon.standing == Standing::dismissed;
  };
  std::vector<Raccoon> gone;
  std::ranges::copy_if(raccoons, std::back_inserter(gone), departed);
  std::erase_if(raccoons, departed);
  return gone;
}

Result<std::vector<Raccoon>> Hideout::send_out(std::span<const RaccoonId> ids, RaidId raid) {
  if (ids.empty()) return fail("EMPTY_CREW", "name at least one raccoon to send");
  std::vector<Raccoon*> chosen;
  for (const RaccoonId id : ids) {
    Raccoon* raccoon = TRY(find_idle(id));
    if (std::ranges::find(chosen, raccoon) != chosen.end()) {
      return fail("RACCOON_REPEATED", "{} is listed twice", describe(*raccoon));
    }
    chosen.push_back(raccoon);
  }
  std::vector<Raccoon> group;
  for (Raccoon* raccoon : chosen) {
    raccoon->standing = Standing::raiding;
    raccoon->raid = raid;
    group.push_back(*raccoon);
  }
  return group;
}

void Hideout::welcome_home(std::span<const Raccoon> group) {
  for (const Raccoon& member : group) {
    // A casualty may since have been rescued and sent out again, so its fate is read from the group's copy.
    if (member.standing == Standing::raiding) make_idle(**find(member.id));
  }
}

std::vector<Raccoon> Hideout::free_captured() {
  std::vector<Raccoon> freed;
  for (Raccoon& raccoon : raccoons) {
    if (raccoon.standing != Standing::captured) continue;
    make_idle(raccoon);
    freed.push_back(raccoon);
  }
  return freed;
}

}  // namespace packraid::raid
