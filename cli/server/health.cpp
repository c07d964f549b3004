#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/connection_options.hpp"
#include "client/core/pending.hpp"
#include "client/grpc/connect.hpp"
#include "grpc/health/v1/health.pb.h"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

Result<Exit> check_health(const std::string& server, const ConnectionOptions& connection) {
  const client::ChannelSettings settings = TRY(connection.settings());
  using Response = grpc::health::v1::HealthCheckResponse;
  client::Pending<Response> asked(client::connect(server, settings), "/grpc.health.v1.Health/Check",
                                  grpc::health::v1::HealthCheckRequest(),
                                  {.attempt_timeout = Millis(3000), .give_up_after = {}});
  const bool serving = TRY(asked.wait()).status() == Response::SERVING;
  fmt::print("{}\n", serving ? "serving" : "not serving");
  return serving ? Exit::fine : Exit::check_failed;
}

}  // namespace

void add_health(const Command& program) {
  const Command command = program.subcommand("health", "Exit 0 if a server is healthy, else 1");
  const auto server = std::make_shared<std::string>(default_address);
  command.option("--server", *server, "HOST:PORT").environment("PACKRAID_SERVER");
  const auto connection = std::make_shared<ConnectionOptions>();
  connection->add_tls_to(command);
  command.on_run([server, connection] { return check_health(*server, *connection); });
}

}  // namespace packraid::cli
