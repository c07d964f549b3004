#include "services/transport/http/http_port.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <thread>

#include "services/transport/http/http_connection.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

class RunningHttpPort final : public HttpPort {
 public:
  RunningHttpPort(std::unique_ptr<TcpListener> listener, const HttpSettings& settings, Site site,
                  std::shared_ptr<TlsContext> tls)
      : state_{settings, std::move(site), {listener->limits(), settings.max_calls}},
        tls_(std::move(tls)),
        listener_(std::move(listener)) {
    listener_->start(std::bind_front(&RunningHttpPort::serve, this));
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): posting throws only when memory has run out.
  ~RunningHttpPort() override {
    listener_->stop();
    boost::asio::post(io_, [this] { state_.connections.stop(); });
    running_.reset();  // The thread, which is joined next, then runs out of work.
  }

  int open_calls() const override { return state_.open_calls; }

  Status replace_certificate(const TlsIdentity& identity) override {
    const std::shared_ptr<TlsContext> tls = TRY(make_tls_context(identity));
    boost::asio::post(io_, [this, tls] { tls_ = tls; });
    return {};
  }

 private:
  void serve(int descriptor, std::shared_ptr<TcpConnection> client) {
    boost::asio::post(io_, [this, descriptor, client = std::move(client)] {
      if (std::optional<ClientStream> stream = ClientStream::adopt(io_.get_executor(), descriptor, tls_))
        serve_http(*std::move(stream), client, state_);
    });
  }

  PortState state_;
  std::shared_ptr<TlsContext> tls_;  // The port's thread only.
  boost::asio::io_context io_{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> running_{io_.get_executor()};
  const std::unique_ptr<TcpListener> listener_;
  std::jthread thread_{[this] { io_.run(); }};
};

}  // namespace

Result<std::unique_ptr<HttpPort>> HttpPort::start(std::unique_ptr<TcpListener> listener,
                                                  const HttpSettings& settings, Site site) {
  std::shared_ptr<TlsContext> tls = settings.tls ? TRY(make_tls_context(*settings.tls)) : nullptr;
  return {std::make_unique<RunningHttpPort>(std::move(listener), settings, std::move(site), std::move(tls))};
}

}  // namespace packraid::services
