#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/raids/client_command.hpp"
#include "cli/raids/offer_commands.hpp"
#include "cli/raids/reward_wording.hpp"
#include "cli/raids/wording.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::cli {
namespace {

using client::RaidClient;
using wire::from_message;

/// A raccoon as options describe it. What was left out is empty or 0.
struct Description {
  std::string raccoon;
  std::string name;
  std::string kind;
  raid::PerStat<int> stats;

  void add_options(const Command& command, bool required) {
    std::vector<Option> options{command.option("--class", kind, "Its class")
                                    .one_of({raid::class_names.begin(), raid::class_names.end()})};
    for (const raid::Stat stat : raid::all_stats) {
      options.push_back(command.option(std::string("--") + name_of(stat), stats[stat], "")
                            .range(raid::min_stat, raid::max_stat));
    }
    if (!required) return;
    for (const Option& option : options) option.required();
  }

  template <class Message>
  void fill(Message& message) const {
    const auto index = std::ranges::find(raid::class_names, kind) - raid::class_names.begin();
    const v1::Raccoon described = wire::to_message({.kind = static_cast<raid::Class>(index), .stats = stats});
    message.set_name(name);
    if (!kind.empty()) message.set_raccoon_class(described.raccoon_class());
    *message.mutable_stats() = described.stats();
  }
};

template <class Reply>
Result<Exit> show_raccoons(const ClientArguments& arguments, client::Pending<Reply> pending) {
  const Reply reply = TRY(pending.wait());
  return show(arguments, reply, roster_table(from_message(reply.raccoons())));
}

Result<Exit> show_loot(const ClientArguments& arguments, const char* verb,
                       client::Pending<v1::LootReply> pending) {
  const v1::LootReply reply = TRY(pending.wait());
  return show(
      arguments, reply,
      fmt::format("{} {}.\n{}", verb, loot_text(from_message(reply.moved())), store_text(reply.store())));
}

void add_views(const Command& parent) {
  ClientCommand(parent, "create", "Make a hideout with the starter roster")
      .with_hideout()
      .with_request_id()
      .on_run([](const RaidClient& client, const ClientArguments& arguments) {
        return show_raccoons(arguments, client.create_hideout(arguments.hideout, arguments.request_id));
      });

  ClientCommand(parent, "show", "Show a hideout's raccoons and loot")
      .with_hideout()
      .on_run([](const RaidClient& client, const ClientArguments& arguments) -> Result<Exit> {
        const v1::GetHideoutReply reply = TRY(client.get_hideout(arguments.hideout).wait());
        wire::Repeated<v1::Raccoon> living = reply.raccoons();
        living.MergeFrom(reply.captured());
        std::string text = roster_table(from_message(living)) + '\n' + store_text(reply.store());
        if (!reply.loadout_ids().empty())
          text += fmt::format("Unlocked loadouts: {}\n", fmt::join(reply.loadout_ids(), ", "));
        return show(arguments, reply, text);
      });

  ClientCommand(parent, "departed", "List the raccoons that died or were dismissed")
      .with_hideout()
      .with_pages()
      .on_run([](const RaidClient& client, const ClientArguments& arguments) -> Result<Exit> {
        const auto reply =
            TRY(client.list_departed(arguments.hideout, arguments.page_size, arguments.page_token).wait());
        const std::string text = reply.raccoons().empty() ? "Nobody has departed.\n"
                                                          : roster_table(from_message(reply.raccoons()));
        return show(arguments, reply, text + next_page_hint(reply.next_page_token()));
      });

  ClientCommand(parent, "runs", "List a player's co-op runs, latest first")
      .with_hideout()
      .with_pages()
      .on_run([](const RaidClient& client, const ClientArguments& arguments) -> Result<Exit> {
        const auto reply =
            TRY(client.list_run_history(arguments.hideout, arguments.page_size, arguments.page_token).wait());
        return show(arguments, reply,
                    run_table(reply, arguments.hideout) + next_page_hint(reply.next_page_token()));
      });
}

void add_roster_changes(const Command& parent) {
  const auto described = std::make_shared<Description>();

  const ClientCommand add(parent, "add", "Add a raccoon to the roster");
  add.with_hideout().with_request_id().command().option("name", described->name, "Its name").required();
  described->add_options(add.command(), /*required=*/true);
  add.on_run([described](const RaidClient& client, const ClientArguments& arguments) {
    auto request = request_from<v1::AddRaccoonsRequest>(arguments);
    described->fill(*request.add_recruits());
    return show_raccoons(arguments, client.add_raccoons(request));
  });

  const ClientCommand update(parent, "update", "Change a raccoon's name, class or stats");
  update.with_hideout()
      .with_request_id()
      .command()
      .option("raccoon", described->raccoon, "Its name or id")
      .required();
  update.command().option("--name", described->name, "Its new name");
  described->add_options(update.command(), /*required=*/false);
  update.on_run([described](const RaidClient& client, const ClientArguments& arguments) -> Result<Exit> {
    auto request = request_from<v1::UpdateRaccoonRequest>(arguments);
    request.set_raccoon_id(TRY(raccoon_ids(client, arguments.hideout, {described->raccoon})).front());
    described->fill(request);
    return show_raccoons(arguments, client.update_raccoon(request));
  });

  const ClientCommand dismiss(parent, "dismiss", "Take an idle or captured raccoon off the books");
  dismiss.with_hideout()
      .with_request_id()
      .command()
      .option("raccoon", described->raccoon, "Its name or id")
      .required();
  dismiss.on_run([described](const RaidClient& client, const ClientArguments& arguments) -> Result<Exit> {
    auto request = request_from<v1::DismissRaccoonRequest>(arguments);
    request.set_raccoon_id(TRY(raccoon_ids(client, arguments.hideout, {described->raccoon})).front());
    return show_raccoons(arguments, client.dismiss_raccoon(request));
  });
}

void add_loot_changes(const Command& parent) {
  const auto items = std::make_shared<std::vector<std::string>>();

  const ClientCommand claim(parent, "claim", "Move loot that did not fit into the store");
  claim.with_hideout()
      .with_request_id()
      .command()
      .option("items", *items, "Most wanted first; everything by default")
      .comma_separated();
  claim.on_run([items](const RaidClient& client, const ClientArguments& arguments) {
    auto request = request_from<v1::ClaimLootRequest>(arguments);
    for (const std::string& item : *items) request.add_items(lower_case(item));
    return show_loot(arguments, "Claimed", client.claim_loot(request));
  });

  const ClientCommand take(parent, "take", "Take loot out of the store");
  take.with_hideout()
      .with_request_id()
      .command()
      .option("loot", *items, "ITEM=AMOUNT")
      .required()
      .comma_separated();
  take.on_run([items](const RaidClient& client, const ClientArguments& arguments) -> Result<Exit> {
    auto request = request_from<v1::TakeLootRequest>(arguments);
    *request.mutable_loot() = TRY(parse_loot(*items));
    return show_loot(arguments, "Took", client.take_loot(request));
  });

  const ClientCommand grant(parent, "grant", "Give a hideout loot");
  grant.with_hideout()
      .with_request_id()
      .command()
      .option("loot", *items, "ITEM=AMOUNT")
      .required()
      .comma_separated();
  grant.on_run([items](const RaidClient& client, const ClientArguments& arguments) -> Result<Exit> {
    auto request = request_from<v1::GrantLootRequest>(arguments);
    *request.mutable_loot() = TRY(parse_loot(*items));
    return show_loot(arguments, "Granted", client.grant_loot(request));
  });
}

}  // namespace

void add_hideout(const Command& program) {
  const Command hideout = program.subcommand("hideout", "Look after a hideout on a running server");
  add_views(hideout);
  add_roster_changes(hideout);
  add_loot_changes(hideout);
  add_offer_commands(hideout);
}

}  // namespace packraid::cli
