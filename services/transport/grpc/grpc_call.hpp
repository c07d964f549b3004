#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/generic/async_generic_service.h>

#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "services/common/metrics.hpp"
#include "services/common/router.hpp"
#include "services/transport/connections/inflate.hpp"
#include "services/transport/grpc/message_watch.hpp"

// One call on gRPC's completion queue. Only grpc_server.cpp includes this.
namespace packraid::services {

struct Peer {
  std::string host;
  int port = 0;
};

/// From such as "ipv4:127.0.0.1:50412" or "ipv6:%5B::1%5D:50412". Empty for a Unix socket.
inline Peer parse_peer(const std::string& uri) {
  if (!uri.starts_with("ipv")) return {};
  const std::size_t colon = uri.rfind(':');
  const std::size_t begin = uri.starts_with("ipv6:%5B") ? uri.find('B') + 1 : uri.find(':') + 1;
  const std::size_t end = std::min(uri.find('%', begin), colon);
  return {uri.substr(begin, end - begin), std::stoi(uri.substr(colon + 1))};
}

class ServerCall;

/// An operation on the completion queue.
struct QueueTag {
  enum class Kind : std::uint8_t { accepted, read, handed_over, written, finished, done };
  ServerCall* call;
  Kind kind;
};

/// One call, taken as a stream of bytes in both directions: on the wire, the four kinds of call differ only
/// in how many messages they carry. At most one read and one write are in flight, and one finish follows the
/// last write.
class ServerCall final : public Stream {
 public:
  using Clock = std::chrono::steady_clock;

  explicit ServerCall(MessageWatch& watch) : watch_(watch) {}

  /// Before the call starts. Nothing is then read after the request, which saves an operation.
  void expect_one_request() { takes_one_request_ = true; }
  bool has_spoken() const { return has_spoken_; }

  void await_client(grpc::ServerCompletionQueue* queue, grpc::AsyncGenericService& service) {
    queue_ = queue;
    rpc_->context.AsyncNotifyWhenDone(&done_tag_);
    service.RequestCall(&rpc_->context, &rpc_->stream, queue, queue, &accepted_tag_);
  }

  const std::string& route() const { return rpc_->context.method(); }
  Peer peer() const { return parse_peer(rpc_->context.peer()); }

  std::string authorization() const {
    const auto& metadata = rpc_->context.client_metadata();
    const auto token = metadata.find("authorization");
    return token == metadata.end() ? "" : std::string(token->second.begin(), token->second.end());
  }

  bool is_finished() {
    const std::lock_guard lock(mutex_);
    return status_.has_value();
  }

  void start(std::unique_ptr<StreamListener> listener, std::optional<MessageWatch::Handle> watched) {
    listener_ = std::move(listener);
    watched_ = watched;
    const std::lock_guard lock(mutex_);
    if (!status_) cancel_at_ = Clock::now() + max_wait_for_request;
    read();
  }

  void send(std::string message) override { queue(std::move(message), std::nullopt); }
  void finish(Status status) override { queue(std::nullopt, std::move(status)); }
  void reply(std::string message) override { queue(std::move(message), Status()); }

  /// Handles a completed operation. Returns whether the call is over and gRPC has let go of it.
  bool completed(QueueTag::Kind kind, bool ok) {
    if (kind == QueueTag::Kind::read) on_read(ok);
    if (kind == QueueTag::Kind::written) on_written(ok);
    {
      const std::lock_guard lock(mutex_);
      if (kind == QueueTag::Kind::done) over_ = true;
      if (kind == QueueTag::Kind::handed_over) {
        writing_ = false;
        write_next();
      }
      if (--in_flight_ > 0 || !listener_) return false;
      rpc_.reset();  // Whoever still holds the Stream may outlive gRPC itself.
      outbox_.clear();
    }
    stop_watching();
    std::exchange(listener_, nullptr)->on_closed();
    return true;
  }

  void cancel_if_overdue(Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    if (!over_ && cancel_at_ && *cancel_at_ < now) rpc_->context.TryCancel();
  }

 private:
  static constexpr std::chrono::seconds max_wait_for_request{30};
  static constexpr std::chrono::seconds max_wait_for_reader{3};
  // Clients refuse trailers over 8 KiB, and percent-encoding can triple a message.
  static constexpr std::size_t max_error_bytes = 2400;

  struct Rpc {
    grpc::GenericServerContext context;
    grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream{&context};
    grpc::ByteBuffer incoming;
    std::optional<grpc::Alarm> alarm;
  };

  void queue(std::optional<std::string> message, std::optional<Status> status) {
    const std::lock_guard lock(mutex_);
    if (over_ || status_) return;
    const bool is_reply = message && status && takes_one_request_;
    if (message) outbox_.push_back(std::move(*message));
    status_ = std::move(status);
    if (status_) cancel_at_ = Clock::now() + max_wait_for_reader;
    if (!is_reply || writing_) return write_next();
    // The ledger's thread would spend a quarter of its time writing replies, so it leaves them to the
    // queue's.
    writing_ = true;
    ++in_flight_;
    rpc_->alarm.emplace().Set(queue_, gpr_time_0(GPR_CLOCK_MONOTONIC), &handed_over_tag_);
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
            error.reason + ": " + error.message.substr(0, max_error_bytes)};
  }

  void stop_watching() {
    if (watched_) watch_.remove(*std::exchange(watched_, std::nullopt));
  }

  void deliver(std::string_view message) {
    if (watched_) watch_.got_message(*watched_, message.size(), Clock::now());
    if (takes_one_request_) stop_watching();
    const Result<std::optional<std::string>> inflated = inflate_request(message, watch_.max_message_bytes());
    if (inflated) return listener_->on_message(*inflated ? std::string_view(**inflated) : message);
    refusals(inflated.error().reason).Increment();
    finish(inflated.error());
  }

  void on_read(bool ok) {
    if (!ok) {
      stop_watching();
      if (!is_finished()) listener_->on_half_close();
      return;
    }
    has_spoken_ = true;
    grpc::Slice slice;
    if (rpc_->incoming.TrySingleSlice(&slice).ok() || rpc_->incoming.DumpToSingleSlice(&slice).ok())
      deliver({reinterpret_cast<const char*>(slice.begin()), slice.size()});
    rpc_->incoming.Clear();
    const std::lock_guard lock(mutex_);
    if (!status_) cancel_at_.reset();
    if (!takes_one_request_) read();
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

  MessageWatch& watch_;
  bool takes_one_request_ = false;
  grpc::CompletionQueue* queue_ = nullptr;
  std::unique_ptr<StreamListener> listener_;     // The queue's thread only.
  bool has_spoken_ = false;                      // Likewise.
  std::optional<MessageWatch::Handle> watched_;  // Likewise.
  QueueTag accepted_tag_{this, QueueTag::Kind::accepted};
  QueueTag read_tag_{this, QueueTag::Kind::read};
  QueueTag handed_over_tag_{this, QueueTag::Kind::handed_over};
  QueueTag written_tag_{this, QueueTag::Kind::written};
  QueueTag finished_tag_{this, QueueTag::Kind::finished};
  QueueTag done_tag_{this, QueueTag::Kind::done};

  std::mutex mutex_;
  std::unique_ptr<Rpc> rpc_ = std::make_unique<Rpc>();
  std::deque<std::string> outbox_;
  std::optional<Status> status_;
  std::optional<Clock::time_point> cancel_at_;
  int in_flight_ = 2;  // `accepted` and `done`, which may complete in either order.
  bool writing_ = false;
  bool over_ = false;
};

}  // namespace packraid::services
