#include "tests/threads/direct_channel.hpp"

#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "netsim/link/link.hpp"

namespace packraid::testing {
namespace {

/// What the server's threads have sent.
struct Replies final : services::Stream {
  void send(std::string message) override {
    const std::lock_guard lock(mutex);
    if (!status) messages.push_back(std::move(message));
  }
  void finish(Status outcome) override {
    const std::lock_guard lock(mutex);
    if (!status) status = std::move(outcome);
  }
  void reply(std::string message) override {
    send(std::move(message));
    finish({});
  }

  std::mutex mutex;
  std::deque<std::string> messages;
  std::optional<Status> status;
};

class DirectCall final : public client::Call {
 public:
  DirectCall(const services::Router& router, const std::string& method, const services::Caller& caller)
      : listener_(router.open(method, caller, replies_)) {}
  ~DirectCall() override { listener_->on_closed(); }

  void send(std::string message) override { listener_->on_message(message); }
  void close_send() override { listener_->on_half_close(); }

  std::optional<std::string> receive() override {
    std::unique_lock lock(replies_->mutex);
    if (replies_->messages.empty()) return std::nullopt;
    std::string message = std::move(replies_->messages.front());
    replies_->messages.pop_front();
    const bool drained = replies_->messages.empty();
    lock.unlock();
    if (drained) listener_->on_drained();
    return message;
  }

  std::optional<Status> ended() override {
    const std::lock_guard lock(replies_->mutex);
    return replies_->messages.empty() ? replies_->status : std::nullopt;
  }

 private:
  std::shared_ptr<Replies> replies_ = std::make_shared<Replies>();
  std::unique_ptr<services::StreamListener> listener_;
};

class DirectChannel final : public client::Channel {
 public:
  DirectChannel(const services::Router& router, services::Caller caller)
      : router_(router), caller_(std::move(caller)) {}

  std::unique_ptr<client::Call> open(const std::string& method, std::optional<Millis> /*timeout*/) override {
    return std::make_unique<DirectCall>(router_, method, caller_);
  }
  /// It sleeps, since a shared signal would order the threads and so hide their races.
  void wait(Micros timeout) override { std::this_thread::sleep_for(std::min<Micros>(timeout, Millis(1))); }
  Micros now() const override { return netsim::steady_now(); }

 private:
  const services::Router& router_;
  services::Caller caller_;
};

}  // namespace

std::shared_ptr<client::Channel> direct_channel(const services::Router& router, std::string token) {
  return std::make_shared<DirectChannel>(router, services::Caller{"127.0.0.1", "Bearer " + std::move(token)});
}

}  // namespace packraid::testing
