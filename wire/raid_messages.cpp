#include "wire/raid_messages.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::wire {
namespace {

using raid::Stat;

// The API's enums list the same values as the rules' do, in the same order, after an UNSPECIFIED at 0.
template <class Api, class Rule>
constexpr Api to_api(Rule value) {
  return static_cast<Api>(static_cast<int>(value) + 1);
}

template <class Rule, class Api>
constexpr Rule from_api(Api value) {
  return static_cast<Rule>(static_cast<int>(value) - 1);
}

static_assert(to_api<v1::RaccoonStat>(Stat::luck) == v1::RACCOON_STAT_LUCK);
static_assert(to_api<v1::RaccoonClass>(raid::Class::distractor) == v1::RACCOON_CLASS_DISTRACTOR);
static_assert(to_api<v1::RaccoonStatus>(raid::Standing::dismissed) == v1::RACCOON_STATUS_DISMISSED);
static_assert(to_api<v1::Difficulty>(raid::Difficulty::hard) == v1::DIFFICULTY_HARD);
static_assert(to_api<v1::RaidPhase>(raid::Phase::complete) == v1::RAID_PHASE_COMPLETE);
static_assert(to_api<v1::WaveState>(raid::WaveState::done) == v1::WAVE_STATE_DONE);
static_assert(to_api<v1::LiveOutcome>(raid::LiveOutcome::interrupted) == v1::LIVE_OUTCOME_INTERRUPTED);
static_assert(static_cast<int>(raid::Tier::rout) == v1::CASUALTY_TIER_ROUT);

void fill(v1::RaccoonStats& message, const raid::PerStat<int>& stats) {
  message.set_speed(stats[Stat::speed]);
  message.set_stealth(stats[Stat::stealth]);
  message.set_strength(stats[Stat::strength]);
  message.set_cunning(stats[Stat::cunning]);
  message.set_luck(stats[Stat::luck]);
}

void fill(v1::Offer& message, const raid::Goods& goods) {
  if (const auto* recruit = std::get_if<raid::Raccoon>(&goods)) {
    message.mutable_recruit()->set_name(recruit->name);
    message.mutable_recruit()->set_raccoon_class(to_api<v1::RaccoonClass>(recruit->kind));
    fill(*message.mutable_recruit()->mutable_stats(), recruit->stats);
  }
  if (const auto* training = std::get_if<raid::Training>(&goods)) {
    message.mutable_training()->set_stat(to_api<v1::RaccoonStat>(training->stat));
    message.mutable_training()->set_gain(training->gain);
    message.mutable_training()->set_up_to(training->up_to);
  }
  if (const auto* extra = std::get_if<raid::ExtraCapacity>(&goods)) message.set_extra_capacity(extra->amount);
  if (const auto* unlock = std::get_if<raid::LoadoutUnlock>(&goods))
    message.set_loadout_id(unlock->loadout_id);
}

void fill(v1::Destination& message, const raid::Destination& destination) {
  message.set_target_id(destination.target_id);
  message.set_name(destination.name);
  message.set_difficulty(to_api<v1::Difficulty>(destination.difficulty));
  message.set_rescue(destination.rescue);
  message.set_distance_m(destination.distance_m);
  message.mutable_route()->Reserve(static_cast<int>(destination.route.size()));
  for (const auto& [x, y, z] : destination.route) {
    v1::MapPoint& point = *message.add_route();
    point.set_x(x);
    point.set_y(y);
    point.set_z(z);
  }
}

void fill(v1::RaidEncounter& message, const raid::Raid& raid) {
  const raid::Encounter& encounter = *raid.encounter;
  *message.mutable_threat() = to_message(encounter.threat);
  message.set_opened_at_ms(encounter.opened_at.count());
  message.set_closes_at_ms(encounter.closes_at.count());
  message.set_attempts(encounter.attempts);
  message.set_waves_used_up(raid.waves_used_up());
  message.set_attempts_used_up(raid.attempts_used_up());
  if (encounter.live) {
    message.mutable_live()->set_began_at_ms(encounter.live->began_at.count());
    message.mutable_live()->set_window_left_ms(encounter.live->window_left.count());
    message.mutable_live()->set_lease_ends_at_ms(encounter.live->lease_ends_at.count());
  }
  if (!encounter.resolution) return;

  const raid::Check& check = encounter.resolution->check;
  v1::EncounterResult& result = *message.mutable_result();
  result.set_resolved_at_ms(encounter.resolution->at.count());
  result.set_confirmed(encounter.resolution->ending == raid::ResolvedBy::confirmed);
  result.set_played_live(encounter.resolution->played_live());
  result.set_on_site(check.on_site);
  for (const int sum : check.sums) result.add_sums(sum);
  result.set_deciding_stat(to_api<v1::RaccoonStat>(check.deciding));
  result.set_threshold(encounter.threat.threshold);
  result.set_passed(check.passed());
  result.set_tier(static_cast<v1::CasualtyTier>(check.tier));
  for (const raid::RaccoonId id : check.casualties) *result.add_casualties() = to_message(*raid.member(id));
  result.set_aborted(encounter.resolution->aborted);
}

void fill(v1::BackupWave& message, const raid::Wave& wave) {
  *message.mutable_raccoons() = to_message(wave.raccoons);
  message.set_state(to_api<v1::WaveState>(wave.state));
  message.set_sent_at_ms(wave.sent_at.count());
  message.set_arrives_at_ms(wave.arrives_at.count());
  message.set_home_at_ms(wave.home_at.count());
}

raid::ResolvedBy ending_of(const v1::EncounterResult& result) {
  if (result.played_live()) return result.passed() ? raid::ResolvedBy::won_live : raid::ResolvedBy::lost_live;
  return result.confirmed() ? raid::ResolvedBy::confirmed : raid::ResolvedBy::window_closed;
}

raid::Encounter encounter_from(const v1::RaidEncounter& message) {
  raid::Encounter encounter{from_message(message.threat()), Millis(message.opened_at_ms()),
                            Millis(message.closes_at_ms())};
  encounter.attempts = message.attempts();
  if (message.has_live()) {
    const v1::LiveAttempt& live = message.live();
    encounter.live = raid::LiveAttempt{Millis(live.began_at_ms()), Millis(live.window_left_ms()),
                                       Millis(live.lease_ends_at_ms())};
  }
  if (!message.has_result()) return encounter;

  const v1::EncounterResult& result = message.result();
  raid::Check check{result.on_site(),
                    {result.sums(0), result.sums(1)},
                    from_api<Stat>(result.deciding_stat()),
                    static_cast<raid::Tier>(result.tier())};
  for (const v1::Raccoon& casualty : result.casualties())
    check.casualties.push_back(from_message(casualty).id);
  encounter.resolution = raid::Resolution{Millis(result.resolved_at_ms()), ending_of(result),
                                          std::move(check), result.aborted()};
  return encounter;
}

}  // namespace

