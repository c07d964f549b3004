#pragma once

#include "services/raid/transaction.hpp"

// The calls about offers and grants.
namespace packraid::services {

Result<Receipt> apply_change(Transaction& transaction, const v1::GrantLootRequest& request);
Result<Receipt> apply_change(Transaction& transaction, const v1::PurchaseRequest& request);

Result<v1::ListOffersReply> answer(const Transaction& transaction, const v1::ListOffersRequest& request);
Result<v1::ListUnlockedLoadoutsReply> answer(const Transaction& transaction,
                                             const v1::ListUnlockedLoadoutsRequest& request);

}  // namespace packraid::services
