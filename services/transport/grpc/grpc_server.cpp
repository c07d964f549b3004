#include "services/transport/grpc/grpc_server.hpp"

#include <absl/synchronization/mutex.h>
#include <google/protobuf/descriptor.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <linux/tcp.h>
#include <netinet/in.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <unordered_set>

#include "services/common/call_options.hpp"
#include "services/common/cpu_clock.hpp"
#include "services/common/logging.hpp"
#include "services/transport/connections/call_limits.hpp"
#include "services/transport/connections/tcp_listener.hpp"
#include "services/transport/grpc/flood_watch.hpp"
#include "services/transport/grpc/grpc_call.hpp"
#include "services/transport/grpc/grpc_credentials.hpp"
#include "services/transport/grpc/nap.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/system_random.hpp"

namespace packraid::services {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto sweep_interval = 1s;
constexpr auto shutdown_grace = 1s;
constexpr auto stuck_after = 10s;
constexpr auto watch_interval = 20ms;
/// What gRPC may still read from a connection that has been cut off. The kernel would allow megabytes.
constexpr int receive_buffer_bytes = 64 << 10;

std::unordered_set<std::string> routes_with_one_request(const Router& router) {
  std::unordered_set<std::string> routes;
  for (const auto& [route, handler] : router.methods()) {
    const google::protobuf::MethodDescriptor* method = find_call(route);
    if (method != nullptr && !method->client_streaming()) routes.insert(route);
  }
  return routes;
}

void tune(grpc::ServerBuilder& builder, const GrpcSettings& settings) {
  const auto ms = [](Millis span) { return static_cast<int>(span.count()); };
  builder.SetMaxReceiveMessageSize(settings.max_request_bytes);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);  // inflate_request has a limit.
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, ms(settings.handshake_timeout));
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);  // Its pings cost as much as small messages.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, ms(settings.keepalive_interval));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, ms(settings.keepalive_timeout));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             ms(std::min<Millis>(settings.keepalive_interval / 2, 900ms)));
}

void tune_socket(int descriptor, const GrpcSettings& settings) {
  const int unacknowledged_ms = static_cast<int>(settings.keepalive_timeout.count());
  setsockopt(descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT, &unacknowledged_ms, sizeof unacknowledged_ms);
  setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &receive_buffer_bytes, sizeof receive_buffer_bytes);
}

void set_up_grpc() {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  capture_library_logs();
}

class QueueServer final : public GrpcServer {
 public:
  QueueServer(const Router& router, GrpcSettings settings)
      : router_(router), settings_(std::move(settings)) {}

