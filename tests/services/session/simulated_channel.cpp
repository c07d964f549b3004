#include "tests/services/session/simulated_channel.hpp"

#include <deque>
#include <stdexcept>

namespace packraid::testing {

class SimulatedChannel::ServerEnd final : public services::Stream {
 public:
  ServerEnd(std::string called, Faults& faults) : method(std::move(called)), faults_(faults) {}

  void send(std::string message) override {
    if (status) return;
    if (std::exchange(faults_.writes_throw, false)) throw std::runtime_error("the write threw");
    replies.push_back(std::move(message));
  }
  void finish(Status how) override {
    if (!status) status = std::move(how);
  }
  void reply(std::string message) override {
    send(std::move(message));
    finish({});
  }

  std::string method;
  std::deque<std::string> requests;
  std::deque<std::string> replies;
  std::optional<Status> status;
  bool cancelled = false;
  std::unique_ptr<services::StreamListener> listener;

 private:
  Faults& faults_;
};

class SimulatedChannel::ClientEnd final : public client::Call {
 public:
  ClientEnd(SimulatedChannel& channel, std::shared_ptr<ServerEnd> server, Micros deadline)
      : channel_(channel), server_(std::move(server)), deadline_(deadline) {}
  ~ClientEnd() override { server_->cancelled = true; }

  void send(std::string message) override { server_->requests.push_back(std::move(message)); }
  void close_send() override {}
  std::optional<std::string> receive() override {
    if (channel_.faults.replies_cut || server_->replies.empty()) return std::nullopt;
    std::string message = std::move(server_->replies.front());
    server_->replies.pop_front();
    ++channel_.replies_received;
    return message;
  }
  std::optional<Status> ended() override {
    if (!channel_.faults.replies_cut && server_->replies.empty() && server_->status) return server_->status;
    if (channel_.now() < deadline_) return std::nullopt;
    return Error{Code::deadline_exceeded, "TIMEOUT", "no reply came in time"};
  }

 private:
  SimulatedChannel& channel_;
  std::shared_ptr<ServerEnd> server_;
  Micros deadline_;
};

SimulatedChannel::~SimulatedChannel() {
  for (const auto& call : calls_) call->listener.reset();  // It holds its stream.
}

std::unique_ptr<client::Call> SimulatedChannel::open(const std::string& method,
                                                     std::optional<Millis> timeout) {
  return std::make_unique<ClientEnd>(*this, calls_.emplace_back(std::make_shared<ServerEnd>(method, faults)),
                                     timeout ? now() + *timeout : Micros::max());
}

void SimulatedChannel::cut_calls() {
  for (const auto& call : calls_) {
    call->replies.clear();
    call->finish(Error{Code::unavailable, "UNREACHABLE", "the connection was cut"});
  }
}

void SimulatedChannel::deliver() {
  if (faults.requests_cut) return;
  std::erase_if(calls_, [this](const std::shared_ptr<ServerEnd>& call) {
    if (!call->listener && faults.refusal) {
      call->finish(*faults.refusal);
      return true;
    }
    if (!call->listener) call->listener = router_.open(call->method, caller_, call);
    for (const std::string& message : std::exchange(call->requests, {})) {
      if (!call->status) call->listener->on_message(message);
    }
    if (!call->status && !call->cancelled) return false;
    std::exchange(call->listener, nullptr)->on_closed();
    return true;
  });
}

}  // namespace packraid::testing
