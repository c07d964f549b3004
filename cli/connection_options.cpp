#include "cli/connection_options.hpp"

#include <cstdlib>

#include "content/files/files.hpp"
#include "services/access/tokens.hpp"
#include "services/transport/connections/tls.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

constexpr std::size_t max_token_file_bytes = 8192;

}  // namespace

// There is no flag for the token itself, since every user of a machine can read its command lines.
void ConnectionOptions::add_to(const Command& command) {
  command.option("--token-file", token_file_, "Holds the token to call with; or set PACKRAID_TOKEN");
  command.option("--keys", keys_, "With no token: the server's keys, to call as an operator")
      .environment("PACKRAID_KEYS");
  add_tls_to(command);
}

void ConnectionOptions::add_tls_to(const Command& command) {
  command.flag("--tls", tls_, "Call over TLS").environment("PACKRAID_TLS");
  command
      .option("--tls-ca", tls_ca_, "Call over TLS, and trust these PEM certificates instead of the system's")
      .environment("PACKRAID_TLS_CA");
}

Result<client::ChannelSettings> ConnectionOptions::settings() const {
  client::ChannelSettings settings;
  settings.token = TRY(token());
  settings.tls = TRY(tls_settings(tls_, tls_ca_));
  return settings;
}

Result<std::function<std::string()>> ConnectionOptions::token() const {
  const char* variable = std::getenv("PACKRAID_TOKEN");
  std::string text = variable != nullptr ? variable : "";
  if (!token_file_.empty()) text = TRY(content::read_file(token_file_, max_token_file_bytes));
  if (!text.empty() || !token_file_.empty())
    return {[given = std::string(without_byte_order_mark(text))] { return given; }};
  if (keys_.empty()) return {nullptr};
  return services::token_minter(TRY(services::KeyFile::open(keys_)), services::Role::server_operator,
                                "command-line");
}

Result<std::optional<client::TlsSettings>> tls_settings(bool asked_for, const std::string& trusted_file) {
  if (trusted_file.empty()) return asked_for ? std::optional(client::TlsSettings()) : std::nullopt;
  return std::optional(client::TlsSettings{TRY(services::read_certificates(trusted_file))});
}

}  // namespace packraid::cli
