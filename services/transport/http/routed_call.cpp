#include "services/transport/http/routed_call.hpp"

#include <boost/asio/post.hpp>
#include <mutex>

#include "sim/core/try.hpp"

namespace packraid::services {

/// What services hold of a call. They may use it from any thread, also once the port has closed.
class RoutedCall::Outlet final : public Stream, public std::enable_shared_from_this<Outlet> {
 public:
  Outlet(std::weak_ptr<CallReceiver> receiver, boost::asio::any_io_executor thread)
      : receiver_(std::move(receiver)), thread_(std::move(thread)) {}

  void send(std::string message) override { hand_over(std::move(message), std::nullopt); }
  void finish(Status status) override { hand_over(std::nullopt, std::move(status)); }
  void reply(std::string message) override { hand_over(std::move(message), Status()); }

  bool is_finished() const { return finished_; }

  void detach() {
    receiver_.reset();
    const std::lock_guard lock(mutex_);
    thread_.reset();
  }

 private:
  void hand_over(std::optional<std::string> message, std::optional<Status> status) {
    if (status) finished_ = true;
    const std::lock_guard lock(mutex_);
    if (!thread_) return;
    boost::asio::post(*thread_, [self = shared_from_this(), message = std::move(message),
                                 status = std::move(status)]() mutable {
      if (const auto to = self->receiver_.lock(); to && message) to->send(*std::move(message));
      if (const auto to = self->receiver_.lock(); to && status) to->finish(*std::move(status));
    });
  }

  std::weak_ptr<CallReceiver> receiver_;  // The port's thread only.
  std::atomic<bool> finished_ = false;
  std::mutex mutex_;
  std::optional<boost::asio::any_io_executor> thread_;
};

Status RoutedCall::open(const Router& router, const std::string& method, std::string authorization,
                        std::weak_ptr<CallReceiver> receiver) {
  constexpr int max_bytes_without_token = 1024;
  max_message_bytes_ = needs_no_token(method) ? max_bytes_without_token : port_.settings.max_message_bytes;
  if (!needs_no_token(method)) {
    TRY(port_.slots.take(client_.get()));
    has_slot_ = true;
  }
  ++port_.open_calls;
  outlet_ = std::make_shared<Outlet>(std::move(receiver), thread_);
  listener_ = router.open(method, {client_->host(), std::move(authorization)}, outlet_);
  if (outlet_->is_finished()) give_back_slot();
  return {};
}

void RoutedCall::close() {
  if (!listener_) return;
  --port_.open_calls;
  give_back_slot();
  outlet_->detach();
  std::exchange(listener_, nullptr)->on_closed();
}

bool RoutedCall::is_finished() const { return outlet_->is_finished(); }

void RoutedCall::give_back_slot() {
  if (std::exchange(has_slot_, false)) port_.slots.give_back(client_.get());
}

}  // namespace packraid::services
