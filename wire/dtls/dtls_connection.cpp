#include "wire/dtls/dtls_connection.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <utility>

#include "wire/dtls/records.hpp"

namespace packraid::wire {

/// What OpenSSL calls back.
struct DtlsCallbacks {
  static DtlsConnection& of(BIO* bio) { return *static_cast<DtlsConnection*>(BIO_get_data(bio)); }
  static DtlsConnection& of(const SSL* ssl) { return of(SSL_get_rbio(ssl)); }

  static int read(BIO* bio, char* buffer, int size) {
    const std::string_view datagram = std::exchange(of(bio).incoming_, {});
    BIO_clear_retry_flags(bio);
    if (!datagram.empty()) return static_cast<int>(datagram.copy(buffer, static_cast<std::size_t>(size)));
    BIO_set_retry_read(bio);
    return -1;
  }

  static int write(BIO* bio, const char* datagram, int size) {
    of(bio).send_({datagram, static_cast<std::size_t>(size)});
    return size;
  }

  /// OpenSSL's own BIO for datagrams needs a socket for each connection, and the one in memory needs 3.2.
  static const BIO_METHOD* bio_method() {
    static const BIO_METHOD* const method = [] {
      BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "packraid datagrams");
      if (made == nullptr) return made;
      BIO_meth_set_read(made, read);
      BIO_meth_set_write(made, write);
      BIO_meth_set_ctrl(made,
                        [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
      return made;
    }();
    return method;
  }

  /// OpenSSL would wait a second at first, and up to a minute.
  static unsigned next_timeout_us(SSL* /*ssl*/, unsigned last_us) {
    return std::clamp(2 * last_us, 250'000U, 1'000'000U);
  }

  static int make_cookie(SSL* ssl, unsigned char* cookie, unsigned* size) {
    *size = of(ssl).cookies_[0].copy(reinterpret_cast<char*>(cookie), DTLS1_COOKIE_LENGTH - 1);
    return 1;
  }

  static int is_right_cookie(SSL* ssl, const unsigned char* cookie, unsigned size) {
    for (const std::string& right : of(ssl).cookies_) {
      if (size == right.size() && CRYPTO_memcmp(cookie, right.data(), size) == 0) return 1;
    }
    return 0;
  }

  static int is_pinned(X509_STORE_CTX* chain, void* /*unused*/) {
    const auto* ssl =
        static_cast<SSL*>(X509_STORE_CTX_get_ex_data(chain, SSL_get_ex_data_X509_STORE_CTX_idx()));
    if (X509_cmp(X509_STORE_CTX_get0_cert(chain), of(ssl).pinned_) == 0) return 1;
    X509_STORE_CTX_set_error(chain, X509_V_ERR_CERT_UNTRUSTED);
    return 0;
  }
};

namespace {

DtlsContext new_dtls_context(const SSL_METHOD* method) {
  SSL_CTX* raw = SSL_CTX_new(method);
  if (raw == nullptr) return nullptr;
  DtlsContext context(raw, SSL_CTX_free);
  SSL_CTX_set_options(raw, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET |
                               SSL_OP_NO_COMPRESSION | SSL_OP_CIPHER_SERVER_PREFERENCE);
  SSL_CTX_set_session_cache_mode(raw, SSL_SESS_CACHE_OFF);
  // These two bound what is allocated for a message in fragments, and for writing.
  SSL_CTX_set_max_cert_list(raw, 4096);
  SSL_CTX_set_max_send_fragment(raw, max_dtls_datagram_bytes);
  const bool is_set =
      SSL_CTX_set_min_proto_version(raw, DTLS1_2_VERSION) == 1 &&
      SSL_CTX_set_max_proto_version(raw, DTLS1_2_VERSION) == 1 &&
      SSL_CTX_set_cipher_list(raw, "ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES256-GCM-SHA384") == 1 &&
      SSL_CTX_set1_groups_list(raw, "P-256:X25519") == 1;
  return is_set ? context : nullptr;
}

DtlsContext new_dtls_client_context() {
  DtlsContext context = new_dtls_context(DTLS_client_method());
  if (!context) return nullptr;
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_cert_verify_callback(context.get(), DtlsCallbacks::is_pinned, nullptr);
  return context;
}

/// Errors that stay queued would be taken for those of the thread's next TLS call, such as gRPC's.
struct ClearErrorsAfter {
  ~ClearErrorsAfter() { ERR_clear_error(); }
};

}  // namespace

DtlsContext dtls_server_context(X509& certificate, EVP_PKEY& key) {
  const ClearErrorsAfter clear;
  DtlsContext context = new_dtls_context(DTLS_server_method());
  if (!context || SSL_CTX_use_cert_and_key(context.get(), &certificate, &key, nullptr, 1) != 1)
    return nullptr;
  SSL_CTX_set_mode(context.get(), SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_cookie_generate_cb(context.get(), DtlsCallbacks::make_cookie);
  SSL_CTX_set_cookie_verify_cb(context.get(), DtlsCallbacks::is_right_cookie);
  return context;
}

std::unique_ptr<DtlsConnection> DtlsConnection::make(SSL_CTX* context) {
  if (context == nullptr || DtlsCallbacks::bio_method() == nullptr) return nullptr;
  std::unique_ptr<DtlsConnection> connection(new DtlsConnection);
  SSL* ssl = connection->ssl_ = SSL_new(context);
  BIO* bio = ssl != nullptr ? BIO_new(DtlsCallbacks::bio_method()) : nullptr;
  if (bio == nullptr) return nullptr;
  BIO_set_data(bio, connection.get());
  BIO_set_init(bio, 1);
  SSL_set_bio(ssl, bio, bio);
  SSL_set_mtu(ssl, max_dtls_datagram_bytes);
  DTLS_set_timer_cb(ssl, DtlsCallbacks::next_timeout_us);
  return connection;
}

std::unique_ptr<DtlsConnection> DtlsConnection::client(const std::string& pinned_certificate) {
  const ClearErrorsAfter clear;
  static const DtlsContext& context = *new DtlsContext(new_dtls_client_context());  // Outlives every thread.
  std::unique_ptr<DtlsConnection> connection = make(context.get());
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_mem_buf(pinned_certificate.c_str(), -1),
                                                       BIO_free);
  if (!connection || !text) return nullptr;
  pem_password_cb* const no_passphrase = [](char*, int, int, void*) { return -1; };
  connection->pinned_ = PEM_read_bio_X509(text.get(), nullptr, no_passphrase, nullptr);
  if (connection->pinned_ == nullptr) return nullptr;
  SSL_set_connect_state(connection->ssl_);
  return connection;
}

std::unique_ptr<DtlsConnection> DtlsConnection::server(const DtlsContext& context) {
  const ClearErrorsAfter clear;
  std::unique_ptr<DtlsConnection> connection = make(context.get());
  if (connection) SSL_set_accept_state(connection->ssl_);
  return connection;
}

DtlsConnection::~DtlsConnection() {
  SSL_free(ssl_);
  X509_free(pinned_);
}

bool DtlsConnection::check_cookie(std::string_view client_hello, const std::string& cookie,
                                  const std::string& older_cookie) {
  const ClearErrorsAfter clear;
  const std::unique_ptr<BIO_ADDR, decltype(&BIO_ADDR_free)> unused(BIO_ADDR_new(), BIO_ADDR_free);
  cookies_ = {cookie, older_cookie};
  incoming_ = client_hello;
  const bool has_cookie = unused && DTLSv1_listen(ssl_, unused.get()) == 1;
  incoming_ = {};
  return has_cookie;
}

void DtlsConnection::handshake(std::string_view datagram) {
  if (state_ == State::failed) return;
  if (!encrypted_handshake_records(datagram)) datagram = {};
  if (state_ == State::established) {
    read(datagram);  // If the other end repeats its last flight, OpenSSL repeats this end's.
    return;
  }
  ERR_clear_error();
  const ClearErrorsAfter clear;
  incoming_ = datagram;
  const int result = SSL_do_handshake(ssl_);  // It looks at the timer before it reads.
  incoming_ = {};
  if (result == 1) {
    state_ = State::established;
  } else if (SSL_get_error(ssl_, result) != SSL_ERROR_WANT_READ) {
    state_ = State::failed;
  }
}

void DtlsConnection::send(std::string_view payload) {
  if (state_ != State::established || payload.empty() || payload.size() > max_datagram_payload) return;
  if (SSL_write(ssl_, payload.data(), static_cast<int>(payload.size())) <= 0) ERR_clear_error();
}

std::optional<std::string_view> DtlsConnection::decrypt(std::string_view datagram) {
  if (state_ != State::established || !is_data_record(datagram)) return std::nullopt;
  return read(datagram);
}

std::optional<std::string_view> DtlsConnection::read(std::string_view datagram) {
  if (datagram.empty()) return std::nullopt;
  incoming_ = datagram;
  const int size = SSL_read(ssl_, payload_.data(), static_cast<int>(payload_.size()));
  incoming_ = {};
  if (size > 0) return std::string_view(payload_.data(), static_cast<std::size_t>(size));
  ERR_clear_error();
  return std::nullopt;
}

}  // namespace packraid::wire
