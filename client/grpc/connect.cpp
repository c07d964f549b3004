#include "client/grpc/connect.hpp"

#include <absl/synchronization/mutex.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>
#include <openssl/crypto.h>

#include <algorithm>
#include <deque>
#include <list>
#include <utility>

#include "client/grpc/dtls_sockets.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::client {
namespace {

constexpr std::size_t max_unread_messages = 256;
constexpr int max_reply_bytes = 128 << 20;
/// gRPC cannot wait for a socket that is not its own. So a wait is for datagrams, and looks at gRPC this
/// often.
constexpr Millis stream_check_interval{2};

struct Rpc;

/// An operation on the completion queue.
struct Tag {
  enum class Kind : std::uint8_t { read, written, finished };
  Rpc* rpc;
  Kind kind;
};

/// One call as gRPC sees it. It outlives its Call until the operations in flight have come back.
struct Rpc {
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> unary;  // Instead.
  std::list<Rpc>::iterator entry;
  Tag read_tag{this, Tag::Kind::read};
  Tag written_tag{this, Tag::Kind::written};
  Tag finished_tag{this, Tag::Kind::finished};
  grpc::ByteBuffer incoming;
  grpc::Status status;
  std::deque<std::string> outbox;
  std::deque<std::string> inbox;
  std::string peer;  // The address that answered a stream, as gRPC writes it.
  bool wants_half_close = false;
  bool started = false;  // The headers leave with the first write.
  bool writing = false;
  bool write_closed = false;
  bool reading = false;
  bool read_closed = false;
  bool finished = false;
  bool abandoned = false;

  bool idle() const { return !writing && !reading && read_closed == finished; }

  void start_operations() {
    if (abandoned || read_closed) return;
    if (!writing && !write_closed && (!outbox.empty() || wants_half_close)) write();
    if (started && !reading && inbox.size() < max_unread_messages) {
      reading = true;
      stream->Read(&incoming, &read_tag);
    }
  }

  void write() {
    started = writing = true;
    if (outbox.empty()) {
      write_closed = true;
      return stream->WritesDone(&written_tag);
    }
    const grpc::Slice slice(outbox.front());
    outbox.pop_front();
    stream->Write(grpc::ByteBuffer(&slice, 1), &written_tag);
  }

  void take_incoming() {
    grpc::Slice slice;
    if (incoming.DumpToSingleSlice(&slice).ok()) inbox.emplace_back(slice.begin(), slice.end());
    incoming.Clear();
  }

  void completed(Tag::Kind kind, bool ok) {
    if (kind == Tag::Kind::finished) finished = true;
    if (unary && status.ok()) take_incoming();
    if (kind == Tag::Kind::written) {
      writing = false;
      write_closed |= !ok;
    }
    if (kind == Tag::Kind::read) {
      reading = false;
      if (ok) take_incoming();
      if (ok && peer.empty()) peer = context.peer();
      if (!ok && !abandoned) {
        read_closed = true;
        stream->Finish(&status, &finished_tag);
      }
    }
    start_operations();
  }
};

Status outcome_of(const Rpc& rpc, const std::string& address) {
  if (rpc.status.ok()) return {};
  const auto code = static_cast<Code>(rpc.status.error_code());
  const std::string message = rpc.status.error_message();
  const auto& trailers = rpc.context.GetServerTrailingMetadata();
  if (const auto found = trailers.find("packraid-reason"); found != trailers.end()) {
    const std::string reason(found->second.begin(), found->second.end());
    return Error{code, reason,
                 message.starts_with(reason + ": ") ? message.substr(reason.size() + 2) : message};
  }
  switch (code) {
    // With no reason from the server, the last three are gRPC's names for a stream that a proxy reset.
    case Code::unavailable:
    case Code::cancelled:
    case Code::internal:
    case Code::unknown:
      return fail("UNREACHABLE", "no connection to {}: {}", in_quotes(address), message);
    case Code::deadline_exceeded:
      return fail("TIMED_OUT", "{} did not answer in time", in_quotes(address));
    case Code::unimplemented:
      return fail("UNKNOWN_METHOD", "{} does not serve this call", in_quotes(address));
    default:
      return with_code(code, fail("TRANSPORT", "the call to {} failed: {}", in_quotes(address), message));
  }
}

grpc::ChannelArguments arguments_for(const ChannelSettings& settings) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(max_reply_bytes);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL,
                   1);  // Or all channels of a process share a connection.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, static_cast<int>(settings.keepalive_interval.count()));
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, static_cast<int>(settings.keepalive_timeout.count()));
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (settings.tls && !settings.tls->server_name.empty())
    arguments.SetSslTargetNameOverride(settings.tls->server_name);
  return arguments;
}

