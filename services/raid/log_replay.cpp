#include "services/raid/log_replay.hpp"

#include "sim/raid/invariants.hpp"

namespace packraid::services {
namespace {

constexpr int replayed_at_once = 256;

void add_loot(raid::Loot& pile, const raid::Loot& loot, int sign) {
  for (const auto& [item, amount] : loot) {
    pile[item] += sign * amount;
    if (pile[item] == 0) pile.erase(item);
  }
}

class Replayer {
 public:
  void apply(const LoggedEvent& event) {
    for (const raid::Raccoon& raccoon : event.raccoons) raccoons_[raccoon.id] = raccoon;
    if (event.kind == EventKind::loot_taken) add_loot(store_.stored, event.loot, -1);
    if (event.kind == EventKind::loot_claimed) {
      add_loot(store_.claimable, event.loot, -1);
      add_loot(store_.stored, event.loot, +1);
    }
    if (event.kind == EventKind::loot_granted) deposit(event.loot, event.overflow);
    // One that is held counts in the grant that delivers it.
    if (event.rewarded && !event.rewarded->held) deposit(event.loot, event.overflow);
    if (event.purchase) raid::add_purchase(purchases_, *event.purchase);
    if (event.raid) follow_members(*event.raid, event.kind == EventKind::encounter_resolved);
    if (event.kind == EventKind::raid_completed) take_in(event.raid.value().haul.value());
  }

  /// With the departed still in it.
  raid::Hideout hideout() const {
    raid::Hideout hideout{.store = store_, .purchases = purchases_};
    for (const auto& [id, raccoon] : raccoons_) hideout.raccoons.push_back(raccoon);
    return hideout;
  }

 private:
  /// The roster's own name and stats are kept, since they may have changed since the raccoon set out.
  void set_standing(const raid::Raccoon& member, raid::Standing standing) {
    raid::Raccoon& raccoon = raccoons_.try_emplace(member.id, member).first->second;
    raccoon.standing = standing;
    raccoon.raid = standing == raid::Standing::idle ? std::nullopt : member.raid;
  }

  void follow_members(const raid::Raid& raid, bool just_resolved) {
    for (auto& [id, raccoon] : raccoons_) {
      if (raccoon.standing == raid::Standing::raiding && raccoon.raid == raid.id)
        set_standing(raccoon, raid::Standing::idle);
    }
    for (const raid::Raccoon* member : raid.members_out()) set_standing(*member, raid::Standing::raiding);
    if (!just_resolved) return;
    for (const raid::RaccoonId id : raid.encounter.value().resolution.value().check.casualties)
      set_standing(*raid.member(id), raid.member(id)->standing);
  }

  void take_in(const raid::Haul& haul) {
    for (const raid::Raccoon& rescued : haul.rescued) set_standing(rescued, raid::Standing::idle);
    deposit(haul.loot, haul.overflow);
  }

  void deposit(const raid::Loot& loot, const raid::Loot& overflow) {
    add_loot(store_.stored, loot, +1);
    add_loot(store_.stored, overflow, -1);
    add_loot(store_.claimable, overflow, +1);
  }

  std::map<raid::RaccoonId, raid::Raccoon> raccoons_;
  raid::LootStore store_;
  raid::Purchases purchases_;
};

void replay_reward(RunState& run, const std::string& player_id, const LoggedEvent& event) {
  run.id = event.rewarded->run;
  run.stage_count = run.stages_cleared = event.rewarded->stage + 1;
  if (!run.find(player_id)) run.players.push_back({player_id});
  add_all(run.find(player_id)->paid, event.loot);
}

}  // namespace

LogReplay replay_log(persistence::Tables& tables, const std::string& hideout_id,
                     const std::set<raid::RaidId>& wanted_raids) {
  LogReplay found;
  Replayer replayer;
  bool created = false;
  bool all_read = true;
  for (persistence::EventPage page; !page.reached_end;) {
    page = tables.events({hideout_id}, page.searched_through, replayed_at_once);
    for (const persistence::EventRow& row : page.events) {
      if (row.hideout.empty()) continue;  // A run's result changes no hideout.
      const Result<LoggedEvent> event = event_from_row(row);
      all_read &= event.ok();
      if (!event) continue;
      created |= event->kind == EventKind::hideout_created;
      replayer.apply(*event);
      if (event->raid && wanted_raids.contains(event->raid->id))
        found.raids[event->raid->id] = {*event->raid, row.number};
    }
  }
  raid::Hideout hideout = replayer.hideout();
  for (const raid::Raccoon& gone : hideout.remove_departed()) found.departed[gone.id] = gone;
  if (created && all_read && check_invariants(hideout)) found.hideout = std::move(hideout);
  return found;
}

std::map<RecordKey, LoggedRun> replay_runs(persistence::Tables& tables, const std::set<RecordKey>& wanted) {
  std::map<RecordKey, LoggedRun> found;
  for (persistence::EventPage page; !page.reached_end && !wanted.empty();) {
    page = tables.events({}, page.searched_through, replayed_at_once);
    for (const persistence::EventRow& row : page.events) {
      const Result<LoggedEvent> event = event_from_row(row);
      const std::optional<RunId> id = event ? run_of(*event) : std::nullopt;
      if (!id || !wanted.contains(key_of(*id))) continue;
      LoggedRun& logged = found[key_of(*id)];
      if (event->run) {
        logged = {*event->run, row.number};
      } else {
        replay_reward(logged.run, row.hideout, *event);
      }
    }
  }
  return found;
}

}  // namespace packraid::services
