#include "cli/raids/client_command.hpp"

#include <google/protobuf/util/json_util.h>

#include <charconv>

#include "client/grpc/connect.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/raid/raccoon.hpp"

namespace packraid::cli {
namespace {

// A person at a terminal would sooner hear that the server is down than wait for it.
constexpr client::RetryPolicy patience{.attempt_timeout = Millis(30'000), .give_up_after = Millis(2000)};

Result<std::string> id_by_name(const v1::GetHideoutReply& hideout, const std::string& name) {
  std::vector<std::string> known;
  std::vector<std::string> matches;
  for (const auto* group : {&hideout.raccoons(), &hideout.captured()}) {
    for (const v1::Raccoon& raccoon : *group) {
      known.push_back(raccoon.name());
      if (lower_case(raccoon.name()) == lower_case(name)) matches.push_back(raccoon.raccoon_id());
    }
  }
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) {
    return fail("RACCOON_NOT_FOUND", "no living raccoon of hideout {} is named {}{}",
                in_quotes(hideout.hideout_id()), in_quotes(name), suggest(name, known));
  }
  return fail("NAME_AMBIGUOUS", "both {} and {} are named {}; give the id", matches[0], matches[1],
              in_quotes(name));
}

Result<v1::LootStack> parse_stack(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  const char* end = text.data() + text.size();
  std::int64_t amount = 0;
  if (equals == std::string::npos || std::from_chars(text.data() + equals + 1, end, amount).ptr != end ||
      amount <= 0) {
    return fail("BAD_LOOT", "{} is not ITEM=AMOUNT, such as fish=3", in_quotes(text));
  }
  v1::LootStack stack;
  stack.set_item(lower_case(text.substr(0, equals)));
  stack.set_amount(amount);
  return stack;
}

}  // namespace

ClientCommand::ClientCommand(const Command& parent, const std::string& name, const std::string& about)
    : command_(parent.subcommand(name, about)) {
  command_.option("--server", arguments_->server, "The server, as HOST:PORT").environment("PACKRAID_SERVER");
  arguments_->connection.add_to(command_);
  command_.flag("--json", arguments_->json, "Print the service's own messages as JSON");
}

const ClientCommand& ClientCommand::with_hideout() const {
  command_.option("hideout", arguments_->hideout, "The hideout's id").required();
  return *this;
}

const ClientCommand& ClientCommand::with_raid() const {
  command_.option("raid", arguments_->raid, "The raid's id").required();
  return *this;
}

const ClientCommand& ClientCommand::with_raccoons() const {
  command_.option("raccoons", arguments_->raccoons, "Names or ids").required().comma_separated();
  return *this;
}

const ClientCommand& ClientCommand::with_session() const {
  command_.option("session", arguments_->session, "The session's id").required();
  return *this;
}

const ClientCommand& ClientCommand::with_request_id() const {
  return with_request_id(
      "Makes the change happen once, however often it is run. Give raccoons by id, since a name may change "
      "or go");
}

const ClientCommand& ClientCommand::with_request_id(const std::string& about) const {
  command_.option("--request-id", arguments_->request_id, about);
  return *this;
}

const ClientCommand& ClientCommand::with_pages() const {
  command_.option("--page-size", arguments_->page_size, "How many to show; 20 by default").range(1, 100);
  command_.option("--page-token", arguments_->page_token, "Where the page before ended");
  return *this;
}

void ClientCommand::on_run(Action action) const {
  command_.on_run([arguments = arguments_, action = std::move(action)]() -> Result<Exit> {
    const client::ChannelSettings connection = TRY(arguments->connection.settings());
    return action(client::RaidClient(client::connect(arguments->server, connection), patience), *arguments);
  });
}

void ClientCommand::on_run(SessionAction action) const {
  on_run([action = std::move(action)](const client::RaidClient& raids, const ClientArguments& arguments) {
    return action(client::SessionClient(raids.channel(), patience), arguments);
  });
}

Result<wire::Repeated<v1::LootStack>> parse_loot(const std::vector<std::string>& stacks) {
  wire::Repeated<v1::LootStack> loot;
  for (const std::string& stack : stacks) loot.Add(TRY(parse_stack(stack)));
  return loot;
}

std::string to_json(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;
  std::string json;
  google::protobuf::util::MessageToJsonString(message, &json, options);
  return json;
}

Exit show(const ClientArguments& arguments, const google::protobuf::Message& reply, const std::string& text) {
  fmt::print("{}", arguments.json ? to_json(reply) + '\n' : text);
  return Exit::fine;
}

std::string next_page_hint(const std::string& token) {
  return token.empty() ? "" : fmt::format("For more, add --page-token {}\n", token);
}

Result<std::vector<std::string>> raccoon_ids(const client::RaidClient& client, const std::string& hideout,
                                             const std::vector<std::string>& typed) {
  const v1::GetHideoutReply roster = TRY(client.get_hideout(hideout).wait());
  std::vector<std::string> ids = typed;
  for (std::string& id : ids) {
    if (!raid::parse_raccoon_id(id)) id = TRY(id_by_name(roster, id));
  }
  return ids;
}

}  // namespace packraid::cli
