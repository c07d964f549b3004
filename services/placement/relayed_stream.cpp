#include "services/placement/relayed_stream.hpp"

#include <atomic>

#include "services/common/rate.hpp"
#include "services/placement/session_search.hpp"

namespace packraid::services {
namespace {

/// With ten seconds' worth at once. It bounds what waits here for a host that has stopped reading.
constexpr int max_relayed_messages_per_second = 200;
constexpr std::size_t max_relayed_bytes_in_large_messages = std::size_t{40} << 20U;
constexpr std::size_t max_small_message_bytes = 8192;

struct CarriedStream : std::enable_shared_from_this<CarriedStream> {
  CarriedStream(Fleet& its_fleet, const StreamRoute& its_route, Caller who, std::shared_ptr<Stream> to)
      : fleet(its_fleet), route(its_route), caller(std::move(who)), stream(std::move(to)) {}

  void open(const Result<persistence::DirectoryHost>& host) {
    if (!host) return stream->finish(host.error());
    fleet.hosts.relay_stream(*host, route.method, caller,
                             std::bind_front(&CarriedStream::carry, shared_from_this(), *host));
  }

  bool carry(const persistence::DirectoryHost& host, client::Call& call) {
    const bool was_closed = closed;  // First, so that the last messages go out.
    carry_to_host(call);
    if (was_closed) return false;
    if (!drained) return true;
    while (const std::optional<std::string> bytes = call.receive()) {
      v1::RelayReply reply;
      if (!reply.ParseFromString(*bytes) || !reply.has_message()) {
        stream->finish(from_relayed(reply.failure()));
        return false;
      }
      carry_to_caller(std::move(*reply.mutable_message()));
    }
    const std::optional<Status> ended = call.ended();
    if (!ended) return true;
    if (*ended) {
      stream->finish({});
    } else {
      const Error why = fleet.hosts.unreachable(fleet.hosts.address_of(host), ended->error());
      stream->finish(is_gone(host, why) ? route.if_gone : why);
    }
    return false;
  }

  void carry_to_caller(std::string message) {
    std::optional<std::string> adapted =
        route.adapt_reply ? route.adapt_reply(std::move(message)) : std::move(message);
    if (!adapted) return;
    drained = false;
    stream->send(*std::move(adapted));
  }

  void carry_to_host(client::Call& call) {
    std::unique_lock lock(mutex);
    std::vector<std::string> messages = std::exchange(for_host, {});
    const bool is_last = std::exchange(half_closed, false);
    lock.unlock();
    for (std::string& message : messages) {
      v1::RelayRequest request;
      request.set_message(std::move(message));
      call.send(request.SerializeAsString());
    }
    if (is_last) call.close_send();
  }

  Fleet& fleet;
  const StreamRoute& route;
  const Caller caller;
  const std::shared_ptr<Stream> stream;
  std::atomic<bool> drained = true;
  std::atomic<bool> closed = false;
  std::mutex mutex;
  std::vector<std::string> for_host;
  bool half_closed = false;
};

class CallersEnd final : public StreamListener {
 public:
  explicit CallersEnd(std::shared_ptr<CarriedStream> carried) : carried_(std::move(carried)) {}

  void on_message(std::string_view message) override {
    if (const Status allowed = check(message.size()); !allowed) {
      carried_->closed = true;
      return carried_->stream->finish(allowed);
    }
    if (!std::exchange(has_spoken_, true)) {
      carried_->fleet.jobs->post([carried = carried_, first = std::string(message)] {
        carried->route.find_host(first, std::bind_front(&CarriedStream::open, carried));
      });
    }
    const std::lock_guard lock(carried_->mutex);
    carried_->for_host.emplace_back(message);
  }

  void on_half_close() override {
    if (!has_spoken_) return carried_->stream->finish(fail("MALFORMED_REQUEST", "the call had no request"));
    const std::lock_guard lock(carried_->mutex);
    carried_->half_closed = true;
  }

  void on_drained() override { carried_->drained = true; }
  void on_closed() override { carried_->closed = true; }

 private:
  Status check(std::size_t bytes) {
    if (bytes > carried_->route.max_message_bytes)
      return fail("MESSAGE_TOO_LARGE", "a message has {} bytes; the limit is {}", bytes,
                  carried_->route.max_message_bytes);
    if (bytes > max_small_message_bytes) large_bytes_ += bytes;
    if (large_bytes_ > max_relayed_bytes_in_large_messages)
      return fail("MESSAGE_TOO_LARGE", "this stream has sent over {} bytes",
                  max_relayed_bytes_in_large_messages);
    if (rate_.take(Rate::Time::clock::now())) return {};
    return fail("TOO_MANY_MESSAGES", "this stream is over its {} messages a second",
                max_relayed_messages_per_second);
  }

  const std::shared_ptr<CarriedStream> carried_;
  Rate rate_{max_relayed_messages_per_second};
  std::size_t large_bytes_ = 0;
  bool has_spoken_ = false;
};

}  // namespace

std::unique_ptr<StreamListener> relay_stream(Fleet& fleet, const StreamRoute& route, const Caller& caller,
                                             std::shared_ptr<Stream> stream) {
  return std::make_unique<CallersEnd>(
      std::make_shared<CarriedStream>(fleet, route, caller, std::move(stream)));
}

}  // namespace packraid::services
