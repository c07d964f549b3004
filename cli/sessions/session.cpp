#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/raids/client_command.hpp"
#include "cli/raids/wording.hpp"
#include "cli/sessions/session_wording.hpp"
#include "cli/sessions/stage_command.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

using client::SessionClient;

constexpr const char* once_in_ten_minutes = "Makes it happen once, however often it is run in ten minutes";

struct NewSessionOptions {
  std::string mission;
  std::string difficulty;
  std::vector<std::string> guests;
  std::vector<std::string> names;
  std::vector<std::string> loadouts;
  int start_players = 0;
  bool ready_up = false;
  bool backend_owned = false;
};

/// The guest that ID=VALUE is about, and the value. Both may have an "=" of their own.
Result<std::pair<v1::Guest*, std::string>> guest_and_value(v1::CreateSessionRequest& request,
                                                           const std::string& text) {
  v1::Guest* longest = nullptr;
  for (v1::Guest& guest : *request.mutable_guests()) {
    if (!text.starts_with(guest.player_id() + '=')) continue;
    if (longest == nullptr || guest.player_id().size() > longest->player_id().size()) longest = &guest;
  }
  if (longest == nullptr)
    return fail("BAD_REQUEST", "{} is not ID=VALUE with the id of a --guest", in_quotes(text));
  return std::pair(longest, text.substr(longest->player_id().size() + 1));
}

Result<Exit> create_session(const SessionClient& client, const ClientArguments& arguments,
                            const NewSessionOptions& options) {
  v1::CreateSessionRequest request;
  request.set_request_id(arguments.request_id);
  request.set_mission_id(options.mission);
  request.set_difficulty(options.difficulty);
  request.set_start_players(options.start_players);
  request.set_ready_up(options.ready_up);
  request.set_backend_owned(options.backend_owned);
  for (const std::string& id : options.guests) request.add_guests()->set_player_id(id);
  for (const std::string& text : options.names) {
    const auto [guest, name] = TRY(guest_and_value(request, text));
    guest->set_name(name);
  }
  for (const std::string& text : options.loadouts) {
    const auto [guest, loadout] = TRY(guest_and_value(request, text));
    guest->set_loadout_id(loadout);
  }
  const v1::CreateSessionReply reply = TRY(client.create_session(request).wait());
  return show(arguments, reply, invitation_text(reply));
}

void add_session_create(const Command& parent) {
  const auto options = std::make_shared<NewSessionOptions>();
  const ClientCommand create(parent, "create", "Start a session, and print what it takes to join");
  create.with_request_id("Makes one session, however often it is run. Choose one that nobody can guess");
  const Command& command = create.command();
  command.option("mission", options->mission, "The mission's id, such as default").required();
  command.option("--difficulty", options->difficulty, "One of the mission's; its own default by default");
  command.option("--guest", options->guests, "The ids of the only players who may join").comma_separated();
  command.option("--guest-name", options->names, "What the party calls a guest, as ID=NAME");
  command.option("--guest-loadout", options->loadouts, "What a guest must play with, as ID=LOADOUT")
      .comma_separated();
  command.option("--start-players", options->start_players, "How many must be connected for play to begin")
      .range(1, max_seats);
  command.flag("--ready-up", options->ready_up, "Play also waits until every player is ready");
  command.flag("--backend-owned", options->backend_owned, "No player may reset or end it");
  create.on_run([options](const SessionClient& client, const ClientArguments& arguments) {
    return create_session(client, arguments, *options);
  });
}

