#pragma once

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/buffer.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/role.hpp>
#include <boost/system/error_code.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "services/transport/connections/tls.hpp"

namespace boost::asio::ssl {
class context;
}

namespace packraid::services {

using TlsContext = boost::asio::ssl::context;

/// Fails with BAD_TLS.
Result<std::shared_ptr<TlsContext>> make_tls_context(const TlsIdentity& identity);

/// A client's socket, plain or with TLS. It hides which, and the types of handlers and buffers, so that Beast
/// is instantiated over one stream, and Asio's TLS for one handler. One read and one write may be pending.
class ClientStream {
 public:
  using executor_type = boost::asio::any_io_executor;  // NOLINT(readability-identifier-naming): Asio's name.
  using Done = std::function<void(boost::system::error_code, std::size_t bytes)>;

  /// Takes an accepted socket, or closes it if that fails. `tls` is null for plain text.
  static std::optional<ClientStream> adopt(const executor_type& thread, int descriptor,
                                           const std::shared_ptr<TlsContext>& tls);

  executor_type get_executor() const;
  bool is_open() const;

  /// With no TLS, it calls `done` before it returns.
  void handshake(const Done& done);
  void read_some(boost::asio::mutable_buffer into, Done done);
  void write_all(boost::asio::const_buffer bytes, Done done);
  /// Says that no more will be sent, and reads until the client closes too. Closing with bytes unread would
  /// reset the connection, and lose what was last written.
  void shut_down(Done done);
  /// Pending operations fail.
  void close();

  // The rest is what Beast asks of a stream.

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    boost::asio::mutable_buffer first;
    for (const boost::asio::mutable_buffer buffer : boost::beast::buffers_range_ref(buffers)) {
      if (first.size() == 0) first = buffer;
    }
    read_some(first, copyable(std::forward<Handler>(handler)));
  }

  /// The buffers are joined, so that a frame's header and payload make one packet and one TLS record.
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    const boost::asio::mutable_buffer joined = write_space(boost::asio::buffer_size(buffers));
    boost::asio::buffer_copy(joined, buffers);
    write_all(joined, copyable(std::forward<Handler>(handler)));
  }

  template <class Handler>
  friend void async_teardown(boost::beast::role_type /*role*/, ClientStream& stream, Handler&& handler) {
    stream.shut_down([kept = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
                         boost::system::error_code, std::size_t) { (*kept)(boost::system::error_code()); });
  }

  friend void beast_close_socket(ClientStream& stream) { stream.close(); }

 private:
  struct Socket;
  explicit ClientStream(std::shared_ptr<Socket> socket) : socket_(std::move(socket)) {}

  template <class Handler>
  static Done copyable(Handler&& handler) {
    return [kept = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
               boost::system::error_code failed, std::size_t bytes) { (*kept)(failed, bytes); };
  }

  /// Room for the next write, which may be less than is wanted.
  boost::asio::mutable_buffer write_space(std::size_t wanted_bytes);

  std::shared_ptr<Socket> socket_;
};

}  // namespace packraid::services
