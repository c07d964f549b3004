#include "services/raid/changes.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::services {
namespace {

using raid::Hideout;
using raid::Raccoon;

/// In real time: how long a live encounter waits for a session service that has gone silent.
constexpr Millis live_lease{10'000};

/// Gives the recruits the next ids and adds them to the roster.
Status enrol(Books& books, Hideout& hideout, std::vector<Raccoon>& recruits) {
  std::int64_t last = books.head().last_raccoon;
  for (Raccoon& recruit : recruits) recruit.id = {++last};
  TRY(hideout.add(recruits, books.game().hideout));
  books.head().last_raccoon = last;
  return {};
}

v1::RosterReply save_roster(Books& books, const std::string& hideout_id, Hideout& hideout,
                            std::span<const Raccoon> affected) {
  v1::RosterReply reply;
  v1::RaidEvent event;
  *event.mutable_roster_changed()->mutable_raccoons() = *reply.mutable_raccoons() =
      wire::to_message(affected);
  books.save(hideout_id, hideout, std::move(event));
  reply.set_cursor(books.cursor());
  return reply;
}

v1::LootReply loot_reply(const Books& books, const Hideout& hideout, const raid::Loot& moved) {
  v1::LootReply reply;
  *reply.mutable_moved() = wire::to_message(moved);
  *reply.mutable_store() = wire::to_message(hideout.store, books.game().hideout.store_capacity);
  reply.set_cursor(books.cursor());
  return reply;
}

template <class Request>
Result<std::vector<raid::RaccoonId>> group_of(const Books& books, Hideout& hideout, const Request& request) {
  std::vector<raid::RaccoonId> ids;
  for (const std::string& id : request.raccoon_ids())
    ids.push_back(TRY(books.raccoon(request.hideout_id(), hideout, id)));
  return ids;
}

v1::LiveEncounterReply lease_reply(const Books& books, const raid::Raid& raid) {
  v1::LiveEncounterReply reply;
  reply.set_attempt(raid.encounter->attempts);
  reply.set_lease_ms(live_lease.count());
  *reply.mutable_raid() = wire::to_message(raid);
  *reply.mutable_on_site() = wire::to_message(raid.on_site());
  reply.set_cursor(books.cursor());
  return reply;
}

template <class Reply>
Reply result_reply(const Books& books, const raid::Raid& raid) {
  Reply reply;
  *reply.mutable_raid() = wire::to_message(raid);
  if (raid.encounter->resolution) *reply.mutable_result() = reply.raid().encounter().result();
  reply.set_cursor(books.cursor());
  return reply;
}

}  // namespace

Result<v1::CreateHideoutReply> carry_out(Books& books, const v1::CreateHideoutRequest& request) {
  if (books.tables().hideout(request.hideout_id())) {
    return fail(Code::already_exists, "HIDEOUT_EXISTS", "there is already a hideout {}",
                in_quotes(request.hideout_id()));
  }
  Hideout hideout;
  std::vector<Raccoon> starters = books.game().hideout.starters;
  TRY(enrol(books, hideout, starters));

  v1::CreateHideoutReply reply;
  v1::RaidEvent event;
  *event.mutable_hideout_created()->mutable_raccoons() = *reply.mutable_raccoons() =
      wire::to_message(starters);
  books.save(request.hideout_id(), hideout, std::move(event));
  reply.set_hideout_id(request.hideout_id());
  reply.set_cursor(books.cursor());
  return reply;
}

Result<v1::LootReply> carry_out(Books& books, const v1::ClaimLootRequest& request) {
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  const std::vector<std::string> items(request.items().begin(), request.items().end());
  const raid::Loot moved = TRY(hideout.store.claim(items, books.game().hideout.store_capacity));
  if (!moved.empty()) {
    v1::RaidEvent event;
    *event.mutable_loot_claimed()->mutable_moved() = wire::to_message(moved);
    books.save(request.hideout_id(), hideout, std::move(event));
  }
  return loot_reply(books, hideout, moved);
}

Result<v1::LootReply> carry_out(Books& books, const v1::TakeLootRequest& request) {
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  const raid::Loot wanted = TRY(wire::read_loot(request.loot()));
  TRY(hideout.store.take(wanted));
  v1::RaidEvent event;
  *event.mutable_loot_taken()->mutable_moved() = wire::to_message(wanted);
  books.save(request.hideout_id(), hideout, std::move(event));
  return loot_reply(books, hideout, wanted);
}

Result<v1::RosterReply> carry_out(Books& books, const v1::AddRaccoonsRequest& request) {
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  std::vector<Raccoon> recruits;
  for (const v1::Recruit& recruit : request.recruits()) {
    const raid::Class kind = TRY(wire::read_class(recruit.raccoon_class()));
    recruits.push_back({.name = recruit.name(), .kind = kind, .stats = wire::read_stats(recruit.stats())});
  }
  TRY(enrol(books, hideout, recruits));
  return save_roster(books, request.hideout_id(), hideout, recruits);
}

Result<v1::RosterReply> carry_out(Books& books, const v1::UpdateRaccoonRequest& request) {
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  Raccoon& raccoon = **hideout.find(TRY(books.raccoon(request.hideout_id(), hideout, request.raccoon_id())));
  if (!request.name().empty()) raccoon.name = request.name();
  if (request.raccoon_class() != v1::RACCOON_CLASS_UNSPECIFIED)
    raccoon.kind = TRY(wire::read_class(request.raccoon_class()));
  const raid::PerStat<int> given = wire::read_stats(request.stats());
  for (const raid::Stat stat : raid::all_stats) {
    if (given[stat] != 0) raccoon.stats[stat] = given[stat];
  }
  TRY(raid::check_raccoon(raccoon));
  return save_roster(books, request.hideout_id(), hideout, {&raccoon, 1});
}

Result<v1::RosterReply> carry_out(Books& books, const v1::DismissRaccoonRequest& request) {
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  const raid::RaccoonId id = TRY(books.raccoon(request.hideout_id(), hideout, request.raccoon_id()));
  const Raccoon dismissed = TRY(hideout.dismiss(id));
  return save_roster(books, request.hideout_id(), hideout, {&dismissed, 1});
}

Result<v1::DispatchRaidReply> carry_out(Books& books, const v1::DispatchRaidRequest& request) {
  const raid::Game& game = books.game();
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  const raid::Target* target = TRY(raid::find_target(game, request.target_id()));
  std::vector<raid::RaccoonId> crew = TRY(group_of(books, hideout, request));
  const raid::Order order{{books.head().last_raid + 1},
                          std::move(crew),
                          books.now(),
                          raid::is_daytime(game.calendar, books.now())};
  Random dice = books.dice();
  const raid::Raid raid = TRY(raid::dispatch(hideout, game, *target, order, dice));
  books.head().last_raid = raid.id.value;

  v1::DispatchRaidReply reply;
  reply.set_raid_id(to_string(raid.id));
  *reply.mutable_raid() =
      books.save(request.hideout_id(), hideout, raid, {raid::Step::Kind::dispatched, books.now()});
  reply.set_cursor(books.cursor());
  return reply;
}

Result<v1::DispatchBackupReply> carry_out(Books& books, const v1::DispatchBackupRequest& request) {
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  raid::Raid raid = TRY(books.raid(request.hideout_id(), request.raid_id()));
  const std::vector<raid::RaccoonId> wave = TRY(group_of(books, hideout, request));
  const raid::Step step = TRY(raid::send_backup(raid, hideout, wave, books.now()));

  v1::DispatchBackupReply reply;
  *reply.mutable_raid() = books.save(request.hideout_id(), hideout, raid, step);
  reply.set_in_time(raid.waves.back().arrives_at <= raid.encounter->closes_at);
  reply.set_cursor(books.cursor());
  return reply;
}

Result<v1::ResolveEncounterReply> carry_out(Books& books, const v1::ResolveEncounterRequest& request) {
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  raid::Raid raid = TRY(books.raid(request.hideout_id(), request.raid_id()));
  const std::optional<raid::Step> step = TRY(raid::confirm(raid, hideout, books.now()));
  if (step) books.save(request.hideout_id(), hideout, raid, *step);
  return result_reply<v1::ResolveEncounterReply>(books, raid);
}

Result<v1::LiveEncounterReply> carry_out(Books& books, const v1::BeginLiveEncounterRequest& request) {
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  raid::Raid raid = TRY(books.raid(request.hideout_id(), request.raid_id()));
  const raid::Step step = TRY(raid::begin_live(raid, books.now(), books.on_the_clock(live_lease)));
  books.save(request.hideout_id(), hideout, raid, step);
  return lease_reply(books, raid);
}

Result<v1::LiveEncounterReply> carry_out(Books& books, const v1::RenewLiveEncounterRequest& request) {
  raid::Raid raid = TRY(books.raid(request.hideout_id(), request.raid_id()));
  TRY(raid::renew_live(raid, request.attempt(), books.now(), books.on_the_clock(live_lease)));
  books.save(request.hideout_id(), raid);
  return lease_reply(books, raid);
}

Result<v1::ReportLiveEncounterReply> carry_out(Books& books, const v1::ReportLiveEncounterRequest& request) {
  Hideout hideout = TRY(books.hideout(request.hideout_id()));
  raid::Raid raid = TRY(books.raid(request.hideout_id(), request.raid_id()));
  const raid::LiveOutcome outcome = TRY(wire::read_outcome(request.outcome()));
  const std::optional<raid::Step> step =
      TRY(raid::report_live(raid, hideout, request.attempt(), outcome, books.now()));
  if (step) books.save(request.hideout_id(), hideout, raid, *step);
  return result_reply<v1::ReportLiveEncounterReply>(books, raid);
}

}  // namespace packraid::services
