#pragma once

#include "tests/services/raid/ledger_fixture.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::testing {

inline v1::PurchaseRequest purchase_of(const std::string& offer, int raccoon = 0) {
  auto request = about<v1::PurchaseRequest>("den");
  request.set_offer_id(offer);
  if (raccoon != 0) request.set_raccoon_id(to_string(raid::RaccoonId{raccoon}));
  return request;
}

inline v1::GrantLootRequest grant_of(const raid::Loot& loot) {
  auto request = about<v1::GrantLootRequest>("den");
  *request.mutable_loot() = wire::to_message(loot);
  return request;
}

/// The calls about offers and grants, for "den".
class EconomyTest : public LedgerTest {
 protected:
  template <class Reply, class Request>
  Reply reply_to(const Request& request, const std::string& id = {}) {
    Reply reply;
    reply.ParseFromString(must(send(request, id)));
    return reply;
  }

  v1::PurchaseMade buy(const std::string& offer, int raccoon = 0) {
    return reply_to<v1::PurchaseReply>(purchase_of(offer, raccoon)).purchase();
  }

  v1::Offer offer(const std::string& id) {
    const v1::ListOffersReply listed = must(ledger->ask(about<v1::ListOffersRequest>("den")));
    for (const v1::Offer& each : listed.offers()) {
      if (each.offer_id() == id) return each;
    }
    throw std::runtime_error(id + " is not listed");
  }

  void dismiss(const v1::Raccoon& raccoon) {
    auto request = about<v1::DismissRaccoonRequest>("den");
    request.set_raccoon_id(raccoon.raccoon_id());
    must(send(request));
  }

  void dismiss_the_roster() {
    const v1::GetHideoutReply before = den();
    for (const v1::Raccoon& raccoon : before.raccoons()) dismiss(raccoon);
  }

  static int number_of(const v1::Raccoon& raccoon) {
    return static_cast<int>(wire::from_message(raccoon).id.value);
  }

  raid::Loot stored() { return wire::from_message(den().store().stored()); }
  raid::Loot claimable() { return wire::from_message(den().store().claimable()); }
  void reload() { ledger->set_game(std::make_shared<raid::GameRules>(game)); }
};

}  // namespace packraid::testing
