#include "services/common/grpc_server.hpp"

#include <absl/synchronization/mutex.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <charconv>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <random>
#include <thread>
#include <unordered_map>

#include "services/common/metrics.hpp"
#include "services/common/nap.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using RawStream = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

constexpr auto sweep_interval = 1s;
constexpr auto most_wait_for_request = 30s;
constexpr auto most_wait_for_reader = 3s;
constexpr auto shutdown_grace = 1s;
// Clients refuse trailers over 8 KiB, and percent-encoding can triple a message.
constexpr std::size_t most_error_bytes = 2400;

/// The methods of one service, every one taken as a stream of bytes in both directions. On the wire the four
/// kinds of call differ only in how many messages they carry.
class RawService final : public grpc::Service {
 public:
  int add(const std::string& method) {
    AddMethod(new grpc::internal::RpcServiceMethod(method.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING,
                                                   nullptr));
    MarkMethodRaw(count_);
    return count_++;
  }
  using Service::RequestAsyncBidiStreaming;

 private:
  int count_ = 0;
};

struct Method {
  const std::string* name;
  RawService* service;
  int index;
};

class ServerCall;

/// An operation on the completion queue.
struct Tag {
  enum class Kind : std::uint8_t { accepted, read, written, finished, done };
  ServerCall* call;
  Kind kind;
};

/// One call: at most one read and one write in flight, and one finish after the last write.
class ServerCall final : public Stream {
 public:
  explicit ServerCall(const Method& method) : method_(method) {}

  const Method& method() const { return method_; }
  bool has_spoken() const { return has_spoken_; }

  void await_client(grpc::ServerCompletionQueue* queue) {
    rpc_->context.AsyncNotifyWhenDone(&done_tag_);
    method_.service->RequestAsyncBidiStreaming(method_.index, &rpc_->context, &rpc_->stream, queue, queue,
                                               &accepted_tag_);
  }

  Caller caller() const {
    const auto& metadata = rpc_->context.client_metadata();
    const auto token = metadata.find("authorization");
    const std::string peer = rpc_->context.peer();  // Such as ipv4:127.0.0.1:50412.
    const std::string address = peer.substr(peer.find(':') + 1);
    return {address.substr(0, address.rfind(':')),
            token == metadata.end() ? "" : std::string(token->second.begin(), token->second.end())};
  }

  void start(std::unique_ptr<StreamListener> listener) {
    listener_ = std::move(listener);
    const std::lock_guard lock(mutex_);
    if (!status_) cancel_at_ = Clock::now() + most_wait_for_request;
    read();
  }

  void send(std::string message) override { queue(std::move(message), std::nullopt); }
  void finish(Status status) override { queue(std::nullopt, std::move(status)); }
  void reply(std::string message) override { queue(std::move(message), Status()); }

  /// Handles a completed operation. Returns whether the call is over and gRPC has let go of it.
  bool completed(Tag::Kind kind, bool ok) {
    if (kind == Tag::Kind::read) on_read(ok);
    if (kind == Tag::Kind::written) on_written(ok);
    {
      const std::lock_guard lock(mutex_);
      if (kind == Tag::Kind::done) over_ = true;
      if (--in_flight_ > 0 || !listener_) return false;
      rpc_.reset();  // Whoever still holds the Stream may outlive gRPC itself.
      outbox_.clear();
    }
    std::exchange(listener_, nullptr)->on_closed();
    return true;
  }

  void cancel_if_overdue(Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    if (!over_ && cancel_at_ && *cancel_at_ < now) rpc_->context.TryCancel();
  }

 private:
  struct Rpc {
    grpc::ServerContext context;
    RawStream stream{&context};
    grpc::ByteBuffer incoming;
  };

  void queue(std::optional<std::string> message, std::optional<Status> status) {
    const std::lock_guard lock(mutex_);
    if (over_ || status_) return;
    if (message) outbox_.push_back(std::move(*message));
    status_ = std::move(status);
    if (status_) cancel_at_ = Clock::now() + most_wait_for_reader;
    write_next();
  }

  void read() {
    if (over_ || status_) return;
    ++in_flight_;
    rpc_->stream.Read(&rpc_->incoming, &read_tag_);
  }

  void write_next() {
    if (over_ || writing_ || (outbox_.empty() && !status_)) return;
    writing_ = true;
    ++in_flight_;
    if (outbox_.empty()) return rpc_->stream.Finish(final_status(), &finished_tag_);

    const grpc::Slice slice(outbox_.front());
    const grpc::ByteBuffer bytes(&slice, 1);
    outbox_.pop_front();
    if (outbox_.empty() && status_ && status_->ok()) {
      rpc_->stream.WriteAndFinish(bytes, {}, grpc::Status::OK, &finished_tag_);
    } else {
      rpc_->stream.Write(bytes, &written_tag_);
    }
  }

