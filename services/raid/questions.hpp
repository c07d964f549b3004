#pragma once

#include "services/raid/books.hpp"

// The calls that only read the ledger.
namespace packraid::services {

Result<v1::ListTargetsReply> answer(const Books& books, const v1::ListTargetsRequest& request);
Result<v1::GetHideoutReply> answer(const Books& books, const v1::GetHideoutRequest& request);
Result<v1::ListDepartedReply> answer(const Books& books, const v1::ListDepartedRequest& request);
Result<v1::GetRaidReply> answer(const Books& books, const v1::GetRaidRequest& request);
Result<v1::GetActiveRaidsReply> answer(const Books& books, const v1::GetActiveRaidsRequest& request);
Result<v1::ListRaidHistoryReply> answer(const Books& books, const v1::ListRaidHistoryRequest& request);

}  // namespace packraid::services
