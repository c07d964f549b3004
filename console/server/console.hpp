#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "services/transport/http/origins.hpp"
#include "sim/core/result.hpp"

namespace packraid::services {
class Server;
}

namespace packraid::console {

struct ConsoleSettings {
  std::string listen;        ///< HOST:PORT; port 0 takes a free one.
  bool or_any_port = false;  ///< Takes a free port if that one is busy.
  bool dev = false;          ///< The server asks for no tokens.
  int max_message_bytes = 0;
  int max_calls = 0;
  std::filesystem::path content;     ///< The game's folder.
  std::filesystem::path recordings;  ///< Where sessions are recorded; empty if they are not.
  /// Where browsers open the console, if `Host` does not say.
  std::vector<services::Origin> origins;
};

/// The admin port: the console's page, /healthz, /metrics, and every call of the server over WebSocket. It
/// runs on its own threads until it is destroyed, which must be before the server is.
class Console {
 public:
  static Result<std::unique_ptr<Console>> start(const ConsoleSettings& settings,
                                                const services::Server& server);
  virtual ~Console() = default;

  /// "http://127.0.0.1:7480/"
  virtual std::string url() const = 0;
};

}  // namespace packraid::console
