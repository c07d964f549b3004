#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/connection_options.hpp"
#include "client/core/raid_client.hpp"

namespace packraid::cli {

/// What the `hideout` and `raid` commands are told. Each reads the part that it asked for.
struct ClientArguments {
  std::string server = default_address;
  ConnectionOptions connection;
  bool json = false;
  std::string request_id;
  std::string hideout;
  std::string raid;
  std::vector<std::string> raccoons;
  int page_size = 0;
  std::string page_token;
};

/// A subcommand that calls a raid service. The methods that add arguments add them in the order called.
class ClientCommand {
 public:
  using Action = std::function<Result<Exit>(const client::RaidClient&, const ClientArguments&)>;

  ClientCommand(const Command& parent, const std::string& name, const std::string& about);

  const ClientCommand& with_hideout() const;
  const ClientCommand& with_raid() const;
  const ClientCommand& with_raccoons() const;
  const ClientCommand& with_request_id() const;
  const ClientCommand& with_pages() const;
  const Command& command() const { return command_; }
  void on_run(Action action) const;

 private:
  Command command_;
  std::shared_ptr<ClientArguments> arguments_ = std::make_shared<ClientArguments>();
};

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