void fill(v1::Raccoon& message, const raid::Raccoon& raccoon) {
  message.set_raccoon_id(to_string(raccoon.id));
  message.set_name(raccoon.name);
  message.set_raccoon_class(to_api<v1::RaccoonClass>(raccoon.kind));
  fill(*message.mutable_stats(), raccoon.stats);
  message.set_status(to_api<v1::RaccoonStatus>(raccoon.standing));
  if (raccoon.raid) message.set_raid_id(to_string(*raccoon.raid));
}

v1::Raccoon to_message(const raid::Raccoon& raccoon) {
  v1::Raccoon message;
  fill(message, raccoon);
  return message;
}

Repeated<v1::Raccoon> to_message(std::span<const raid::Raccoon> raccoons) {
  Repeated<v1::Raccoon> messages;
  for (const raid::Raccoon& raccoon : raccoons) fill(*messages.Add(), raccoon);
  return messages;
}

Repeated<v1::LootStack> to_message(const raid::Loot& loot) {
  Repeated<v1::LootStack> stacks;
  for (const auto& [item, amount] : loot) {
    v1::LootStack& stack = *stacks.Add();
    stack.set_item(item);
    stack.set_amount(amount);
  }
  return stacks;
}

v1::LootStore to_message(const raid::LootStore& store, std::int64_t capacity) {
  v1::LootStore message;
  *message.mutable_stored() = to_message(store.stored);
  *message.mutable_claimable() = to_message(store.claimable);
  message.set_capacity(capacity);
  return message;
}

v1::Threat to_message(const raid::Threat& threat) {
  v1::Threat message;
  message.set_threat_id(threat.id);
  message.set_name(threat.name);
  for (const Stat stat : threat.stats) message.add_stats(to_api<v1::RaccoonStat>(stat));
  message.set_threshold(threat.threshold);
  message.set_fate(to_api<v1::RaccoonStatus>(threat.fate));
  return message;
}

