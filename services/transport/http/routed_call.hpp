#pragma once

#include <boost/asio/any_io_executor.hpp>
#include <memory>
#include <string>

#include "services/transport/http/port_state.hpp"

namespace packraid::services {

/// Takes what a service says in a call, on the port's thread.
class CallReceiver {
 public:
  virtual ~CallReceiver() = default;
  virtual void send(std::string message) = 0;
  virtual void finish(Status status) = 0;
};

/// A connection's hold on one call at a time: its place among the port's calls, and its way to the service.
class RoutedCall {
 public:
  RoutedCall(PortState& port, std::shared_ptr<TcpConnection> client, boost::asio::any_io_executor thread)
      : port_(port), client_(std::move(client)), thread_(std::move(thread)) {}

  /// Fails with TOO_MANY_CALLS. Any other refusal goes to the receiver, later.
  Status open(const Router& router, const std::string& method, std::string authorization,
              std::weak_ptr<CallReceiver> receiver);
  /// Tells the service, after which the receiver hears no more. It does nothing if no call is open.
  void close();

  bool is_open() const { return listener_ != nullptr; }
  /// Whether the service has ended the open call, which the receiver may have yet to hear.
  bool is_finished() const;
  /// Of the open call.
  StreamListener& listener() const { return *listener_; }
  /// For a message from the client. It is small for the calls that need no token.
  int max_message_bytes() const { return max_message_bytes_; }

 private:
  class Outlet;
  void give_back_slot();

  PortState& port_;
  const std::shared_ptr<TcpConnection> client_;
  const boost::asio::any_io_executor thread_;
  std::shared_ptr<Outlet> outlet_;
  std::unique_ptr<StreamListener> listener_;
  int max_message_bytes_ = 0;
  bool has_slot_ = false;
};

}  // namespace packraid::services
