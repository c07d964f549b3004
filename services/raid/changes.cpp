#include "services/raid/changes.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::services {
namespace {

using raid::Hideout;
using raid::Raccoon;

Result<Receipt> save_roster(Transaction& transaction, const std::string& hideout_id, Hideout& hideout,
                            std::vector<Raccoon> affected, EventKind kind = EventKind::roster_changed) {
  TRY(transaction.save(hideout_id, hideout, {kind, transaction.now(), affected}));
  return Receipt{transaction.end_of_log(), std::move(affected)};
}

/// Gives the recruits the next ids, and adds them to the roster.
Result<Receipt> enrol(Transaction& transaction, const std::string& hideout_id, Hideout& hideout,
                      std::vector<Raccoon> recruits, EventKind kind) {
  std::int64_t last = transaction.head().last_raccoon;
  for (Raccoon& recruit : recruits) recruit.id = {++last};
  TRY(hideout.add(recruits, transaction.game().hideout));
  Receipt receipt = TRY(save_roster(transaction, hideout_id, hideout, std::move(recruits), kind));
  transaction.head().last_raccoon = last;
  return receipt;
}

Result<Receipt> save_loot(Transaction& transaction, const std::string& hideout_id, Hideout& hideout,
                          const raid::Loot& moved, EventKind kind) {
  if (!moved.empty())
    TRY(transaction.save(hideout_id, hideout, {.kind = kind, .at = transaction.now(), .loot = moved}));
  return Receipt{.cursor = transaction.end_of_log(),
                 .moved = moved,
                 .store = hideout.store,
                 .capacity = hideout.store_capacity(transaction.game().hideout)};
}

/// With no step, the raid is as it was.
Result<Receipt> save_raid(Transaction& transaction, const std::string& hideout_id, Hideout& hideout,
                          raid::Raid raid, const std::optional<raid::Transition>& step) {
  Receipt receipt;
  if (step) {
    LoggedEvent event = event_of(std::move(raid), *step);
    TRY(transaction.save(hideout_id, hideout, event));
    receipt.raid = std::move(event.raid);
  } else {
    receipt.unchanged = RaidMoment{raid.id, raid.phase, transaction.now()};
    receipt.raid = std::move(raid);
  }
  receipt.cursor = transaction.end_of_log();
  return receipt;
}

template <class Request>
Result<std::vector<raid::RaccoonId>> group_of(const Transaction& transaction, Hideout& hideout,
                                              const Request& request) {
  std::vector<raid::RaccoonId> ids;
  for (const std::string& id : request.raccoon_ids())
    ids.push_back(TRY(transaction.raccoon(request.hideout_id(), hideout, id)));
  return ids;
}

}  // namespace

Result<Receipt> apply_change(Transaction& transaction, const v1::CreateHideoutRequest& request) {
  if (transaction.tables().hideout(request.hideout_id())) {
    return fail("HIDEOUT_EXISTS", "there is already a hideout {}", in_quotes(request.hideout_id()));
  }
  Hideout hideout;
  return enrol(transaction, request.hideout_id(), hideout, transaction.game().hideout.starters,
               EventKind::hideout_created);
}

Result<Receipt> apply_change(Transaction& transaction, const v1::ClaimLootRequest& request) {
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  const std::vector<std::string> items(request.items().begin(), request.items().end());
  const raid::Loot moved =
      TRY(hideout.store.claim(items, hideout.store_capacity(transaction.game().hideout)));
  return save_loot(transaction, request.hideout_id(), hideout, moved, EventKind::loot_claimed);
}

Result<Receipt> apply_change(Transaction& transaction, const v1::TakeLootRequest& request) {
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  const raid::Loot wanted = TRY(wire::read_loot(request.loot()));
  TRY(hideout.store.take(wanted));
  return save_loot(transaction, request.hideout_id(), hideout, wanted, EventKind::loot_taken);
}

Result<Receipt> apply_change(Transaction& transaction, const v1::AddRaccoonsRequest& request) {
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  std::vector<Raccoon> recruits;
  for (const v1::Recruit& recruit : request.recruits()) {
    const raid::Class kind = TRY(wire::read_class(recruit.raccoon_class()));
    recruits.push_back({.name = recruit.name(), .kind = kind, .stats = wire::read_stats(recruit.stats())});
  }
  return enrol(transaction, request.hideout_id(), hideout, std::move(recruits), EventKind::roster_changed);
}

