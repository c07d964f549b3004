#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "services/raid/books.hpp"

namespace packraid::services {

// The calls that change the ledger. Each saves once, as its last act, so a refusal has written nothing.

Result<v1::CreateHideoutReply> carry_out(Books& books, const v1::CreateHideoutRequest& request);
Result<v1::LootReply> carry_out(Books& books, const v1::ClaimLootRequest& request);
Result<v1::LootReply> carry_out(Books& books, const v1::TakeLootRequest& request);
Result<v1::RosterReply> carry_out(Books& books, const v1::AddRaccoonsRequest& request);
Result<v1::RosterReply> carry_out(Books& books, const v1::UpdateRaccoonRequest& request);
Result<v1::RosterReply> carry_out(Books& books, const v1::DismissRaccoonRequest& request);
Result<v1::DispatchRaidReply> carry_out(Books& books, const v1::DispatchRaidRequest& request);
Result<v1::DispatchBackupReply> carry_out(Books& books, const v1::DispatchBackupRequest& request);
Result<v1::ResolveEncounterReply> carry_out(Books& books, const v1::ResolveEncounterRequest& request);
Result<v1::LiveEncounterReply> carry_out(Books& books, const v1::BeginLiveEncounterRequest& request);
Result<v1::LiveEncounterReply> carry_out(Books& books, const v1::RenewLiveEncounterRequest& request);
Result<v1::ReportLiveEncounterReply> carry_out(Books& books, const v1::ReportLiveEncounterRequest& request);

/// Any one of those calls, with its reply serialized.
struct Change {
  std::optional<std::string> request_id;  ///< Empty for a call that can be repeated without harm.
  std::string hideout_id;
  std::string id_scope;   ///< Request ids of different scopes never meet.
  std::string arguments;  ///< Equal for two requests only if they ask for the same thing.
  std::function<Result<std::string>(Books&)> carry_out;
};

template <class Request>
Change make_change(Request request) {
  Change change{.hideout_id = request.hideout_id()};
  if constexpr (requires { request.request_id(); })
    change.request_id = std::exchange(*request.mutable_request_id(), {});
  change.arguments = Request::descriptor()->name() + ':' + request.SerializeAsString();
  change.carry_out = [request = std::move(request)](Books& books) -> Result<std::string> {
    const auto reply = carry_out(books, request);
    if (!reply) return reply.error();
    return reply->SerializeAsString();
  };
  return change;
}

}  // namespace packraid::services
