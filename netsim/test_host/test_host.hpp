#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/core/channel.hpp"
#include "client/grpc/connect.hpp"
#include "netsim/link/link.hpp"

namespace packraid::content {
class GameLibrary;
}

namespace packraid::netsim {

/// How fast the raid clock runs on a host of the cohort's own.
constexpr double raid_time_scale = 20;

/// The server that bots are tested against, with the link that leads to it and their clock. It must outlive
/// its channels.
class TestHost {
 public:
  virtual ~TestHost() = default;

  virtual Link& link() = 0;
  /// The one that bots are to use.
  virtual wire::Lane lane() const = 0;
  /// A connection of this peer's own, through the link.
  virtual std::shared_ptr<client::Channel> connect(int peer) = 0;
  /// One beside the link, for setting up and looking on.
  virtual std::shared_ptr<client::Channel> connect_directly() = 0;

  virtual Micros now() const = 0;
  /// Lets a few milliseconds go by. Fails if the host has died unasked.
  virtual Status pass_time() = 0;

  /// Whether the host is this cohort's alone. If not, it cannot be killed and gives no recordings.
  virtual bool owns_host() const = 0;
  virtual void kill_host() = 0;
  /// Unless it is running, starts it at the address that it had.
  virtual Status start_host() = 0;
  /// Stops the host, and names whatever of it is left.
  virtual std::vector<std::string> close() = 0;
  /// After `close`: how the link, the bots or a host of the cohort's own fell behind the clock. Empty if none
  /// did.
  virtual std::string starvation() const = 0;
  /// As far as it is written. It is whole after `close`.
  virtual Result<std::string> recording(const std::string& session_id) const = 0;
};

enum class Records : std::uint8_t { no, yes };

/// The host is in this process, on a simulated clock.
Result<std::unique_ptr<TestHost>> open_virtual_test_host(const LinkSettings& link,
                                                         std::shared_ptr<content::GameLibrary> library,
                                                         Records records = Records::yes);

struct SocketTestHostSettings {
  bool packet = false;  ///< Else the proxy link. The packet link must be the first thread of the process.
  std::string server;   ///< HOST:PORT of a deployed host. Empty: start `program serve`.
  client::ChannelSettings connection;
  std::string only;  ///< The one service that is needed, or empty for both.
  std::filesystem::path program;
  std::filesystem::path content;
  std::filesystem::path scratch;  ///< Takes the host's ledger, recordings and host-N.log.
};

Result<std::unique_ptr<TestHost>> open_socket_test_host(const LinkSettings& link,
                                                        const SocketTestHostSettings& settings);

}  // namespace packraid::netsim
