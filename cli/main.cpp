#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <cstdio>
#include <exception>

#include "cli/commands.hpp"
#include "cli/passwords.hpp"
#include "client/core/channel.hpp"
#include "client/grpc/connect.hpp"
#include "wire/build_id.hpp"

int main(int argc, char** argv) try {
  using namespace packraid::cli;
  const std::vector<std::string> arguments = take_arguments(argc, argv);
  packraid::client::keep_openssl_at_exit();
  spdlog::set_default_logger(spdlog::stderr_logger_mt("packraid"));

  const Command program("packraid", "An authoritative game server for timed raids and co-op sessions.",
                        packraid::wire::build_id());
  // Running the services
  add_demo(program);
  add_serve(program);
  add_health(program);
  add_token(program);
  add_keys(program);
  add_ledger(program);

  // Raids
  add_hideout(program);
  add_raid(program);
  add_explain(program);
  add_balance(program);
  add_check(program);

  // Co-op sessions
  add_session(program);

  // Content and levels
  add_level_commands(program);
  add_script(program);

  // Testing over a lossy link
  add_cohort(program);
  add_netsim(program);
  add_lag(program);
  add_replay(program);

  // Sizing a host
  add_load(program);

  return program.run(arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "packraid: %s\n", error.what());
  return static_cast<int>(packraid::cli::Exit::check_failed);
}
