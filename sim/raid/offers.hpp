#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/raid/hideout.hpp"

namespace packraid::raid {

/// The free recruit that every game offers to a hideout with nobody left to send.
constexpr std::string_view stray_offer_id = "stray";

/// As it is where content says nothing of it: a copy of the first starter.
Offer default_stray_offer(const HideoutRules& rules);
/// The content's offers, and the stray's last if it is not among them.
std::vector<Offer> all_offers(const GameRules& game);
Result<Offer> find_offer(const GameRules& game, std::string_view id);

int times_bought(const Hideout& hideout, const Offer& offer);
/// 0 if there is no limit.
int max_times(const Offer& offer);
Loot price_after(int times_bought, const Offer& offer);
/// Why the hideout cannot buy the offer now, whichever raccoon it names.
Status check_can_buy(const Hideout& hideout, const Offer& offer, const HideoutRules& rules);

struct PurchaseOrder {
  std::optional<RaccoonId> trainee;
  std::string name;  ///< For a recruit. Empty: the offer's.
  std::optional<Loot> max_price;
  RaccoonId recruit_id;  ///< Higher than any in the hideout.
};

/// What one purchase took and gave.
struct Purchase {
  std::string offer_id;
  Loot paid;
  std::vector<Raccoon> raccoons;  ///< Recruited or trained.
  std::int64_t extra_capacity = 0;
  std::string loadout_id;
};

struct PurchaseOutcome {
  Purchase purchase;
  std::vector<Raccoon> roster_changes;  ///< The purchase's raccoons, after a stray that was given up.
};

/// Takes the price and gives the goods, or leaves the hideout as it was.
Result<PurchaseOutcome> buy(Hideout& hideout, const Offer& offer, const PurchaseOrder& order,
                            const HideoutRules& rules);
/// The part of `buy` that touches neither the store's items nor the roster.
void add_purchase(Purchases& purchases, const Purchase& purchase);

}  // namespace packraid::raid
