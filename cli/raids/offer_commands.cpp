#include "cli/raids/offer_commands.hpp"

#include <fmt/core.h>

#include "cli/raids/client_command.hpp"
#include "cli/raids/reward_wording.hpp"
#include "cli/raids/wording.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

struct PurchaseOptions {
  std::string offer;
  std::string raccoon;
  std::string name;
  std::vector<std::string> max_price;
};

Result<Exit> buy(const client::RaidClient& client, const ClientArguments& arguments,
                 const PurchaseOptions& options) {
  auto request = request_from<v1::PurchaseRequest>(arguments);
  request.set_offer_id(lower_case(options.offer));
  request.set_name(options.name);
  *request.mutable_max_price() = TRY(parse_loot(options.max_price));
  if (!options.raccoon.empty())
    request.set_raccoon_id(TRY(raccoon_ids(client, arguments.hideout, {options.raccoon})).front());
  const v1::PurchaseReply reply = TRY(client.purchase(request).wait());
  return show(arguments, reply,
              fmt::format("Bought {}.\n{}", purchase_text(reply.purchase()), store_text(reply.store())));
}

}  // namespace

void add_offer_commands(const Command& hideout) {
  const auto buyer = std::make_shared<std::string>();
  const ClientCommand offers(hideout, "offers", "List what loot buys");
  offers.command().option("hideout", *buyer, "Whose prices to show; by default, the first prices");
  offers.on_run([buyer](const client::RaidClient& client, const ClientArguments& arguments) -> Result<Exit> {
    const v1::ListOffersReply reply = TRY(client.list_offers(*buyer).wait());
    return show(arguments, reply, offer_table(reply));
  });

  const auto options = std::make_shared<PurchaseOptions>();
  const ClientCommand buying(hideout, "buy", "Pay for an offer out of the store");
  const Command& command = buying.with_hideout().with_request_id().command();
  command.option("offer", options->offer, "The offer's id").required();
  command.option("--raccoon", options->raccoon, "For training: the name or id of an idle raccoon");
  command.option("--name", options->name, "For a recruit: its name");
  command.option("--max-price", options->max_price, "Buy nothing that costs more than this, as ITEM=AMOUNT")
      .comma_separated();
  buying.on_run([options](const client::RaidClient& client, const ClientArguments& arguments) {
    return buy(client, arguments, *options);
  });
}

}  // namespace packraid::cli