std::shared_ptr<grpc::ChannelCredentials> credentials_for(const std::optional<TlsSettings>& tls) {
  if (!tls) return grpc::InsecureChannelCredentials();
  keep_openssl_at_exit();
  return grpc::SslCredentials({.pem_root_certs = tls->trusted,
                               .pem_private_key = tls->private_key,
                               .pem_cert_chain = tls->certificate});
}

/// gRPC aborts on a header that is not printable ASCII, as a token read with its line end is.
std::string bearer(const std::string& token) {
  std::string header = "Bearer " + std::string(trimmed(token));
  std::ranges::replace_if(header, [](char c) { return c < ' ' || c > '~'; }, '?');
  return header;
}

/// Has no thread of its own: the caller's thread drains the completion queue whenever it looks at a call.
class GrpcChannel final : public Channel, public std::enable_shared_from_this<GrpcChannel> {
 public:
  GrpcChannel(const std::string& address, const ChannelSettings& settings)
      : address_(address),
        target_(parse_grpc_target(address)),
        token_(settings.token),
        datagrams_(settings.datagram_bytes),
        stub_(grpc::CreateCustomChannel(address, credentials_for(settings.tls), arguments_for(settings))) {}

  ~GrpcChannel() override {
    while (!rpcs_.empty()) drain(std::chrono::seconds(1));
    queue_.Shutdown();
    drain({});
  }

  std::unique_ptr<Call> open(const std::string& method, std::optional<Millis> timeout) override {
    Rpc& rpc = new_rpc(timeout);
    rpc.context.set_initial_metadata_corked(true);
    rpc.stream = stub_.PrepareCall(&rpc.context, method, &queue_);
    rpc.stream->StartCall(nullptr);
    return std::make_unique<Handle>(shared_from_this(), rpc);
  }

  /// One operation and one write, where a stream takes four and three.
  std::unique_ptr<Call> ask(const std::string& method, const std::string& request, Millis timeout) override {
    Rpc& rpc = new_rpc(timeout);
    rpc.write_closed = rpc.read_closed = true;
    const grpc::Slice slice(request);
    rpc.unary = stub_.PrepareUnaryCall(&rpc.context, method, grpc::ByteBuffer(&slice, 1), &queue_);
    rpc.unary->StartCall();
    rpc.unary->Finish(&rpc.incoming, &rpc.status, &rpc.finished_tag);
    return std::make_unique<Handle>(shared_from_this(), rpc);
  }

  void wait(Micros timeout) override {
    if (!news_ && datagrams_.empty()) drain(timeout);
    if (!news_ && !datagrams_.empty()) wait_with_datagrams(timeout);
    news_ = false;
  }

  bool carries_datagrams() const override { return target_.has_value(); }

  std::unique_ptr<DatagramSocket> open_datagrams(const v1::DatagramOffer& offer) override {
    if (!target_) return nullptr;
    const auto newest = std::ranges::find_if(rpcs_, [](const Rpc& rpc) { return !rpc.peer.empty(); });
    const auto reached = newest != rpcs_.end() ? parse_grpc_target(newest->peer) : std::nullopt;
    return datagrams_.open(offer, *target_, reached.value_or(*target_));
  }

