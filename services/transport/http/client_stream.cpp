#include "services/transport/http/client_stream.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <string>

#include "sim/core/fail.hpp"

namespace packraid::services {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

constexpr std::size_t tls_record_bytes = 16 << 10;  // The most that one holds.

}  // namespace

/// Pending operations share it, since Beast's pings may outlive the stream.
struct ClientStream::Socket : std::enable_shared_from_this<Socket> {
  explicit Socket(const executor_type& thread) : tcp(thread) {}

  auto kept_until(Done done) {
    return [self = shared_from_this(), done = std::move(done)](error_code failed, std::size_t bytes = 0) {
      done(failed, bytes);
    };
  }

  void discard_until_closed(const Done& done) {
    scratch.resize(tls_record_bytes);
    tcp.async_read_some(asio::buffer(scratch),
                        [self = shared_from_this(), done](error_code ended, std::size_t) {
                          ended ? done(ended, 0) : self->discard_until_closed(done);
                        });
  }

  asio::ip::tcp::socket tcp;
  std::shared_ptr<TlsContext> context;
  std::optional<asio::ssl::stream<asio::ip::tcp::socket&>> tls;
  std::string scratch;  ///< What is being written, and at the end what is thrown away.
};

Result<std::shared_ptr<TlsContext>> make_tls_context(const TlsIdentity& identity) {
  auto context = std::make_shared<TlsContext>(TlsContext::tls_server);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  SSL_CTX_set_options(context->native_handle(), SSL_OP_NO_RENEGOTIATION);
  // Clients resume by tickets, which the server need not keep.
  SSL_CTX_set_session_cache_mode(context->native_handle(), SSL_SESS_CACHE_OFF);
  error_code failed;
  std::ignore = context->use_certificate_chain(asio::buffer(identity.chain), failed);
  if (!failed) std::ignore = context->use_private_key(asio::buffer(identity.key), TlsContext::pem, failed);
  if (failed) return fail("BAD_TLS", "the certificate cannot be served over HTTPS: {}", failed.message());
  return context;
}

std::optional<ClientStream> ClientStream::adopt(const executor_type& thread, int descriptor,
                                                const std::shared_ptr<TlsContext>& tls) {
  auto socket = std::make_shared<Socket>(thread);
  error_code failed;
  // Asio wants an IP version, but uses it for nothing that is done here.
  std::ignore = socket->tcp.assign(asio::ip::tcp::v4(), descriptor, failed);
  if (failed) {
    ::close(descriptor);
    return std::nullopt;
  }
  socket->context = tls;
  if (tls) socket->tls.emplace(socket->tcp, *tls);
  return ClientStream(std::move(socket));
}

ClientStream::executor_type ClientStream::get_executor() const { return socket_->tcp.get_executor(); }

bool ClientStream::is_open() const { return socket_->tcp.is_open(); }

void ClientStream::handshake(const Done& done) {
  if (!socket_->tls) return done({}, 0);
  socket_->tls->async_handshake(asio::ssl::stream_base::server, socket_->kept_until(done));
}

void ClientStream::read_some(asio::mutable_buffer into, Done done) {
  if (socket_->tls) return socket_->tls->async_read_some(into, socket_->kept_until(std::move(done)));
  socket_->tcp.async_read_some(into, socket_->kept_until(std::move(done)));
}

void ClientStream::write_all(asio::const_buffer bytes, Done done) {
  if (socket_->tls) return asio::async_write(*socket_->tls, bytes, socket_->kept_until(std::move(done)));
  asio::async_write(socket_->tcp, bytes, socket_->kept_until(std::move(done)));
}

void ClientStream::shut_down(Done done) {
  const auto shut_down_tcp = [socket = socket_, done = std::move(done)](error_code gone, std::size_t) {
    std::ignore = socket->tcp.shutdown(asio::socket_base::shutdown_send, gone);
    socket->discard_until_closed(done);
  };
  if (!socket_->tls) return shut_down_tcp({}, 0);
  // Many clients never answer TLS's notice, so it is sent as if they had spoken first.
  SSL_set_shutdown(socket_->tls->native_handle(), SSL_RECEIVED_SHUTDOWN);
  socket_->tls->async_shutdown(socket_->kept_until(shut_down_tcp));
}

void ClientStream::close() {
  error_code already_closed;
  std::ignore = socket_->tcp.close(already_closed);
}

asio::mutable_buffer ClientStream::write_space(std::size_t wanted_bytes) {
  socket_->scratch.resize(std::min(wanted_bytes, tls_record_bytes));
  return asio::buffer(socket_->scratch);
}

}  // namespace packraid::services
