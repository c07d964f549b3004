#include "services/raid/replies.hpp"

#include "wire/raid_messages.hpp"

namespace packraid::services {
namespace {

template <class Reply>
Reply with_roster(const Receipt& receipt) {
  Reply reply;
  *reply.mutable_raccoons() = wire::to_message(receipt.raccoons);
  reply.set_cursor(to_string(receipt.cursor));
  return reply;
}

v1::LootReply with_loot(const Receipt& receipt) {
  v1::LootReply reply;
  *reply.mutable_moved() = wire::to_message(receipt.moved);
  *reply.mutable_store() = wire::to_message(receipt.store, receipt.capacity);
  reply.set_cursor(to_string(receipt.cursor));
  return reply;
}

template <class Reply>
Reply with_raid(const Receipt& receipt) {
  Reply reply;
  *reply.mutable_raid() = wire::to_message(receipt.raid.value());
  reply.set_cursor(to_string(receipt.cursor));
  return reply;
}

template <class Reply>
Reply with_result(const Receipt& receipt) {
  auto reply = with_raid<Reply>(receipt);
  if (reply.raid().encounter().has_result()) *reply.mutable_result() = reply.raid().encounter().result();
  return reply;
}

v1::LiveEncounterReply with_lease(const Receipt& receipt) {
  auto reply = with_raid<v1::LiveEncounterReply>(receipt);
  reply.set_attempt(reply.raid().encounter().attempts());
  reply.set_lease_ms(live_lease.count());
  *reply.mutable_on_site() = wire::to_message(receipt.raid->on_site());
  return reply;
}

}  // namespace

v1::CreateHideoutReply reply_to(const v1::CreateHideoutRequest& request, const Receipt& receipt) {
  auto reply = with_roster<v1::CreateHideoutReply>(receipt);
  reply.set_hideout_id(request.hideout_id());
  return reply;
}

v1::LootReply reply_to(const v1::ClaimLootRequest& /*request*/, const Receipt& receipt) {
  return with_loot(receipt);
}

v1::LootReply reply_to(const v1::TakeLootRequest& /*request*/, const Receipt& receipt) {
  return with_loot(receipt);
}

v1::LootReply reply_to(const v1::GrantLootRequest& /*request*/, const Receipt& receipt) {
  return with_loot(receipt);
}

v1::PurchaseReply reply_to(const v1::PurchaseRequest& /*request*/, const Receipt& receipt) {
  v1::PurchaseReply reply;
  *reply.mutable_purchase() = wire::to_message(receipt.purchase.value());
  *reply.mutable_store() = wire::to_message(receipt.store, receipt.capacity);
  reply.set_cursor(to_string(receipt.cursor));
  return reply;
}

v1::RosterReply reply_to(const v1::AddRaccoonsRequest& /*request*/, const Receipt& receipt) {
  return with_roster<v1::RosterReply>(receipt);
}

v1::RosterReply reply_to(const v1::UpdateRaccoonRequest& /*request*/, const Receipt& receipt) {
  return with_roster<v1::RosterReply>(receipt);
}

v1::RosterReply reply_to(const v1::DismissRaccoonRequest& /*request*/, const Receipt& receipt) {
  return with_roster<v1::RosterReply>(receipt);
}

v1::DispatchRaidReply reply_to(const v1::DispatchRaidRequest& /*request*/, const Receipt& receipt) {
  auto reply = with_raid<v1::DispatchRaidReply>(receipt);
  reply.set_raid_id(reply.raid().raid_id());
  return reply;
}

v1::DispatchBackupReply reply_to(const v1::DispatchBackupRequest& /*request*/, const Receipt& receipt) {
  auto reply = with_raid<v1::DispatchBackupReply>(receipt);
  const raid::Wave& wave = receipt.raid->waves.at(receipt.raid->waves.size() - 1);
  reply.set_in_time(wave.arrives_at <= receipt.raid->encounter->closes_at);
  return reply;
}

v1::ResolveEncounterReply reply_to(const v1::ResolveEncounterRequest& /*request*/, const Receipt& receipt) {
  return with_result<v1::ResolveEncounterReply>(receipt);
}

v1::LiveEncounterReply reply_to(const v1::BeginLiveEncounterRequest& /*request*/, const Receipt& receipt) {
  return with_lease(receipt);
}

v1::LiveEncounterReply reply_to(const v1::RenewLiveEncounterRequest& /*request*/, const Receipt& receipt) {
  return with_lease(receipt);
}

v1::ReportLiveEncounterReply reply_to(const v1::ReportLiveEncounterRequest& /*request*/,
                                      const Receipt& receipt) {
  return with_result<v1::ReportLiveEncounterReply>(receipt);
}

v1::ReportRunReply reply_to(const v1::ReportRunRequest& /*request*/, const Receipt& receipt) {
  v1::ReportRunReply reply;
  reply.set_stages_paid(receipt.stages_paid);
  reply.set_outcome(static_cast<v1::RunOutcome>(receipt.run_outcome));
  reply.set_lease_ms(run_lease.count());
  return reply;
}

}  // namespace packraid::services
