#include "services/common/grpc_server.hpp"

#include <absl/synchronization/mutex.h>
#include <google/protobuf/descriptor.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>
#include <unordered_map>

#include "services/common/grpc_call.hpp"
#include "services/common/metrics.hpp"
#include "services/common/nap.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto sweep_interval = 1s;
constexpr auto shutdown_grace = 1s;
constexpr auto stuck_after = 10s;
constexpr int most_reflection_threads = 16;

bool takes_one_request(std::string route) {
  std::ranges::replace(route, '/', '.');
  const auto* method = google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(route.substr(1));
  return method != nullptr && !method->client_streaming();
}

void tune(grpc::ServerBuilder& builder, const GrpcSettings& settings) {
  const auto ms = [](Millis span) { return static_cast<int>(span.count()); };
  // Reflection is gRPC's own service: it takes a thread for each stream, and no gate stands before it.
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(most_reflection_threads));
  builder.SetMaxReceiveMessageSize(settings.most_request_bytes);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // Or a second server would share the port.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);  // Its pings cost as much as small messages.
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, ms(settings.keepalive_interval));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, ms(settings.keepalive_timeout));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             ms(std::min<Millis>(settings.keepalive_interval / 2, 900ms)));
}

std::shared_ptr<grpc::ServerCredentials> credentials_for(const std::optional<TlsIdentity>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({tls->key, tls->chain});
  return grpc::SslServerCredentials(options);
}

void set_up_grpc() {
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();  // The linker drops it otherwise.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  gpr_set_log_function(
      [](gpr_log_func_args* entry) { spdlog::debug("grpc: {}", in_quotes(entry->message, 2000)); });
}

class QueueServer final : public GrpcServer {
 public:
  QueueServer(const Router& router, int most_calls) : router_(router), most_calls_(most_calls) {}

  Status listen(const GrpcSettings& settings) {
    const std::string host = TRY(host_of(settings.listen));
    grpc::ServerBuilder builder;
    int port = 0;
    builder.AddListeningPort(settings.listen, credentials_for(settings.tls), &port);
    if (settings.tls) {
      own_address_ = fmt::format("unix-abstract:packraid-{:x}", std::random_device()());
      builder.AddListeningPort(own_address_, grpc::InsecureServerCredentials());
    }
    tune(builder, settings);
    for (const auto& [name, handler] : router_.methods()) {
      RawService& service = services_[name.substr(0, name.rfind('/'))];
      methods_.push_back({&name, &service, service.add(name), takes_one_request(name)});
    }
    for (auto& [name, service] : services_) builder.RegisterService(&service);
    queue_ = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    thread_ = std::thread([this] { drain_queue(); });
    if (!server_) {
      return fail(Code::failed_precondition, "CANNOT_LISTEN",
                  "cannot listen on {}: the port is in use, or the address is not one of this machine's",
                  in_quotes(settings.listen));
    }
    address_ = fmt::format("{}:{}", host, port);
    if (!settings.tls) own_address_ = address_;
    for (const RawMethod& method : methods_) await_client(method);
    return {};
  }

  ~QueueServer() override {
    if (!queue_) return;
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

 private:
  struct Entry {
    std::shared_ptr<ServerCall> call;
    bool started = false;
  };

  std::vector<std::shared_ptr<ServerCall>> started_calls() {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<ServerCall>> started;
    for (const auto& [key, entry] : calls_) {
      if (entry.started) started.push_back(entry.call);
    }
    return started;
  }

  void await_client(const RawMethod& method) {
    auto call = std::make_shared<ServerCall>(method);
    {
      const std::lock_guard lock(mutex_);
      calls_[call.get()] = {call};
    }
    call->await_client(queue_.get());
  }

  void accept(ServerCall& accepted) {
    await_client(accepted.method());
    std::shared_ptr<ServerCall> call;
    {
      const std::lock_guard lock(mutex_);
      Entry& entry = calls_.at(&accepted);
      entry.started = true;
      call = entry.call;
    }
    const bool too_many = ++open_calls_ > most_calls_;
    if (!too_many && !stopping_) return call->start(router_.open(*call->method().name, call->caller(), call));
    if (too_many) refusals("TOO_MANY_CALLS").Increment();
    call->finish(stopping_ ? server_stopping()
                           : fail(Code::resource_exhausted, "TOO_MANY_CALLS", "{} calls are open already",
                                  most_calls_));
    call->start(std::make_unique<StreamListener>());
  }

  void forget(ServerCall* call) {
    const std::lock_guard lock(mutex_);
    if (calls_.extract(call).mapped().started) --open_calls_;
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

  grpc::CompletionQueue::NextStatus handle_next(Millis most_wait) {
    const gpr_timespec deadline = most_wait == Millis::zero()
                                      ? gpr_time_0(GPR_CLOCK_MONOTONIC)
                                      : gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                                                     gpr_time_from_millis(most_wait.count(), GPR_TIMESPAN));
    void* tag = nullptr;
    bool ok = false;
    const auto event = queue_->AsyncNext(&tag, &ok, deadline);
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

  const Router& router_;
  const int most_calls_;
  std::map<std::string, RawService> services_;
  std::vector<RawMethod> methods_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
  std::string own_address_;
  std::atomic<int> open_calls_ = 0;
  std::atomic<bool> stopping_ = false;
  std::atomic<Clock::time_point> next_sweep_ = Clock::now();
  NapRule naps_;  // The queue's thread only.

  std::mutex mutex_;
  std::unordered_map<ServerCall*, Entry> calls_;
  std::condition_variable all_gone_;
  std::thread thread_;
};

}  // namespace

Result<std::string> host_of(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  const char* end = address.data() + address.size();
  std::uint16_t port = 0;
  if (colon != std::string::npos && colon > 0) {
    const auto parsed = std::from_chars(address.data() + colon + 1, end, port);
    if (parsed.ec == std::errc() && parsed.ptr == end) return address.substr(0, colon);
  }
  return fail(Code::invalid_argument, "BAD_ADDRESS", "{} is not HOST:PORT, such as 127.0.0.1:7400",
              in_quotes(address));
}

Result<std::unique_ptr<GrpcServer>> GrpcServer::start(const Router& router, const GrpcSettings& settings) {
  static std::once_flag once;
  std::call_once(once, set_up_grpc);
  auto server = std::make_unique<QueueServer>(router, settings.most_calls);
  TRY(server->listen(settings));
  return {std::move(server)};
}

}  // namespace packraid::services