void add_session_views(const Command& parent) {
  const auto subject = std::make_shared<std::string>();

  const ClientCommand list(parent, "list", "List the server's sessions, oldest first");
  list.with_pages().command().option("--mission", *subject, "Only those of this mission");
  list.on_run([subject](const SessionClient& client, const ClientArguments& arguments) -> Result<Exit> {
    v1::ListLiveSessionsRequest request;
    request.set_mission_id(lower_case(*subject));
    request.set_page_size(arguments.page_size);
    request.set_page_token(arguments.page_token);
    const auto reply = TRY(client.list_live_sessions(request).wait());
    return show(
        arguments, reply,
        session_table(reply.sessions(), "There is no session.\n") + next_page_hint(reply.next_page_token()));
  });

  ClientCommand(parent, "show", "Show one session and who is in it")
      .with_session()
      .on_run([](const SessionClient& client, const ClientArguments& arguments) -> Result<Exit> {
        const auto reply = TRY(client.inspect_session(arguments.session).wait());
        return show(arguments, reply, session_report(reply));
      });

  const ClientCommand find(parent, "find", "Turn a join code into what it takes to join");
  find.command().option("code", *subject, "The join code").required();
  find.on_run([subject](const SessionClient& client, const ClientArguments& arguments) -> Result<Exit> {
    const auto reply = TRY(client.find_session_by_code(*subject).wait());
    return show(arguments, reply, invitation_text(reply));
  });

  const ClientCommand of_player(parent, "of-player",
                                "List the sessions that a player is in, is invited to or started");
  of_player.command().option("player", *subject, "The player's id").required();
  of_player.on_run([subject](const SessionClient& client, const ClientArguments& arguments) -> Result<Exit> {
    const auto reply = TRY(client.list_player_sessions(*subject).wait());
    return show(arguments, reply, session_table(reply.sessions(), "The player has no session here.\n"));
  });
}

void add_session_kick(const Command& parent) {
  const auto asked = std::make_shared<v1::KickPlayerRequest>();
  const auto player = std::make_shared<std::string>();
  const auto seat = std::make_shared<int>();
  const ClientCommand kick(parent, "kick", "Put a player out of a session for good");
  const Command& command = kick.with_session().with_request_id(once_in_ten_minutes).command();
  // Not by name, since a player may choose that of another.
  const Option by_id = command.option("player", *player, "The player's id");
  const Option by_seat = command.option("--seat", *seat, "Instead of an id").range(0, max_seats - 1);
  command.option("--message", *asked->mutable_message(), "What the player is told");
  kick.on_run([=](const SessionClient& client, const ClientArguments& arguments) -> Result<Exit> {
    if (by_id.given() == by_seat.given()) return fail("BAD_REQUEST", "give either a player's id or --seat");
    asked->set_request_id(arguments.request_id);
    asked->set_session_id(arguments.session);
    if (by_id.given()) asked->set_player_id(*player);
    if (by_seat.given()) asked->set_seat(*seat);
    const auto reply = TRY(client.kick_player(*asked).wait());
    std::string text = reply.had_seat() ? "Kicked.\n" : "The player had no seat, and cannot take one.\n";
    if (reply.too_few_guests()) text += "Too few guests are left for play to begin, so end the session.\n";
    return show(arguments, reply, text);
  });
}

void add_session_end(const Command& parent) {
  const auto asked = std::make_shared<v1::EndSessionRequest>();
  const ClientCommand end(parent, "end", "End a session for everyone; cleared stages stay paid");
  end.with_session().with_request_id(once_in_ten_minutes);
  end.command().option("--message", *asked->mutable_message(), "What the players are told");
  end.on_run([asked](const SessionClient& client, const ClientArguments& arguments) -> Result<Exit> {
    asked->set_request_id(arguments.request_id);
    asked->set_session_id(arguments.session);
    return show(arguments, TRY(client.end_session(*asked).wait()), "Ended.\n");
  });
}

}  // namespace

void add_session(const Command& program) {
  const Command session =
      program.subcommand("session", "Start and control co-op sessions on a running server");
  ClientCommand(session, "missions", "List the missions and loadouts")
      .on_run([](const SessionClient& client, const ClientArguments& arguments) -> Result<Exit> {
        const auto reply = TRY(client.list_missions().wait());
        return show(arguments, reply, mission_tables(reply));
      });
  add_session_create(session);
  add_session_views(session);
  add_session_stage(session);
  add_session_kick(session);
  add_session_end(session);
  ClientCommand(session, "reload", "Make the server read its content again")
      .on_run([](const SessionClient& client, const ClientArguments& arguments) -> Result<Exit> {
        const auto reply = TRY(client.reload_content().wait());
        return show(arguments, reply, reload_text(reply));
      });
}

}  // namespace packraid::cli
