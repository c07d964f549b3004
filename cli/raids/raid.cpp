#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/raids/client_command.hpp"
#include "cli/raids/table.hpp"
#include "cli/raids/watch.hpp"
#include "cli/raids/wording.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::cli {
namespace {

using client::RaidClient;

Result<Exit> list_targets(const RaidClient& client, const ClientArguments& arguments) {
  const v1::ListTargetsReply reply = TRY(client.list_targets().wait());
  std::vector<Row> rows{{"id", "name", "difficulty", "metres", "base chance", "threats"}};
  for (const v1::Target& target : reply.targets()) {
    const raid::Destination place = wire::from_message(target.destination());
    std::vector<std::string> threats;
    for (const v1::Threat& threat : target.threats()) {
      threats.push_back(fmt::format("{} ({})", threat.name(), demand_text(wire::from_message(threat))));
    }
    rows.push_back({place.target_id, place.name + (place.rescue ? " (rescue)" : ""),
                    name_of(place.difficulty), fmt::format("{:.0f}", place.distance_m),
                    fmt::format("{:.0f}%", target.base_chance() * 100),
                    fmt::to_string(fmt::join(threats, ", "))});
  }
  return show(arguments, reply, as_table(rows));
}

Result<Exit> show_clock(const RaidClient& client, const ClientArguments& arguments) {
  const v1::GetClockReply reply = TRY(client.get_clock().wait());
  return show(
      arguments, reply,
      fmt::format("It is {:02}:{:02}, {}. The raid clock reads {} and runs at {:g} times real time.\n",
                  reply.minute_of_day() / 60, reply.minute_of_day() % 60, reply.daytime() ? "day" : "night",
                  clock_text(Millis(reply.now_ms())), reply.time_scale()));
}

Result<Exit> send_backup(const RaidClient& client, const ClientArguments& arguments) {
  const std::vector<std::string> wave = TRY(raccoon_ids(client, arguments.hideout, arguments.raccoons));
  const auto reply =
      TRY(client.dispatch_backup(arguments.hideout, arguments.raid, wave, arguments.request_id).wait());
  return show(arguments, reply,
              raid_report(reply.raid(), Millis(reply.raid().waves().rbegin()->sent_at_ms())));
}

Result<Exit> confirm(const RaidClient& client, const ClientArguments& arguments) {
  const auto reply =
      TRY(client.resolve_encounter(arguments.hideout, arguments.raid, arguments.request_id).wait());
  return show(arguments, reply, resolution_text(wire::from_message(reply.raid())) + '\n');
}

Result<Exit> show_raid(const RaidClient& client, const ClientArguments& arguments) {
  const v1::GetRaidReply reply = TRY(client.get_raid(arguments.hideout, arguments.raid).wait());
  return show(arguments, reply, raid_report(reply.raid(), Millis(reply.now_ms())));
}

std::string raid_table(const wire::Repeated<v1::Raid>& raids, Millis now, const char* if_empty) {
  std::vector<Row> rows{{"id", "target", "crew", "status"}};
  for (const v1::Raid& raid : raids) {
    rows.push_back({raid.raid_id(), raid.destination().name(), names_of(wire::from_message(raid.crew())),
                    summary_text(raid, now)});
  }
  return raids.empty() ? if_empty : as_table(rows);
}

Result<Exit> list_active(const RaidClient& client, const ClientArguments& arguments) {
  const v1::GetActiveRaidsReply reply = TRY(client.get_active_raids(arguments.hideout).wait());
  std::string text = raid_table(reply.raids(), Millis(reply.now_ms()), "No raid is under way.\n");
  for (const std::string& id : reply.set_aside_raid_ids())
    text += id + " is damaged and set aside; its crew is out until the ledger is repaired.\n";
  return show(arguments, reply, text);
}

Result<Exit> list_history(const RaidClient& client, const ClientArguments& arguments) {
  const auto reply =
      TRY(client.list_raid_history(arguments.hideout, arguments.page_size, arguments.page_token).wait());
  return show(
      arguments, reply,
      raid_table(reply.raids(), {}, "No raid has completed.\n") + next_page_hint(reply.next_page_token()));
}

Result<Exit> reload(const RaidClient& client, const ClientArguments& arguments) {
  const v1::ReloadContentReply reply = TRY(client.reload_content().wait());
  return show(arguments, reply, reload_text(reply));
}

void add_dispatch(const Command& parent) {
  const auto target = std::make_shared<std::string>();
  const ClientCommand dispatch(parent, "dispatch", "Send a crew to a target");
  dispatch.with_hideout().command().option("target", *target, "The target's id").required();
  dispatch.with_raccoons().with_request_id().on_run(
      [target](const RaidClient& client, const ClientArguments& arguments) -> Result<Exit> {
        const std::vector<std::string> crew = TRY(raccoon_ids(client, arguments.hideout, arguments.raccoons));
        const auto reply = TRY(
            client.dispatch_raid(arguments.hideout, lower_case(*target), crew, arguments.request_id).wait());
        return show(arguments, reply, raid_report(reply.raid(), Millis(reply.raid().dispatched_at_ms())));
      });
}

}  // namespace

void add_raid(const Command& program) {
  const Command raid = program.subcommand("raid", "Send and follow raids on a running server");
  ClientCommand(raid, "targets", "List the places that can be raided").on_run(list_targets);
  ClientCommand(raid, "clock", "Show the game's time").on_run(show_clock);
  add_dispatch(raid);
  ClientCommand(raid, "backup", "Send backup to a pending encounter")
      .with_hideout()
      .with_raid()
      .with_raccoons()
      .with_request_id()
      .on_run(send_backup);
  ClientCommand(raid, "confirm", "Resolve a pending encounter now")
      .with_hideout()
      .with_raid()
      .with_request_id()
      .on_run(confirm);
  ClientCommand(raid, "show", "Show one raid").with_hideout().with_raid().on_run(show_raid);
  ClientCommand(raid, "list", "List the raids under way").with_hideout().on_run(list_active);
  ClientCommand(raid, "history", "List completed raids, latest first")
      .with_hideout()
      .with_pages()
      .on_run(list_history);
  add_raid_watch(raid);
  ClientCommand(raid, "reload", "Make the server read its content again").on_run(reload);
}

}  // namespace packraid::cli
