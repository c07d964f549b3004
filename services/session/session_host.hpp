#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "services/common/router.hpp"
#include "services/session/recording_sink.hpp"
#include "sim/core/time.hpp"

namespace packraid::client {
class Channel;
}
namespace packraid::content {
class GameLibrary;
}
namespace packraid::session {
class Session;
}
namespace packraid::v1 {
class OrderEnemyReply;
class OrderEnemyRequest;
}  // namespace packraid::v1

namespace packraid::services {

class DatagramPort;

/// A running session, as an operator may see it.
struct LiveSession {
  const std::string& id;
  const std::string& ticket;
  const session::Session& session;
  bool guests_only = false;
  /// With `Detail::status`: a serialized `v1::SessionStatus`, without its id, run and party.
  std::string_view status;
};

enum class Detail : std::uint8_t {
  session,
  status,  ///< That is costly, so it may wait some ticks.
};
using SessionLook = std::function<void(const Result<const LiveSession*>&)>;

/// For a host that replicas may place sessions on. All are called on the session loop.
struct FleetMemberSettings {
  std::function<std::string()> address;  ///< HOST:PORT at which replicas reach it. Empty until it listens.
  std::function<Micros()> unix_time;
  /// Where the players of a placed session are told to play, if `HostSettings::address` is empty. If this is
  /// too, they play through a replica.
  std::function<std::string()> play_address;
};

struct HostSettings {
  bool dev = false;         ///< Accepts setups and seeds, and so the test arena and any level file.
  std::string address;      ///< Where clients are told to play. Empty for wherever they called.
  std::string web_address;  ///< The same for clients of the web port.
  int max_sessions = 500;
  int max_sessions_of_a_player = 4;
  double max_load = 0.7;  ///< The share of their time that the ticking threads may be asked to work.
  /// The clock of `advance`, if that is a real one, for any thread. Without it ticks are not timed, load
  /// refuses nobody, and no thread is started.
  std::function<Micros()> real_time;
  Ticks seat_hold = std::chrono::seconds(30);
  Ticks empty_expiry = std::chrono::seconds(60);
  /// Connects to the raid service. Called on the session loop, when that is first needed. Without it
  /// live encounters and locked loadouts are refused.
  std::function<std::shared_ptr<client::Channel>()> connect_to_raids;
  /// If set, every session is recorded: given its id, returns what takes the bytes of its recording.
  std::function<RecordingSink(const std::string& session_id)> record;
  /// Runs a job that may bake levels. By default it runs at once, on the transport's thread.
  std::function<void(std::function<void()>)> in_background = [](const std::function<void()>& job) { job(); };
  std::optional<FleetMemberSettings> fleet;  ///< It needs `connect_to_raids`.
  std::shared_ptr<DatagramPort> datagrams;   ///< Null for no datagram lane.
  int threads = 1;                           ///< That tick sessions, with the one that calls `advance`.
  /// The CPU time of the thread that calls it, by which work is priced. Empty for the system's.
  std::function<Micros()> cpu_time;
};

/// A host as of its last tick.
struct HostTally {
  int sessions = 0;  ///< With those that are about to open.
  int seats = 0;
  double load = 0;
  bool drained = false;      ///< It is draining, no game is being played, and the ledger has every outcome.
  std::uint64_t opened = 0;  ///< Sessions that it has ever had, or is about to.
  int capacity = 0;          ///< How many it could have now, by `max_sessions` and by load.
  Micros longest_turn{};  ///< How long a slow session, which no tick waits for, has been at one of its own.
};

/// packraid.v1.SessionService, with no clock or socket of its own. Calls from any thread wait in an inbox,
/// and wake nobody, until the session loop, the one thread that calls `advance`, takes them at its next tick.
/// The loop shares the sessions' own work with `HostSettings::threads`.
class SessionHost {
 public:
  /// Bakes every mission and encounter first, unless `lazily`: then the first call that needs one does.
  static Result<std::unique_ptr<SessionHost>> open(std::shared_ptr<content::GameLibrary> library,
                                                   HostSettings settings, bool lazily = false);
  /// Stop the transport first.
  virtual ~SessionHost() = default;

  /// All but ReloadSessionContent, which is a ContentReloader's.
  virtual void add_routes(Router& router) = 0;
  /// Those of FleetHostService but Relay, on a host with `HostSettings::fleet`. They do not check who calls.
  virtual void add_fleet_routes(Router& router) = 0;
  /// What new sessions are made from. From any thread, as is `replace_library`.
  virtual std::shared_ptr<content::GameLibrary> library() const = 0;
  /// Sessions that exist keep what they began with. Bake it first.
  virtual void replace_library(std::shared_ptr<content::GameLibrary> library) = 0;
  /// Calls `look` once, on the session loop, before the next tick at which no session is in the midst of its
  /// own. From any thread.
  virtual void inspect(std::function<void(std::span<const LiveSession>)> look) = 0;
  /// Calls `look` once, on the thread that ticks that session and at its cost. It fails with BAD_TICKET or
  /// TOO_MANY_CALLS. From any thread.
  virtual void inspect_one(const std::string& ticket, Detail detail, SessionLook look) = 0;
  /// Gives the order on the session loop, before the next tick. From any thread. The caller must have
  /// checked that an operator asks.
  virtual void order_enemy(const v1::OrderEnemyRequest& request, Responder<v1::OrderEnemyReply> respond) = 0;
  /// Refuses new sessions from the next tick on. From any thread, as is `tally`.
  virtual void drain() = 0;
  virtual HostTally tally() const = 0;
  /// Runs the ticks that are due at `now`, and returns when the next one is.
  virtual Micros advance(Micros now) = 0;
};

}  // namespace packraid::services
