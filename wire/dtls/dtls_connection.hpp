#pragma once

#include <openssl/types.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "wire/frames/datagram.hpp"

namespace packraid::wire {

/// The settings of OpenSSL that connections share: DTLS 1.2 with ECDHE and AES-GCM, and nothing resumed or
/// renegotiated. Null if OpenSSL is set up to refuse them.
using DtlsContext = std::shared_ptr<SSL_CTX>;

DtlsContext dtls_server_context(X509& certificate, EVP_PKEY& key);

/// One end of a DTLS connection, with no socket: it is given datagrams, and gives them to a function. Use it
/// from one thread at a time.
class DtlsConnection {
 public:
  using Send = std::function<void(std::string_view datagram)>;
  enum class State : std::uint8_t { handshaking, established, failed };

  /// Trusts only this very certificate, whatever the clock says. Null if it is not PEM, or OpenSSL fails.
  static std::unique_ptr<DtlsConnection> client(const std::string& pinned_certificate);
  /// Null if OpenSSL fails.
  static std::unique_ptr<DtlsConnection> server(const DtlsContext& context);

  DtlsConnection(const DtlsConnection&) = delete;
  DtlsConnection& operator=(const DtlsConnection&) = delete;
  ~DtlsConnection();

  void send_through(Send send) { send_ = std::move(send); }
  State state() const { return state_; }

  /// A server's first step, which keeps nothing of a client until it succeeds: whether this ClientHello has
  /// either cookie. If not, the first is sent.
  bool check_cookie(std::string_view client_hello, const std::string& cookie,
                    const std::string& older_cookie);
  /// Takes the other end's datagram, if any, and sends what is due: the next flight, or a lost one again.
  void handshake(std::string_view datagram = {});

  /// Once established. At most `max_datagram_payload` bytes.
  void send(std::string_view payload);
  /// Once established: its payload, good until the next call. Empty if it is garbage, forged or a replay,
  /// none of which changes anything.
  std::optional<std::string_view> decrypt(std::string_view datagram);

 private:
  friend struct DtlsCallbacks;

  DtlsConnection() = default;
  static std::unique_ptr<DtlsConnection> make(SSL_CTX* context);
  std::optional<std::string_view> read(std::string_view datagram);

  SSL* ssl_ = nullptr;
  State state_ = State::handshaking;
  Send send_;
  std::string_view incoming_;
  X509* pinned_ = nullptr;
  std::array<std::string, 2> cookies_;
  std::array<char, max_datagram_payload> payload_;
};

}  // namespace packraid::wire
