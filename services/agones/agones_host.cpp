#include "services/agones/agones_host.hpp"

#include <spdlog/spdlog.h>

#include <thread>

#include "services/common/address.hpp"
#include "services/common/metrics.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

/// The SDK server answers from its own memory, so asking this often costs Kubernetes nothing.
constexpr Millis sdk_poll_interval{200};
constexpr int polls_between_complaints = 50;
/// One failure is ordinary: an update is refused when an allocation has just made it wrong.
constexpr int failures_before_warning = 3;
constexpr Millis max_wait_for_shutdown{3000};

Status advertise_datagrams(const GameServer& game_server, const std::string& pattern,
                           std::optional<DatagramSettings>& datagrams) {
  if (!datagrams) return {};
  std::string& told = datagrams->advertise;
  const bool names_a_port = told.starts_with(':') || split_address(told).ok();
  if (names_a_port) return {};
  if (Status declared = check_port(game_server, fleet_names::datagram_port); !declared) {
    if (TRY(split_address(datagrams->listen)).port != 0) return declared;
    datagrams.reset();  // It is the one that --dev opens unasked, which a Fleet need not know of.
    return {};
  }
  told = told.empty() ? public_address(game_server, fleet_names::datagram_port, pattern)
                      : fmt::format("{}:{}", told, game_server.ports.at(fleet_names::datagram_port));
  return {};
}

Status advertise(const GameServer& game_server, const std::string& pattern, ServerSettings& server) {
  TRY(check_declarations(game_server));
  if (server.web) TRY(check_port(game_server, fleet_names::web_port));
  TRY(advertise_datagrams(game_server, pattern, server.sessions->datagrams));
  HostSettings& host = server.sessions->host;
  if (host.address.empty()) host.address = public_address(game_server, fleet_names::grpc_port, pattern);
  if (server.web && host.web_address.empty())
    host.web_address = public_address(game_server, fleet_names::web_port, pattern);
  spdlog::info("this is the GameServer {}, at {}", in_quotes(game_server.name), in_quotes(host.address));
  return {};
}

}  // namespace

Result<bool> learn_addresses(const AgonesHostSettings& settings, ServerSettings& server,
                             const std::function<bool(Millis)>& pause) {
  SdkClient sdk(settings.sdk_server);
  for (int attempt = 0;; attempt = (attempt + 1) % polls_between_complaints) {
    const Result<GameServer> game_server = sdk.game_server();
    if (game_server && !game_server->address.empty()) {
      TRY(advertise(*game_server, settings.host_name_pattern, server));
      return true;
    }
    if (attempt == 0) {
      spdlog::info("waiting for Agones' SDK server: {}",
                   game_server ? "the GameServer has no address yet" : game_server.error().message);
    }
    if (!pause(sdk_poll_interval)) return false;
  }
}

AgonesHost::AgonesHost(const AgonesHostSettings& settings, const Server& server)
    : server_(server), sdk_(settings.sdk_server), lifecycle_(settings.lifecycle) {
  loop_.emplace([this](Loop::Clock::time_point now) {
    note_outcome(report(std::chrono::floor<Micros>(now.time_since_epoch())));
    return now + sdk_poll_interval;
  });
}

// NOLINTNEXTLINE(bugprone-exception-escape): a Result throws only if it is read with no check.
AgonesHost::~AgonesHost() {
  loop_.reset();
  for (const auto deadline = Loop::Clock::now() + max_wait_for_shutdown; Loop::Clock::now() < deadline;) {
    if (sdk_.request(StateRequest::shutdown)) {
      // The SDK server is stopped as soon as this process ends, with whatever it has not written.
      const Result<GameServer> game_server = sdk_.game_server();
      if (!game_server || game_server->state == GameServer::State::being_deleted) return;
    }
    std::this_thread::sleep_for(sdk_poll_interval);
  }
  spdlog::warn("Agones has not confirmed the Shutdown, and may take this host for one that failed");
}

Status AgonesHost::report(Micros now) {
  if (server_.alive()) sdk_.ping_health();
  HostObservation seen{.now = now};
  seen.game_server = TRY(sdk_.game_server());
  seen.counter = TRY(sdk_.counter());
  seen.tally = server_.sessions()->tally();
  seen.healthy = server_.healthy();
  set_gauge("packraid_agones_count", "Sessions, and allocations that await theirs, in Agones' counter",
            seen.counter.count);
  set_gauge("packraid_agones_capacity", "That counter's capacity", seen.counter.capacity);

  const HostActions actions = lifecycle_.decide(seen);
  if (actions.stop && !should_stop_.exchange(true)) {
    const bool is_deleted = seen.game_server.state == GameServer::State::being_deleted;
    spdlog::info(is_deleted ? "the GameServer is being deleted"
                            : "the Fleet has retired this host, and it is empty");
  }
  if (actions.counter) {
    TRY(sdk_.update_counter(*actions.counter));
    lifecycle_.counter_updated(*actions.counter);
  }
  if (!actions.state) return {};
  spdlog::info("telling Agones: {}", actions.state == StateRequest::ready ? "Ready" : "Allocated");
  return sdk_.request(*actions.state);
}

void AgonesHost::note_outcome(const Status& reported) {
  if (reported) {
    if (failures_in_a_row_ == failures_before_warning) spdlog::info("Agones' SDK server answers again");
    failures_in_a_row_ = 0;
  } else if (failures_in_a_row_ < failures_before_warning) {
    if (++failures_in_a_row_ == failures_before_warning)
      spdlog::warn("games go on, but Agones' SDK server cannot be told of them: {}",
                   reported.error().message);
  }
  set_gauge("packraid_agones_connected", "1 while Agones' SDK server answers",
            failures_in_a_row_ < failures_before_warning);
}

}  // namespace packraid::services