  grpc::Status final_status() {
    if (status_->ok()) return grpc::Status::OK;
    const Error& error = status_->error();
    rpc_->context.AddTrailingMetadata("packraid-reason", error.reason);
    return {static_cast<grpc::StatusCode>(error.code),
            error.reason + ": " + error.message.substr(0, most_error_bytes)};
  }

  void on_read(bool ok) {
    if (!ok) return listener_->on_half_close();
    has_spoken_ = true;
    grpc::Slice slice;
    if (rpc_->incoming.TrySingleSlice(&slice).ok() || rpc_->incoming.DumpToSingleSlice(&slice).ok()) {
      listener_->on_message({reinterpret_cast<const char*>(slice.begin()), slice.size()});
    }
    rpc_->incoming.Clear();
    const std::lock_guard lock(mutex_);
    if (!status_) cancel_at_.reset();
    read();
  }

  void on_written(bool ok) {
    if (!ok) return;  // The call is dead. Leaving `writing_` set stops further writes.
    {
      const std::lock_guard lock(mutex_);
      writing_ = false;
      write_next();
      if (writing_ || over_) return;
    }
    listener_->on_drained();
  }

  const Method& method_;
  std::unique_ptr<StreamListener> listener_;  // The queue's thread only.
  bool has_spoken_ = false;                   // Likewise.
  Tag accepted_tag_{this, Tag::Kind::accepted};
  Tag read_tag_{this, Tag::Kind::read};
  Tag written_tag_{this, Tag::Kind::written};
  Tag finished_tag_{this, Tag::Kind::finished};
  Tag done_tag_{this, Tag::Kind::done};

  std::mutex mutex_;
  std::unique_ptr<Rpc> rpc_ = std::make_unique<Rpc>();
  std::deque<std::string> outbox_;
  std::optional<Status> status_;
  std::optional<Clock::time_point> cancel_at_;
  int in_flight_ = 2;  // `accepted` and `done`, which may complete in either order.
  bool writing_ = false;
  bool over_ = false;
};

void tune(grpc::ServerBuilder& builder, const GrpcSettings& settings) {
  const auto ms = [](Millis span) { return static_cast<int>(span.count()); };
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
      methods_.push_back({&name, &service, service.add(name)});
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
    for (const Method& method : methods_) await_client(method);
    return {};
  }

  ~QueueServer() override {
    if (!queue_) return;
    stopping_ = true;
    for (const auto& call : started_calls()) call->finish(stopping_error());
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
  int open_calls() const override { return open_calls_; }

 private:
  struct Entry {
    std::shared_ptr<ServerCall> call;
    bool started = false;
  };

  static Error stopping_error() {
    return {Code::unavailable, "SERVER_STOPPING", "the server is shutting down"};
  }

  std::vector<std::shared_ptr<ServerCall>> started_calls() {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<ServerCall>> started;
    for (const auto& [key, entry] : calls_) {
      if (entry.started) started.push_back(entry.call);
    }
    return started;
  }

  void await_client(const Method& method) {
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
    call->finish(stopping_ ? stopping_error()
                           : fail(Code::resource_exhausted, "TOO_MANY_CALLS", "{} calls are open already",
                                  most_calls_));
    call->start(std::make_unique<StreamListener>());
  }

  void forget(ServerCall* call) {
    const std::lock_guard lock(mutex_);
    if (calls_.extract(call).mapped().started) --open_calls_;
    if (calls_.empty()) all_gone_.notify_all();
  }

  void handle(Tag tag, bool ok) {
    if (tag.kind == Tag::Kind::accepted) {
      if (!ok) return forget(tag.call);  // Shutting down. gRPC sends no `done` for a call that never began.
      accept(*tag.call);
      naps_.call_arrived(Clock::now());
    }
    if (tag.kind == Tag::Kind::read && ok && tag.call->has_spoken()) naps_.stream_spoke();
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
    if (event == grpc::CompletionQueue::GOT_EVENT) handle(*static_cast<Tag*>(tag), ok);
    return event;
  }

  void drain_queue() {
    for (auto next_sweep = Clock::now(); handle_next(sweep_interval) != grpc::CompletionQueue::SHUTDOWN;) {
      const auto now = Clock::now();
      if (naps_.wants_nap(now) && naps_.has_caught_up()) nap();
      if (now < next_sweep) continue;
      for (const auto& call : started_calls()) call->cancel_if_overdue(now);
      next_sweep = now + sweep_interval;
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
  std::vector<Method> methods_;
  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
  std::string own_address_;
  std::atomic<int> open_calls_ = 0;
  std::atomic<bool> stopping_ = false;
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