Result<Receipt> apply_change(Transaction& transaction, const v1::UpdateRaccoonRequest& request) {
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  Raccoon& raccoon =
      **hideout.find(TRY(transaction.raccoon(request.hideout_id(), hideout, request.raccoon_id())));
  if (!request.name().empty()) raccoon.name = request.name();
  if (request.raccoon_class() != v1::RACCOON_CLASS_UNSPECIFIED)
    raccoon.kind = TRY(wire::read_class(request.raccoon_class()));
  const raid::PerStat<int> given = wire::read_stats(request.stats());
  for (const raid::Stat stat : raid::all_stats) {
    if (given[stat] != 0) raccoon.stats[stat] = given[stat];
  }
  TRY(raid::check_raccoon(raccoon));
  return save_roster(transaction, request.hideout_id(), hideout, {raccoon});
}

Result<Receipt> apply_change(Transaction& transaction, const v1::DismissRaccoonRequest& request) {
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  const raid::RaccoonId id = TRY(transaction.raccoon(request.hideout_id(), hideout, request.raccoon_id()));
  const Raccoon dismissed = TRY(hideout.dismiss(id));
  return save_roster(transaction, request.hideout_id(), hideout, {dismissed});
}

Result<Receipt> apply_change(Transaction& transaction, const v1::DispatchRaidRequest& request) {
  const raid::GameRules& game = transaction.game();
  const Millis now = transaction.now();
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  const raid::Target* target = TRY(raid::find_target(game, request.target_id()));
  std::vector<raid::RaccoonId> crew = TRY(group_of(transaction, hideout, request));
  const raid::Order order{
      {transaction.head().last_raid + 1}, std::move(crew), now, raid::is_daytime(game.calendar, now)};
  Random dice = transaction.dice();
  raid::Raid raid = TRY(raid::dispatch(hideout, game, *target, order, dice));
  Receipt receipt = TRY(save_raid(transaction, request.hideout_id(), hideout, std::move(raid),
                                  raid::Transition{raid::Transition::Kind::dispatched, now}));
  transaction.head().last_raid = order.id.value;
  return receipt;
}

Result<Receipt> apply_change(Transaction& transaction, const v1::DispatchBackupRequest& request) {
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  raid::Raid raid = TRY(transaction.raid(request.hideout_id(), hideout, request.raid_id()));
  const std::vector<raid::RaccoonId> wave = TRY(group_of(transaction, hideout, request));
  const raid::Transition step = TRY(raid::send_backup(raid, hideout, wave, transaction.now()));
  return save_raid(transaction, request.hideout_id(), hideout, std::move(raid), step);
}

Result<Receipt> apply_change(Transaction& transaction, const v1::ResolveEncounterRequest& request) {
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  raid::Raid raid = TRY(transaction.raid(request.hideout_id(), hideout, request.raid_id()));
  const std::optional<raid::Transition> step = TRY(raid::confirm(raid, hideout, transaction.now()));
  return save_raid(transaction, request.hideout_id(), hideout, std::move(raid), step);
}

Result<Receipt> apply_change(Transaction& transaction, const v1::BeginLiveEncounterRequest& request) {
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  raid::Raid raid = TRY(transaction.raid(request.hideout_id(), hideout, request.raid_id()));
  const raid::Transition step =
      TRY(raid::begin_live(raid, transaction.now(), transaction.on_the_clock(live_lease)));
  return save_raid(transaction, request.hideout_id(), hideout, std::move(raid), step);
}

Result<Receipt> apply_change(Transaction& transaction, const v1::RenewLiveEncounterRequest& request) {
  const Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  raid::Raid raid = TRY(transaction.raid(request.hideout_id(), hideout, request.raid_id()));
  TRY(raid::renew_live(raid, request.attempt(), transaction.now(), transaction.on_the_clock(live_lease)));
  TRY(transaction.save_quietly(request.hideout_id(), hideout, raid));
  return Receipt{.cursor = transaction.end_of_log(), .raid = std::move(raid)};
}

Result<Receipt> apply_change(Transaction& transaction, const v1::ReportLiveEncounterRequest& request) {
  Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  raid::Raid raid = TRY(transaction.raid(request.hideout_id(), hideout, request.raid_id()));
  const raid::LiveOutcome outcome = TRY(wire::read_outcome(request.outcome()));
  const std::optional<raid::Transition> step =
      TRY(raid::report_live(raid, hideout, request.attempt(), outcome, transaction.now()));
  return save_raid(transaction, request.hideout_id(), hideout, std::move(raid), step);
}

}  // namespace packraid::services
