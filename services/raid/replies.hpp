#pragma once

#include "packraid/v1/raid.pb.h"
#include "services/raid/receipt.hpp"

// The reply to each change, made from its receipt.
namespace packraid::services {

/// In real time: how long a live encounter waits for a session service that has gone silent.
constexpr Millis live_lease{10'000};

v1::CreateHideoutReply reply_to(const v1::CreateHideoutRequest& request, const Receipt& receipt);
v1::LootReply reply_to(const v1::ClaimLootRequest& request, const Receipt& receipt);
v1::LootReply reply_to(const v1::TakeLootRequest& request, const Receipt& receipt);
v1::LootReply reply_to(const v1::GrantLootRequest& request, const Receipt& receipt);
v1::PurchaseReply reply_to(const v1::PurchaseRequest& request, const Receipt& receipt);
v1::RosterReply reply_to(const v1::AddRaccoonsRequest& request, const Receipt& receipt);
v1::RosterReply reply_to(const v1::UpdateRaccoonRequest& request, const Receipt& receipt);
v1::RosterReply reply_to(const v1::DismissRaccoonRequest& request, const Receipt& receipt);
v1::DispatchRaidReply reply_to(const v1::DispatchRaidRequest& request, const Receipt& receipt);
v1::DispatchBackupReply reply_to(const v1::DispatchBackupRequest& request, const Receipt& receipt);
v1::ResolveEncounterReply reply_to(const v1::ResolveEncounterRequest& request, const Receipt& receipt);
v1::LiveEncounterReply reply_to(const v1::BeginLiveEncounterRequest& request, const Receipt& receipt);
v1::LiveEncounterReply reply_to(const v1::RenewLiveEncounterRequest& request, const Receipt& receipt);
v1::ReportLiveEncounterReply reply_to(const v1::ReportLiveEncounterRequest& request, const Receipt& receipt);
v1::ReportRunReply reply_to(const v1::ReportRunRequest& request, const Receipt& receipt);

}  // namespace packraid::services