v1::Target to_message(const raid::Target& target) {
  v1::Target message;
  message.set_target_id(target.destination.target_id);
  fill(*message.mutable_destination(), target.destination);
  message.set_base_chance(target.base_chance);
  message.set_total_work(target.total_work);
  for (const double weight : target.weights.values) message.add_stat_weights(weight);
  for (const raid::Threat& threat : target.threats.entries) *message.add_threats() = to_message(threat);
  for (const raid::Drop& drop : target.drops.entries) message.add_loot_items(drop.item);
  return message;
}

v1::Offer to_message(const raid::Offer& offer, int times_bought) {
  v1::Offer message;
  message.set_offer_id(offer.id);
  message.set_name(offer.name);
  message.set_description(offer.description);
  *message.mutable_price() = to_message(raid::price_after(times_bought, offer));
  fill(message, offer.goods);
  message.set_times_bought(times_bought);
  message.set_max_times(raid::max_times(offer));
  return message;
}

v1::PurchaseMade to_message(const raid::Purchase& purchase) {
  v1::PurchaseMade message;
  message.set_offer_id(purchase.offer_id);
  *message.mutable_paid() = to_message(purchase.paid);
  *message.mutable_raccoons() = to_message(purchase.raccoons);
  message.set_extra_capacity(purchase.extra_capacity);
  message.set_loadout_id(purchase.loadout_id);
  return message;
}

v1::Raid to_message(const raid::Raid& raid) {
  v1::Raid message;
  message.set_raid_id(to_string(raid.id));
  fill(*message.mutable_destination(), raid.destination);
  message.set_phase(to_api<v1::RaidPhase>(raid.phase));
  *message.mutable_crew() = to_message(raid.crew);
  message.set_daytime(raid.daytime);
  message.set_encounter_chance(raid.encounter_chance);
  message.set_dispatched_at_ms(raid.dispatched_at.count());
  message.set_arrives_at_ms(raid.arrives_at().count());
  message.set_leaves_at_ms(raid.leaves_at().count());
  message.set_completes_at_ms(raid.completes_at().count());
  if (raid.encounter) fill(*message.mutable_encounter(), raid);
  for (const raid::Wave& wave : raid.waves) fill(*message.add_waves(), wave);
  if (raid.haul) {
    *message.mutable_haul()->mutable_loot() = to_message(raid.haul->loot);
    *message.mutable_haul()->mutable_overflow() = to_message(raid.haul->overflow);
    *message.mutable_haul()->mutable_rescued() = to_message(raid.haul->rescued);
    message.mutable_haul()->set_ended_by_repair(raid.haul->ended_by_repair);
  }
  return message;
}

v1::RaidEvent to_event(const raid::Raid& raid, const raid::Transition& step) {
  using Kind = raid::Transition::Kind;
  v1::RaidEvent event;
  const v1::Raid& shown = *event.mutable_raid() = to_message(raid);
  event.set_raid_id(shown.raid_id());
  event.set_at_ms(step.at.count());
  switch (step.kind) {
    case Kind::dispatched:
      event.mutable_raid_dispatched()->set_phase(shown.phase());
      break;
    case Kind::phase_changed:
      event.mutable_phase_changed()->set_phase(shown.phase());
      break;
    case Kind::encounter_pending:
      *event.mutable_encounter_pending() = shown.encounter();
      break;
    case Kind::backup_sent:
      event.mutable_backup_sent()->set_wave(step.wave);
      break;
    case Kind::backup_arrived:
      event.mutable_backup_arrived()->set_wave(step.wave);
      break;
    case Kind::encounter_resolved:
      *event.mutable_encounter_resolved() = shown.encounter();
      break;
    case Kind::backup_returned:
      event.mutable_backup_returned()->set_wave(step.wave);
      break;
    case Kind::completed:
      *event.mutable_raid_completed() = shown.haul();
      break;
    case Kind::went_live:
      *event.mutable_encounter_live() = shown.encounter();
      break;
    case Kind::window_resumed:
      *event.mutable_window_resumed() = shown.encounter();
      break;
  }
  return event;
}

