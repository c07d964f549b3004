#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"
#include "sim/core/time.hpp"

namespace packraid::v1 {
class DatagramOffer;
}

namespace packraid::client {

/// The client's end of one call, in serialized messages. Nothing here blocks. Destroying it cancels the call.
class Call {
 public:
  virtual ~Call() = default;

  virtual void send(std::string message) = 0;
  /// Tells the server that no more messages follow.
  virtual void close_send() = 0;
  /// The next message that has arrived. Only a few hundred are held; then the server is made to wait.
  virtual std::optional<std::string> receive() = 0;
  /// How the call ended, once it has and every message has been received.
  virtual std::optional<Status> ended() = 0;
};

/// The client's end of a datagram lane. Nothing here blocks or fails: a datagram may be lost, come twice or
/// overtake another, and a socket that cannot connect stays silent. Destroying it closes the lane.
class DatagramSocket {
 public:
  virtual ~DatagramSocket() = default;

  /// Whether the server has taken the offer's secret. Until then `send` drops what it is given.
  virtual bool connected() const = 0;
  /// At most `wire::max_datagram_payload` bytes.
  virtual void send(std::string_view datagram) = 0;
  /// The next datagram that has arrived, good until the next call. Calling it also drives the handshake.
  virtual std::optional<std::string_view> receive() = 0;
};

/// One connection to a server, which reconnects by itself, and the clock that goes with it. Use it and its
/// calls from one thread at a time; it calls nothing back. It must outlive its calls.
class Channel {
 public:
  virtual ~Channel() = default;

  /// Starts a call to "/packraid.v1.RaidService/DispatchRaid" or the like.
  virtual std::unique_ptr<Call> open(const std::string& method, std::optional<Millis> timeout) = 0;
  /// The same for a call with one request and one reply, which a transport may have a cheaper way to make.
  virtual std::unique_ptr<Call> ask(const std::string& method, const std::string& request, Millis timeout) {
    std::unique_ptr<Call> call = open(method, timeout);
    call->send(request);
    call->close_send();
    return call;
  }
  /// Blocks until something has happened to any call since the last wait, or for at most `timeout`.
  virtual void wait(Micros timeout) = 0;
  /// Lets a connection that is being made go on, without blocking. Whatever pauses between two tries calls
  /// this, or a handshake would take one step for each try, and the server would give it up.
  virtual void keep_connecting() {}
  /// Whether `open_datagrams` is worth calling. If not, a `Peer` asks for no datagram lane.
  virtual bool carries_datagrams() const { return false; }
  /// Starts to connect. Null if it cannot even try. The channel must outlive the socket, and its `wait` also
  /// ends soon after a datagram has arrived.
  virtual std::unique_ptr<DatagramSocket> open_datagrams(const v1::DatagramOffer& /*offer*/) {
    return nullptr;
  }
  /// Steady time from an arbitrary start.
  virtual Micros now() const = 0;
};

}  // namespace packraid::client
