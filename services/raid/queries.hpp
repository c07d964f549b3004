#pragma once

#include "services/raid/transaction.hpp"

// The calls that only read the ledger. A list leaves out a record that is damaged or lost.
namespace packraid::services {

Result<v1::ListTargetsReply> answer(const Transaction& transaction, const v1::ListTargetsRequest& request);
Result<v1::GetHideoutReply> answer(const Transaction& transaction, const v1::GetHideoutRequest& request);
Result<v1::ListDepartedReply> answer(const Transaction& transaction, const v1::ListDepartedRequest& request);
Result<v1::GetRaidReply> answer(const Transaction& transaction, const v1::GetRaidRequest& request);
Result<v1::GetActiveRaidsReply> answer(const Transaction& transaction,
                                       const v1::GetActiveRaidsRequest& request);
Result<v1::ListRaidHistoryReply> answer(const Transaction& transaction,
                                        const v1::ListRaidHistoryRequest& request);
Result<v1::ListRunHistoryReply> answer(const Transaction& transaction,
                                       const v1::ListRunHistoryRequest& request);

}  // namespace packraid::services
