#include "services/raid/record_fields.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "services/raid/run_fields.hpp"

namespace packraid::records {
namespace {

using raid::Stat;

// A choice is stored as its place in one of these, whatever order the rules give it. Add only at the end.
constexpr std::array classes{raid::Class::scout, raid::Class::hauler, raid::Class::distractor};
constexpr std::array standings{raid::Standing::idle, raid::Standing::raiding, raid::Standing::dead,
                               raid::Standing::captured, raid::Standing::dismissed};
constexpr std::array stats{Stat::speed, Stat::stealth, Stat::strength, Stat::cunning, Stat::luck};
constexpr std::array difficulties{raid::Difficulty::easy, raid::Difficulty::medium, raid::Difficulty::hard};
constexpr std::array endings{raid::ResolvedBy::window_closed, raid::ResolvedBy::confirmed,
                             raid::ResolvedBy::won_live, raid::ResolvedBy::lost_live};
constexpr std::array tiers{raid::Tier::none, raid::Tier::light, raid::Tier::heavy, raid::Tier::rout};
constexpr std::array wave_states{raid::WaveState::outbound, raid::WaveState::on_site,
                                 raid::WaveState::homebound, raid::WaveState::done};
constexpr std::array phases{raid::Phase::traveling, raid::Phase::looting, raid::Phase::encounter_pending,
                            raid::Phase::returning, raid::Phase::complete};

template <class Choice, std::size_t count>
std::uint32_t place_in(const std::array<Choice, count>& choices, Choice choice) {
  const auto* found = std::ranges::find(choices, choice);
  if (found == choices.end()) throw std::out_of_range("a value has no number in the ledger's format");
  return static_cast<std::uint32_t>(found - choices.begin());
}

void write_threat(Threat& record, const raid::Threat& threat) {
  record.set_id(threat.id);
  record.set_name(threat.name);
  record.set_first_stat(place_in(stats, threat.stats[0]));
  record.set_second_stat(place_in(stats, threat.stats[1]));
  record.set_threshold(threat.threshold);
  record.set_fate(place_in(standings, threat.fate));
}

raid::Threat read_threat(const Threat& record) {
  return {record.id(),
          record.name(),
          {stats.at(record.first_stat()), stats.at(record.second_stat())},
          record.threshold(),
          standings.at(record.fate())};
}

void write_destination(Destination& record, const raid::Destination& destination) {
  record.set_target_id(destination.target_id);
  record.set_name(destination.name);
  record.set_difficulty(place_in(difficulties, destination.difficulty));
  record.set_rescue(destination.rescue);
  record.set_distance_m(destination.distance_m);
  record.mutable_route()->Reserve(3 * static_cast<int>(destination.route.size()));
  for (const auto& point : destination.route) record.mutable_route()->Add(point.begin(), point.end());
}

raid::Destination read_destination(const Destination& record) {
  raid::Destination destination{record.target_id(), record.name(), difficulties.at(record.difficulty()),
                                record.rescue(), record.distance_m()};
  destination.route.reserve(record.route_size() / 3);
  for (int i = 0; i + 2 < record.route_size(); i += 3)
    destination.route.push_back({record.route(i), record.route(i + 1), record.route(i + 2)});
  return destination;
}

void write_terms(Terms& record, const raid::Terms& terms) {
  record.set_speed_scale(terms.speed_scale);
  record.set_backup_window(terms.backup_window.count());
  record.set_light_up_to_percent(terms.casualties.light_up_to_percent);
  record.set_light(terms.casualties.light);
  record.set_heavy_up_to_percent(terms.casualties.heavy_up_to_percent);
  record.set_heavy(terms.casualties.heavy);
  record.set_rout_percent_on_site(terms.casualties.rout_percent_on_site);
  record.set_rout_at_least(terms.casualties.rout_at_least);
  record.set_max_waves(terms.max_waves);
  record.set_max_live_attempts(terms.max_live_attempts);
}

raid::Terms read_terms(const Terms& record) {
  return {record.speed_scale(),
          Millis(record.backup_window()),
          {record.light_up_to_percent(), record.light(), record.heavy_up_to_percent(), record.heavy(),
           record.rout_percent_on_site(), record.rout_at_least()},
          record.max_waves(),
          record.max_live_attempts()};
}

void write_resolution(Resolution& record, const raid::Resolution& resolution) {
  const raid::Check& check = resolution.check;
  record.set_at(resolution.at.count());
  record.set_ending(place_in(endings, resolution.ending));
  record.set_on_site(check.on_site);
  record.set_first_sum(check.sums[0]);
  record.set_second_sum(check.sums[1]);
  record.set_deciding_stat(place_in(stats, check.deciding));
  record.set_tier(place_in(tiers, check.tier));
  for (const raid::RaccoonId id : check.casualties) record.add_casualties(id.value);
  record.set_aborted(resolution.aborted);
}

raid::Resolution read_resolution(const Resolution& record) {
  raid::Check check{record.on_site(),
                    {record.first_sum(), record.second_sum()},
                    stats.at(record.deciding_stat()),
                    tiers.at(record.tier())};
  for (const std::int64_t id : record.casualties()) check.casualties.push_back({id});
  return {Millis(record.at()), endings.at(record.ending()), std::move(check), record.aborted()};
}

void write_encounter(Encounter& record, const raid::Encounter& encounter) {
  write_threat(*record.mutable_threat(), encounter.threat);
  record.set_opened_at(encounter.opened_at.count());
  record.set_closes_at(encounter.closes_at.count());
  if (encounter.resolution) write_resolution(*record.mutable_resolution(), *encounter.resolution);
  record.set_attempts(encounter.attempts);
  if (encounter.live) {
    record.mutable_live()->set_began_at(encounter.live->began_at.count());
    record.mutable_live()->set_window_left(encounter.live->window_left.count());
    record.mutable_live()->set_lease_ends_at(encounter.live->lease_ends_at.count());
  }
  record.set_abandoned_attempts(encounter.abandoned_attempts);
  record.set_lease_lapsed(encounter.lease_lapsed);
}

raid::Encounter read_encounter(const Encounter& record) {
  raid::Encounter encounter{.threat = read_threat(record.threat()),
                            .opened_at = Millis(record.opened_at()),
                            .closes_at = Millis(record.closes_at()),
                            .attempts = record.attempts(),
                            .abandoned_attempts = record.abandoned_attempts(),
                            .lease_lapsed = record.lease_lapsed()};
  if (record.has_resolution()) encounter.resolution = read_resolution(record.resolution());
  if (record.has_live()) {
    const LiveAttempt& live = record.live();
    encounter.live =
        raid::LiveAttempt{Millis(live.began_at()), Millis(live.window_left()), Millis(live.lease_ends_at())};
  }
  return encounter;
}

void write_wave(Wave& record, const raid::Wave& wave) {
  write(*record.mutable_raccoons(), wave.raccoons);
  record.set_state(place_in(wave_states, wave.state));
  record.set_sent_at(wave.sent_at.count());
  record.set_arrives_at(wave.arrives_at.count());
  record.set_home_at(wave.home_at.count());
}

raid::Wave read_wave(const Wave& record) {
  return {read(record.raccoons()), wave_states.at(record.state()), Millis(record.sent_at()),
          Millis(record.arrives_at()), Millis(record.home_at())};
}

void write_haul(Haul& record, const raid::Haul& haul) {
  write(*record.mutable_loot(), haul.loot);
  write(*record.mutable_overflow(), haul.overflow);
  write(*record.mutable_rescued(), haul.rescued);
  record.set_ended_by_repair(haul.ended_by_repair);
}

raid::Haul read_haul(const Haul& record) {
  return {read(record.loot()), read(record.overflow()), read(record.rescued()), record.ended_by_repair()};
}

}  // namespace

void write(Raccoon& record, const raid::Raccoon& raccoon) {
  record.set_id(raccoon.id.value);
  record.set_name(raccoon.name);
  record.set_kind(place_in(classes, raccoon.kind));
  record.set_speed(raccoon.stats[Stat::speed]);
  record.set_stealth(raccoon.stats[Stat::stealth]);
  record.set_strength(raccoon.stats[Stat::strength]);
  record.set_cunning(raccoon.stats[Stat::cunning]);
  record.set_luck(raccoon.stats[Stat::luck]);
  record.set_standing(place_in(standings, raccoon.standing));
  if (raccoon.raid) record.set_raid(raccoon.raid->value);
}

raid::Raccoon read(const Raccoon& record) {
  return {{record.id()},
          record.name(),
          classes.at(record.kind()),
          {{record.speed(), record.stealth(), record.strength(), record.cunning(), record.luck()}},
          standings.at(record.standing()),
          record.raid() == 0 ? std::nullopt : std::optional(raid::RaidId{record.raid()})};
}

void write(Repeated<Raccoon>& records, std::span<const raid::Raccoon> raccoons) {
  for (const raid::Raccoon& raccoon : raccoons) write(*records.Add(), raccoon);
}

std::vector<raid::Raccoon> read(const Repeated<Raccoon>& records) {
  std::vector<raid::Raccoon> raccoons;
  raccoons.reserve(records.size());
  for (const Raccoon& record : records) raccoons.push_back(read(record));
  return raccoons;
}

void write(Repeated<Stack>& records, const raid::Loot& loot) {
  for (const auto& [item, amount] : loot) {
    Stack& record = *records.Add();
    record.set_item(item);
    record.set_amount(amount);
  }
}

raid::Loot read(const Repeated<Stack>& records) {
  raid::Loot loot;
  for (const Stack& record : records) loot[record.item()] = record.amount();
  return loot;
}

void write(Hideout& record, const raid::Hideout& hideout) {
  write(*record.mutable_raccoons(), hideout.raccoons);
  write(*record.mutable_stored(), hideout.store.stored);
  write(*record.mutable_claimable(), hideout.store.claimable);
  record.set_extra_capacity(hideout.purchases.extra_capacity);
  for (const std::string& id : hideout.purchases.loadout_ids) record.add_loadout_ids(id);
  for (const auto& [offer_id, times] : hideout.purchases.times) {
    TimesBought& bought = *record.add_bought();
    bought.set_offer_id(offer_id);
    bought.set_times(times);
  }
  if (hideout.purchases.stray) record.set_stray(hideout.purchases.stray->value);
}

raid::Hideout read(const Hideout& record) {
  raid::Purchases purchases{record.extra_capacity(),
                            {record.loadout_ids().begin(), record.loadout_ids().end()}};
  for (const TimesBought& bought : record.bought()) purchases.times[bought.offer_id()] = bought.times();
  if (record.stray() != 0) purchases.stray = raid::RaccoonId{record.stray()};
  return {read(record.raccoons()), {read(record.stored()), read(record.claimable())}, std::move(purchases)};
}

void write(Purchase& record, const raid::Purchase& purchase) {
  record.set_offer_id(purchase.offer_id);
  write(*record.mutable_paid(), purchase.paid);
  write(*record.mutable_raccoons(), purchase.raccoons);
  record.set_extra_capacity(purchase.extra_capacity);
  record.set_loadout_id(purchase.loadout_id);
}

raid::Purchase read(const Purchase& record) {
  return {record.offer_id(), read(record.paid()), read(record.raccoons()), record.extra_capacity(),
          record.loadout_id()};
}

void write(Raid& record, const raid::Raid& raid) {
  record.set_id(raid.id.value);
  write_destination(*record.mutable_destination(), raid.destination);
  write_terms(*record.mutable_terms(), raid.terms);
  write(*record.mutable_crew(), raid.crew);
  record.set_daytime(raid.daytime);
  record.set_encounter_chance(raid.encounter_chance);
  record.set_dispatched_at(raid.dispatched_at.count());
  record.set_travel(raid.travel.count());
  record.set_looting(raid.looting.count());
  if (raid.rolls.threat) write_threat(*record.mutable_rolled_threat(), *raid.rolls.threat);
  write(*record.mutable_rolled_loot(), raid.rolls.loot);
  record.set_phase(number_of(raid.phase));
  if (raid.encounter) write_encounter(*record.mutable_encounter(), *raid.encounter);
  for (const raid::Wave& wave : raid.waves) write_wave(*record.add_waves(), wave);
  if (raid.haul) write_haul(*record.mutable_haul(), *raid.haul);
}

raid::Raid read(const Raid& record) {
  raid::Raid raid{.id = {record.id()},
                  .destination = read_destination(record.destination()),
                  .terms = read_terms(record.terms()),
                  .crew = read(record.crew()),
                  .daytime = record.daytime(),
                  .encounter_chance = record.encounter_chance(),
                  .dispatched_at = Millis(record.dispatched_at()),
                  .travel = Millis(record.travel()),
                  .looting = Millis(record.looting()),
                  .rolls = {.loot = read(record.rolled_loot())},
                  .phase = read_phase(record.phase())};
  if (record.has_rolled_threat()) raid.rolls.threat = read_threat(record.rolled_threat());
  if (record.has_encounter()) raid.encounter = read_encounter(record.encounter());
  for (const Wave& wave : record.waves()) raid.waves.push_back(read_wave(wave));
  if (record.has_haul()) raid.haul = read_haul(record.haul());
  return raid;
}

void write(Run& record, const services::RunState& run) {
  services::write_run(record, run);
  record.set_lease_ends_at(run.lease_ends_at.count());
}

services::RunState read(const Run& record) {
  services::RunState run = services::read_run(record);
  run.lease_ends_at = Millis(record.lease_ends_at());
  return run;
}

void write(RewardedStage& record, const services::RewardedStage& stage) {
  record.set_session_id(stage.run.session_id);
  record.set_epoch(stage.run.epoch);
  record.set_stage(stage.stage);
  record.set_held(stage.held);
}

services::RewardedStage read(const RewardedStage& record) {
  return {{record.session_id(), record.epoch()}, record.stage(), record.held()};
}

std::uint32_t number_of(raid::Phase phase) { return place_in(phases, phase); }
raid::Phase read_phase(std::uint32_t number) { return phases.at(number); }

}  // namespace packraid::records
