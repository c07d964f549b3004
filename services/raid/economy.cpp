#include "services/raid/economy.hpp"

#include "sim/core/try.hpp"
#include "sim/raid/offers.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::services {
namespace {

Result<raid::PurchaseOrder> read_order(const Transaction& transaction, raid::Hideout& hideout,
                                       const v1::PurchaseRequest& request) {
  raid::PurchaseOrder order{.name = request.name(), .recruit_id = {transaction.head().last_raccoon + 1}};
  if (!request.raccoon_id().empty())
    order.trainee = TRY(transaction.raccoon(request.hideout_id(), hideout, request.raccoon_id()));
  if (!request.max_price().empty()) order.max_price = TRY(wire::read_loot(request.max_price()));
  return order;
}

/// A client that knows nothing of offers can follow the store and the roster by the first two.
std::vector<LoggedEvent> events_of(const raid::PurchaseOutcome& bought, Millis now) {
  std::vector<LoggedEvent> events;
  if (!bought.purchase.paid.empty())
    events.push_back({.kind = EventKind::loot_taken, .at = now, .loot = bought.purchase.paid});
  if (!bought.roster_changes.empty())
    events.push_back({.kind = EventKind::roster_changed, .at = now, .raccoons = bought.roster_changes});
  events.push_back({.kind = EventKind::offer_purchased, .at = now, .purchase = bought.purchase});
  return events;
}

}  // namespace

Result<Receipt> apply_change(Transaction& transaction, const v1::GrantLootRequest& request) {
  raid::Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  const raid::Loot loot = TRY(wire::read_loot(request.loot()));
  TRY(hideout.store.check_grant(loot));
  const std::int64_t capacity = hideout.store_capacity(transaction.game().hideout);
  const raid::Loot overflow = hideout.store.deposit(loot, capacity);
  TRY(transaction.save(
      request.hideout_id(), hideout,
      {.kind = EventKind::loot_granted, .at = transaction.now(), .loot = loot, .overflow = overflow}));
  return Receipt{
      .cursor = transaction.end_of_log(), .moved = loot, .store = hideout.store, .capacity = capacity};
}

Result<Receipt> apply_change(Transaction& transaction, const v1::PurchaseRequest& request) {
  const raid::GameRules& game = transaction.game();
  raid::Hideout hideout = TRY(transaction.hideout(request.hideout_id()));
  const raid::Offer offer = TRY(raid::find_offer(game, request.offer_id()));
  const raid::PurchaseOrder order = TRY(read_order(transaction, hideout, request));
  const raid::PurchaseOutcome bought = TRY(raid::buy(hideout, offer, order, game.hideout));
  // Each save checks the same hideout, so only the first can fail.
  for (const LoggedEvent& event : events_of(bought, transaction.now()))
    TRY(transaction.save(request.hideout_id(), hideout, event));
  if (hideout.find(order.recruit_id)) transaction.head().last_raccoon = order.recruit_id.value;
  return Receipt{.cursor = transaction.end_of_log(),
                 .store = hideout.store,
                 .capacity = hideout.store_capacity(game.hideout),
                 .purchase = bought.purchase};
}

Result<v1::ListOffersReply> answer(const Transaction& transaction, const v1::ListOffersRequest& request) {
  std::optional<raid::Hideout> hideout;
  if (!request.hideout_id().empty()) hideout = TRY(transaction.hideout(request.hideout_id()));
  v1::ListOffersReply reply;
  for (const raid::Offer& offer : raid::all_offers(transaction.game())) {
    v1::Offer& shown = *reply.add_offers() =
        wire::to_message(offer, hideout ? raid::times_bought(*hideout, offer) : 0);
    if (!hideout) continue;
    if (const Status can_buy = raid::check_can_buy(*hideout, offer, transaction.game().hideout); !can_buy) {
      shown.set_refusal(can_buy.error().reason);
      shown.set_refusal_message(can_buy.error().message);
    }
  }
  reply.set_cursor(to_string(transaction.end_of_log()));
  return reply;
}

Result<v1::ListUnlockedLoadoutsReply> answer(const Transaction& transaction,
                                             const v1::ListUnlockedLoadoutsRequest& request) {
  const Result<raid::Hideout> hideout = transaction.hideout(request.hideout_id());
  v1::ListUnlockedLoadoutsReply reply;
  if (hideout) {
    for (const std::string& id : hideout->purchases.loadout_ids) reply.add_loadout_ids(id);
  } else if (!has_reason(hideout.error(), "HIDEOUT_NOT_FOUND")) {
    return hideout.error();
  }
  return reply;
}

}  // namespace packraid::services