raid::Raccoon from_message(const v1::Raccoon& message) {
  return {raid::parse_raccoon_id(message.raccoon_id()).value_or(raid::RaccoonId{}),
          message.name(),
          from_api<raid::Class>(message.raccoon_class()),
          read_stats(message.stats()),
          from_api<raid::Standing>(message.status()),
          message.raid_id().empty() ? std::nullopt : raid::parse_raid_id(message.raid_id())};
}

std::vector<raid::Raccoon> from_message(const Repeated<v1::Raccoon>& messages) {
  std::vector<raid::Raccoon> raccoons;
  raccoons.reserve(messages.size());
  for (const v1::Raccoon& message : messages) raccoons.push_back(from_message(message));
  return raccoons;
}

raid::Loot from_message(const Repeated<v1::LootStack>& stacks) {
  raid::Loot loot;
  for (const v1::LootStack& stack : stacks) loot[stack.item()] = stack.amount();
  return loot;
}

raid::Threat from_message(const v1::Threat& message) {
  return {message.threat_id(),
          message.name(),
          {from_api<Stat>(message.stats(0)), from_api<Stat>(message.stats(1))},
          message.threshold(),
          from_api<raid::Standing>(message.fate())};
}

raid::Destination from_message(const v1::Destination& message) {
  raid::Destination destination{message.target_id(), message.name(),
                                from_api<raid::Difficulty>(message.difficulty()), message.rescue(),
                                message.distance_m()};
  destination.route.reserve(message.route_size());
  for (const v1::MapPoint& point : message.route())
    destination.route.push_back({point.x(), point.y(), point.z()});
  return destination;
}

raid::Raid from_message(const v1::Raid& message) {
  raid::Raid raid{.id = raid::parse_raid_id(message.raid_id()).value_or(raid::RaidId{}),
                  .destination = from_message(message.destination()),
                  .crew = from_message(message.crew()),
                  .daytime = message.daytime(),
                  .encounter_chance = message.encounter_chance(),
                  .dispatched_at = Millis(message.dispatched_at_ms()),
                  .travel = Millis(message.arrives_at_ms() - message.dispatched_at_ms()),
                  .phase = from_api<raid::Phase>(message.phase())};
  if (message.has_encounter()) raid.encounter = encounter_from(message.encounter());
  for (const v1::BackupWave& wave : message.waves()) {
    raid.waves.push_back({from_message(wave.raccoons()), from_api<raid::WaveState>(wave.state()),
                          Millis(wave.sent_at_ms()), Millis(wave.arrives_at_ms()),
                          Millis(wave.home_at_ms())});
  }
  if (message.has_haul()) {
    const v1::RaidHaul& haul = message.haul();
    raid.haul = raid::Haul{from_message(haul.loot()), from_message(haul.overflow()),
                           from_message(haul.rescued()), haul.ended_by_repair()};
  }
  return raid;
}

Result<raid::Class> read_class(v1::RaccoonClass kind) {
  if (kind != v1::RACCOON_CLASS_UNSPECIFIED && v1::RaccoonClass_IsValid(kind))
    return from_api<raid::Class>(kind);
  return fail("BAD_CLASS", "raccoon_class is {}; it must be Scout, Hauler or Distractor",
              static_cast<int>(kind));
}

Result<raid::LiveOutcome> read_outcome(v1::LiveOutcome outcome) {
  if (outcome != v1::LIVE_OUTCOME_UNSPECIFIED && v1::LiveOutcome_IsValid(outcome))
    return from_api<raid::LiveOutcome>(outcome);
  return fail("BAD_OUTCOME", "outcome is {}; it must be won, lost, abandoned or interrupted",
              static_cast<int>(outcome));
}

raid::PerStat<int> read_stats(const v1::RaccoonStats& stats) {
  return {{stats.speed(), stats.stealth(), stats.strength(), stats.cunning(), stats.luck()}};
}

Result<raid::Loot> read_loot(const Repeated<v1::LootStack>& stacks) {
  if (stacks.empty()) return fail("BAD_LOOT", "name at least one item");
  raid::Loot loot;
  for (const v1::LootStack& stack : stacks) {
    if (stack.amount() <= 0) {
      return fail("BAD_LOOT", "the amount of {} is {}; it must be positive", in_quotes(stack.item()),
                  stack.amount());
    }
    if (!loot.emplace(stack.item(), stack.amount()).second) {
      return fail("BAD_LOOT", "{} is listed twice", in_quotes(stack.item()));
    }
  }
  return loot;
}

}  // namespace packraid::wire
