#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/connection_options.hpp"
#include "client/core/raid_client.hpp"
#include "client/core/session_client.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::cli {

/// What the `hideout`, `raid` and `session` commands are told. Each reads the part that it asked for.
struct ClientArguments {
  std::string server = default_address;
  ConnectionOptions connection;
  bool json = false;
  std::string request_id;
  std::string hideout;
  std::string raid;
  std::string session;
  std::vector<std::string> raccoons;
  int page_size = 0;
  std::string page_token;
};

/// A subcommand that calls a server. The methods that add arguments add them in the order called.
class ClientCommand {
 public:
  using Action = std::function<Result<Exit>(const client::RaidClient&, const ClientArguments&)>;
  using SessionAction = std::function<Result<Exit>(const client::SessionClient&, const ClientArguments&)>;

  ClientCommand(const Command& parent, const std::string& name, const std::string& about);

  const ClientCommand& with_hideout() const;
  const ClientCommand& with_raid() const;
  const ClientCommand& with_raccoons() const;
  const ClientCommand& with_session() const;
  const ClientCommand& with_request_id() const;
  const ClientCommand& with_request_id(const std::string& about) const;
  const ClientCommand& with_pages() const;
  const Command& command() const { return command_; }
  void on_run(Action action) const;
  void on_run(SessionAction action) const;

 private:
  Command command_;
  std::shared_ptr<ClientArguments> arguments_ = std::make_shared<ClientArguments>();
};

template <class Request>
Request request_from(const ClientArguments& arguments) {
  Request request;
  request.set_request_id(arguments.request_id);
  request.set_hideout_id(arguments.hideout);
  return request;
}

/// Each is ITEM=AMOUNT. Fails with BAD_LOOT.
Result<wire::Repeated<v1::LootStack>> parse_loot(const std::vector<std::string>& stacks);

/// On one line, with the proto's field names.
std::string to_json(const google::protobuf::Message& message);

/// Prints `reply` if JSON was asked for, and otherwise `text`.
Exit show(const ClientArguments& arguments, const google::protobuf::Message& reply, const std::string& text);

/// How to get the next page, if there is one.
std::string next_page_hint(const std::string& token);

/// The ids of raccoons that a person gave by id or by name.
Result<std::vector<std::string>> raccoon_ids(const client::RaidClient& client, const std::string& hideout,
                                             const std::vector<std::string>& typed);

}  // namespace packraid::cli
