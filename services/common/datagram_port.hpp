#pragma once

#include <memory>
#include <optional>
#include <string_view>

namespace packraid::v1 {
class DatagramOffer;
}

namespace packraid::services {

/// The server's end of one player's datagram lane, over any transport. A datagram may be lost, come twice or
/// overtake another. Use it from one thread at a time; nothing blocks. Destroying it ends the lane and its
/// offer.
class DatagramLane {
 public:
  virtual ~DatagramLane() = default;

  /// Whether a client has shown the offer's secret. Until then nothing arrives, and nothing can be sent.
  virtual bool connected() const = 0;
  /// The next datagram that `DatagramPort::receive` has taken in, good until the next call. Only a few dozen
  /// are held.
  virtual std::optional<std::string_view> receive() = 0;
  /// At most `wire::max_datagram_payload` bytes. It leaves by the next `DatagramPort::flush`.
  virtual void send(std::string_view datagram) = 0;
};

/// Where players' datagram lanes end. The threads that tick sessions read and write it in batches, so that no
/// datagram wakes anybody. Safe to use from any thread, also from several at once. It must outlive its lanes.
class DatagramPort {
 public:
  virtual ~DatagramPort() = default;

  /// Fills in what the client needs to connect to it.
  virtual std::unique_ptr<DatagramLane> open_lane(v1::DatagramOffer& offer) = 0;
  /// Before a tick: hands what has arrived to the lanes. Its time is bounded, whatever arrives.
  virtual void receive() = 0;
  /// After a tick, or a part of one.
  virtual void flush() = 0;
};

}  // namespace packraid::services