  void keep_connecting() override { drain({}); }

  Micros now() const override {
    return std::chrono::duration_cast<Micros>(std::chrono::steady_clock::now().time_since_epoch());
  }

 private:
  class Handle final : public Call {
   public:
    Handle(std::shared_ptr<GrpcChannel> channel, Rpc& rpc) : channel_(std::move(channel)), rpc_(rpc) {}
    ~Handle() override {
      rpc_.abandoned = true;
      if (!rpc_.finished) rpc_.context.TryCancel();
      channel_->forget_if_idle(rpc_);
    }

    void send(std::string message) override {
      if (rpc_.write_closed || rpc_.read_closed) return;
      rpc_.outbox.push_back(std::move(message));
      flush();
    }

    void close_send() override {
      rpc_.wants_half_close = true;
      flush();
    }

    std::optional<std::string> receive() override {
      if (rpc_.inbox.empty() && !rpc_.finished) channel_->drain({});
      if (rpc_.inbox.empty()) return std::nullopt;
      std::string message = std::move(rpc_.inbox.front());
      rpc_.inbox.pop_front();
      rpc_.start_operations();
      return message;
    }

    std::optional<Status> ended() override {
      if (!rpc_.finished || !rpc_.inbox.empty()) return std::nullopt;
      return outcome_of(rpc_, channel_->address_);
    }

   private:
    void flush() {
      if (rpc_.writing) channel_->drain({});
      rpc_.start_operations();
    }

    std::shared_ptr<GrpcChannel> channel_;
    Rpc& rpc_;
  };

  Rpc& new_rpc(std::optional<Millis> timeout) {
    Rpc& rpc = rpcs_.emplace_front();
    rpc.entry = rpcs_.begin();
    if (timeout) rpc.context.set_deadline(std::chrono::system_clock::now() + *timeout);
    if (token_) rpc.context.AddMetadata("authorization", bearer(token_()));
    return rpc;
  }

  void forget_if_idle(Rpc& rpc) {
    if (rpc.abandoned && rpc.idle()) rpcs_.erase(rpc.entry);
  }

  void wait_with_datagrams(Micros timeout) {
    const Micros began = now();
    for (drain({}); !news_; drain({})) {
      const Micros left = timeout - (now() - began);
      if (datagrams_.wait(std::clamp(std::chrono::floor<Millis>(left), Millis(0), stream_check_interval)))
        return;
      if (left < Millis(1)) return drain(left);
    }
  }

  /// Handles every completed operation, waiting at most `timeout` for the first.
  void drain(Micros timeout) {
    gpr_timespec deadline = gpr_time_0(GPR_CLOCK_MONOTONIC);
    if (timeout > Micros::zero()) {
      deadline =
          gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_micros(timeout.count(), GPR_TIMESPAN));
    }
    void* pointer = nullptr;
    bool ok = false;
    while (queue_.AsyncNext(&pointer, &ok, deadline) == grpc::CompletionQueue::GOT_EVENT) {
      const Tag tag = *static_cast<Tag*>(pointer);
      tag.rpc->completed(tag.kind, ok);
      forget_if_idle(*tag.rpc);
      news_ = true;
      deadline = gpr_time_0(GPR_CLOCK_MONOTONIC);
    }
  }

  std::string address_;
  std::optional<GrpcTarget> target_;
  std::function<std::string()> token_;
  DtlsSockets datagrams_;
  grpc::GenericStub stub_;
  grpc::CompletionQueue queue_;
  std::list<Rpc> rpcs_;
  bool news_ = false;
};

}  // namespace

void keep_openssl_at_exit() { OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr); }

std::shared_ptr<Channel> connect(const std::string& address, const ChannelSettings& settings) {
  // Debian builds Abseil with deadlock detection on, which slows every call.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return std::make_shared<GrpcChannel>(address, settings);
}

}  // namespace packraid::client
