#include "sim/raid/offers.hpp"

#include <algorithm>
#include <limits>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::raid {
namespace {

Status check_stranded(const Hideout& hideout) {
  for (const Raccoon& raccoon : hideout.raccoons) {
    if (raccoon.standing != Standing::idle && raccoon.standing != Standing::raiding) continue;
    return fail("NOT_STRANDED", "a stray joins only a hideout that has nobody left, and {} is {}",
                describe(raccoon), name_of(raccoon.standing));
  }
  return {};
}

Status check_available(const Hideout& hideout, const Offer& offer, const HideoutRules& rules) {
  if (offer.id == stray_offer_id) return check_stranded(hideout);
  const auto* unlock = std::get_if<LoadoutUnlock>(&offer.goods);
  if (unlock != nullptr && hideout.purchases.loadout_ids.contains(unlock->loadout_id))
    return fail("SOLD_OUT", "the hideout has the loadout {} already", in_quotes(unlock->loadout_id));
  if (offer.max_times > 0 && times_bought(hideout, offer) >= offer.max_times) {
    return fail("SOLD_OUT", "the hideout has bought {} as often as it may, which is {}", in_quotes(offer.id),
                offer.max_times);
  }
  return std::holds_alternative<Raccoon>(offer.goods) ? hideout.check_room_for(1, rules) : Status();
}

Status check_affordable(const LootStore& store, const Loot& price) {
  for (const auto& [item, amount] : price) {
    const std::int64_t stored = amount_of(store.stored, item);
    if (stored >= amount) continue;
    const std::int64_t claimable = amount_of(store.claimable, item);
    return fail("NOT_ENOUGH_LOOT", "it costs {} of {}, and the store holds {}{}", amount, in_quotes(item),
                stored, claimable > 0 ? fmt::format("; {} more must be claimed first", claimable) : "");
  }
  return {};
}

Status check_within(const Loot& max_price, const Loot& price) {
  for (const auto& [item, amount] : price) {
    if (amount <= amount_of(max_price, item)) continue;
    return fail("PRICE_CHANGED", "it costs {} of {}, and max_price allows {}", amount, in_quotes(item),
                amount_of(max_price, item));
  }
  return {};
}

Status check_order_suits(const Offer& offer, const PurchaseOrder& order) {
  const bool trains = std::holds_alternative<Training>(offer.goods);
  if (trains && !order.trainee)
    return fail("BAD_REQUEST", "{} is training, so it needs a raccoon_id", in_quotes(offer.id));
  if (!trains && order.trainee)
    return fail("BAD_REQUEST", "{} is not training, so it takes no raccoon_id", in_quotes(offer.id));
  if (!order.name.empty() && !std::holds_alternative<Raccoon>(offer.goods))
    return fail("BAD_REQUEST", "{} is not a recruit, so it takes no name", in_quotes(offer.id));
  return {};
}

Result<Raccoon> take_on(Hideout& hideout, Raccoon recruit, const PurchaseOrder& order) {
  recruit.id = order.recruit_id;
  if (!order.name.empty()) recruit.name = order.name;
  TRY(check_raccoon(recruit));
  return hideout.raccoons.emplace_back(std::move(recruit));
}

Result<Raccoon> train(Hideout& hideout, RaccoonId id, const Training& training) {
  Raccoon& raccoon = *TRY(hideout.find_idle(id));
  int& stat = raccoon.stats[training.stat];
  if (stat >= training.up_to) {
    return fail("FULLY_TRAINED", "the {} of {} is {}, and this training goes up to {}",
                name_of(training.stat), describe(raccoon), stat, training.up_to);
  }
  stat = std::min(stat + training.gain, training.up_to);
  return raccoon;
}

Status give_goods(Hideout& hideout, const Offer& offer, const PurchaseOrder& order, Purchase& purchase) {
  if (const auto* recruit = std::get_if<Raccoon>(&offer.goods))
    purchase.raccoons.push_back(TRY(take_on(hideout, *recruit, order)));
  if (const auto* training = std::get_if<Training>(&offer.goods))
    purchase.raccoons.push_back(TRY(train(hideout, order.trainee.value(), *training)));
  if (const auto* extra = std::get_if<ExtraCapacity>(&offer.goods)) purchase.extra_capacity = extra->amount;
  if (const auto* unlock = std::get_if<LoadoutUnlock>(&offer.goods)) purchase.loadout_id = unlock->loadout_id;
  return {};
}

/// Or a player could have stray after stray captured, and rescue them all. It also keeps a roster within one
/// of its limit.
std::optional<Raccoon> give_up_captured_stray(Hideout& hideout) {
  if (!hideout.purchases.stray) return std::nullopt;
  const Result<Raccoon> dismissed = hideout.dismiss(*hideout.purchases.stray);
  return dismissed ? std::optional(*dismissed) : std::nullopt;
}

}  // namespace