  /// The port is not gRPC's, whose listener has no limits and gives up for good when descriptors run out.
  Status listen() {
    using Source = grpc::ServerBuilder::experimental_type::ExternalConnectionType;
    address_ = TRY(listener_.bind_address(settings_.listen));
    grpc::ServerBuilder builder;
    if (settings_.tls) tls_ = std::make_shared<ReplaceableCredentials>(*settings_.tls);
    acceptor_ = builder.experimental().AddExternalConnectionAcceptor(
        Source::FROM_FD, tls_ ? tls_ : grpc::InsecureServerCredentials());
    builder.AddListeningPort(own_address_, grpc::InsecureServerCredentials());
    tune(builder, settings_);
    builder.RegisterAsyncGenericService(&service_);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    thread_ = std::thread([this] { drain_queue(); });
    if (!server_) return fail("CANNOT_LISTEN", "cannot listen on {}", own_address_);

    await_client();
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch_sockets(stop); });
    listener_.start([this](int descriptor, std::shared_ptr<TcpConnection> /*connection*/) {
      tune_socket(descriptor, settings_);
      grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters accepted{.fd = descriptor};
      acceptor_->HandleNewConnection(&accepted);
    });
    return {};
  }

  ~QueueServer() override {
    if (!queue_) return;
    listener_.stop();
    watcher_ = {};
    stopping_ = true;
    for (const auto& call : started_calls()) call->finish(server_stopping());
    if (server_) server_->Shutdown(std::chrono::system_clock::now() + shutdown_grace);
    {
      // A call that starts an operation on a queue that is shut down aborts the process.
      std::unique_lock lock(mutex_);
      all_gone_.wait(lock, [this] { return calls_.empty(); });
    }
    queue_->Shutdown();
    thread_.join();
  }

  const std::string& address() const override { return address_; }
  const std::string& own_address() const override { return own_address_; }
  bool is_stuck() const override { return Clock::now() - next_sweep_.load() > stuck_after; }
  int open_calls() const override { return open_calls_; }
  void replace_certificate(TlsIdentity identity) override { tls_->replace(std::move(identity)); }

 private:
  struct Entry {
    std::shared_ptr<ServerCall> call;
    bool started = false;
    bool has_slot = false;
    std::shared_ptr<TcpConnection> connection;  ///< Null for the process's own.
  };

  std::vector<std::shared_ptr<ServerCall>> started_calls() {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<ServerCall>> started;
    for (const auto& [key, entry] : calls_) {
      if (entry.started) started.push_back(entry.call);
    }
    return started;
  }

  void await_client() {
    auto call = std::make_shared<ServerCall>(messages_);
    {
      const std::lock_guard lock(mutex_);
      calls_[call.get()] = {call};
    }
    call->await_client(queue_.get(), service_);
  }

  Entry& mark_started(ServerCall& call) {
    const std::lock_guard lock(mutex_);
    Entry& entry = calls_.at(&call);
    entry.started = true;
    ++open_calls_;
    return entry;
  }

  void accept(ServerCall& call) {
    await_client();
    if (routes_with_one_request_.contains(call.route())) call.expect_one_request();
    Entry& entry = mark_started(call);
    const Peer peer = call.peer();
    entry.connection = listener_.find(peer.host, peer.port);
    const Status admitted = admit(entry);
    if (!admitted) call.finish(admitted);
    std::unique_ptr<StreamListener> listener =
        admitted ? router_.open(call.route(), {peer.host, call.authorization()}, entry.call)
                 : std::make_unique<StreamListener>();

    const bool refused = call.is_finished();
    if (refused && std::exchange(entry.has_slot, false)) slots_.give_back(entry.connection.get());
    std::optional<MessageWatch::Handle> watched;
    if (entry.connection && !entry.connection->was_cut_off()) {
      entry.has_slot ? entry.connection->note_token() : slotless_.add(*entry.connection);
      if (!refused) watched = messages_.add(entry.call, entry.connection, entry.has_slot, Clock::now());
    }
    call.start(std::move(listener), watched);
  }

  Status admit(Entry& entry) {
    if (stopping_) return server_stopping();
    if (entry.connection && entry.connection->was_cut_off())
      return fail("UNREACHABLE", "the connection was cut off");
    if (needs_no_token(entry.call->route())) return {};
    TRY(slots_.take(entry.connection.get()));
    entry.has_slot = true;
    return {};
  }

  void forget(ServerCall* call) {
    const std::lock_guard lock(mutex_);
    const Entry entry = std::move(calls_.extract(call).mapped());
    if (entry.started) --open_calls_;
    if (entry.has_slot) slots_.give_back(entry.connection.get());
    if (!entry.has_slot && entry.connection) slotless_.remove(*entry.connection);
    if (calls_.empty()) all_gone_.notify_all();
  }

  void handle(QueueTag tag, bool ok) {
    if (tag.kind == QueueTag::Kind::accepted) {
      if (!ok) return forget(tag.call);  // Shutting down. gRPC sends no `done` for a call that never began.
      accept(*tag.call);
      naps_.call_arrived(Clock::now());
    }
    if (tag.kind == QueueTag::Kind::read && ok && tag.call->has_spoken()) naps_.stream_spoke();
    if (tag.call->completed(tag.kind, ok)) forget(tag.call);
  }

  grpc::CompletionQueue::NextStatus handle_next(Millis max_wait) {
    const gpr_timespec deadline = max_wait == Millis::zero()
                                      ? gpr_time_0(GPR_CLOCK_MONOTONIC)
                                      : gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                                                     gpr_time_from_millis(max_wait.count(), GPR_TIMESPAN));
    void* tag = nullptr;
    bool ok = false;
    const auto event = queue_->AsyncNext(&tag, &ok, deadline);
    ++returns_;
    if (event == grpc::CompletionQueue::GOT_EVENT) handle(*static_cast<QueueTag*>(tag), ok);
    return event;
  }

  void drain_queue() {
    while (handle_next(sweep_interval) != grpc::CompletionQueue::SHUTDOWN) {
      const auto now = Clock::now();
      if (naps_.wants_nap(now) && naps_.has_caught_up()) nap();
      if (now < next_sweep_.load()) continue;
      for (const auto& call : started_calls()) call->cancel_if_overdue(now);
      next_sweep_ = now + sweep_interval;
    }
  }

  void nap() {
    while (naps_.wants_nap(Clock::now())) {
      if (handle_next(Millis::zero()) == grpc::CompletionQueue::GOT_EVENT) continue;
      std::this_thread::sleep_for(NapRule::length);
      naps_.woke();
    }
  }

  void watch_sockets(const std::stop_token& stop) {
    FloodWatch floods(thread_, returns_, listener_);
    while (!stop.stop_requested()) {
      floods.check();
      messages_.check(Clock::now(), cpu_time_of(CLOCK_PROCESS_CPUTIME_ID));
      std::this_thread::sleep_for(watch_interval);
    }
  }

  const Router& router_;
  const std::unordered_set<std::string> routes_with_one_request_ = routes_with_one_request(router_);
  const GrpcSettings settings_;
  const std::shared_ptr<ConnectionLimits> connections_ =
      settings_.connections ? settings_.connections : std::make_shared<ConnectionLimits>();
  TcpListener listener_{*connections_};
  MessageWatch messages_{settings_.max_request_bytes};
  CallSlots slots_{*connections_, settings_.max_calls};  // The queue's thread only.
  SlotlessCalls slotless_{settings_.max_calls + SlotlessCalls::max_per_connection};  // Likewise.

  std::shared_ptr<ReplaceableCredentials> tls_;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor_;
  grpc::AsyncGenericService service_;  // It takes every method, so unknown ones are within the limits too.
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
  const std::string own_address_ = "unix-abstract:packraid-" + wire::system_random_hex(8);
  std::atomic<std::uint64_t> returns_ = 0;  // Of the queue's thread from gRPC.
  std::atomic<int> open_calls_ = 0;
  std::atomic<bool> stopping_ = false;
  std::atomic<Clock::time_point> next_sweep_ = Clock::now();
  NapRule naps_;  // The queue's thread only.

  std::mutex mutex_;
  std::unordered_map<ServerCall*, Entry> calls_;
  std::condition_variable all_gone_;
  std::thread thread_;
  std::jthread watcher_;
};

}  // namespace

Result<std::unique_ptr<GrpcServer>> GrpcServer::start(const Router& router, const GrpcSettings& settings) {
  static std::once_flag once;
  std::call_once(once, set_up_grpc);
  auto server = std::make_unique<QueueServer>(router, settings);
  TRY(server->listen());
  return {std::move(server)};
}

}  // namespace packraid::services