Offer default_stray_offer(const HideoutRules& rules) {
  return {.id = std::string(stray_offer_id),
          .name = "Take in a stray",
          .description = "Free, for a hideout that has nobody left to send.",
          .goods = rules.starters.at(0)};
}

std::vector<Offer> all_offers(const GameRules& game) {
  std::vector<Offer> offers = game.offers;
  if (std::ranges::find(offers, stray_offer_id, &Offer::id) == offers.end())
    offers.push_back(default_stray_offer(game.hideout));
  return offers;
}

Result<Offer> find_offer(const GameRules& game, std::string_view id) {
  std::vector<std::string> known;
  for (Offer& offer : all_offers(game)) {
    if (offer.id == id) return std::move(offer);
    known.push_back(offer.id);
  }
  return fail("OFFER_NOT_FOUND", "there is no offer {}{}", in_quotes(id), suggest(id, known));
}

int times_bought(const Hideout& hideout, const Offer& offer) {
  const auto found = hideout.purchases.times.find(offer.id);
  return found == hideout.purchases.times.end() ? 0 : found->second;
}

int max_times(const Offer& offer) {
  return std::holds_alternative<LoadoutUnlock>(offer.goods) ? 1 : offer.max_times;
}

Loot price_after(int times_bought, const Offer& offer) {
  Loot price = offer.price;
  if (times_bought == 0) return price;
  for (const auto& [item, step] : offer.price_step)
    price[item] = std::min(price[item] + step * times_bought, max_held_amount);
  return price;
}

Status check_can_buy(const Hideout& hideout, const Offer& offer, const HideoutRules& rules) {
  TRY(check_available(hideout, offer, rules));
  return check_affordable(hideout.store, price_after(times_bought(hideout, offer), offer));
}

Result<PurchaseOutcome> buy(Hideout& hideout, const Offer& offer, const PurchaseOrder& order,
                            const HideoutRules& rules) {
  Purchase purchase{offer.id, price_after(times_bought(hideout, offer), offer)};
  TRY(check_order_suits(offer, order));
  TRY(check_available(hideout, offer, rules));
  if (order.max_price) TRY(check_within(*order.max_price, purchase.paid));
  TRY(check_affordable(hideout.store, purchase.paid));

  Hideout after = hideout;
  TRY(after.store.take(purchase.paid));
  TRY(give_goods(after, offer, order, purchase));
  std::vector<Raccoon> changed = purchase.raccoons;
  if (offer.id == stray_offer_id) {
    if (const std::optional<Raccoon> given_up = give_up_captured_stray(after))
      changed.insert(changed.begin(), *given_up);
  }
  add_purchase(after.purchases, purchase);
  hideout = std::move(after);
  return PurchaseOutcome{std::move(purchase), std::move(changed)};
}

void add_purchase(Purchases& purchases, const Purchase& purchase) {
  int& times = purchases.times[purchase.offer_id];
  if (times < std::numeric_limits<int>::max()) ++times;
  purchases.extra_capacity += purchase.extra_capacity;
  if (!purchase.loadout_id.empty()) purchases.loadout_ids.insert(purchase.loadout_id);
  if (purchase.offer_id == stray_offer_id) purchases.stray = purchase.raccoons.at(0).id;
}

}  // namespace packraid::raid
