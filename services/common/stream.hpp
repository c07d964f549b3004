#pragma once

#include <string>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::services {

/// The server's end of one call, over any transport. Safe to use from any thread, also after the call is
/// over, when it does nothing. Its methods never call the listener before they return.
class Stream {
 public:
  virtual ~Stream() = default;

  /// Queues a serialized message behind those not yet written. The queue has no limit of its own: pace by
  /// `StreamListener::on_drained` or by the client's acknowledgements.
  virtual void send(std::string message) = 0;
  /// Ends the call after what is queued. Only the first finish counts. If the client has stopped reading, the
  /// call is cancelled a moment later.
  virtual void finish(Status status) = 0;
  /// `send` and a successful `finish`, in one write.
  virtual void reply(std::string message) = 0;
  /// Names the call in the log.
  virtual void note_request_id(std::string_view /*id*/) {}
};

/// What happens to one call. Called on the transport's thread, one at a time: do not block.
class StreamListener {
 public:
  virtual ~StreamListener() = default;

  virtual void on_message(std::string_view /*message*/) {}
  /// The client will send no more.
  virtual void on_half_close() {}
  /// Everything queued has been handed to the transport, which is not yet delivery.
  virtual void on_drained() {}
  /// The call is over: finished, cancelled or cut off. Always called, once, and last.
  virtual void on_closed() {}
};

}  // namespace packraid::services
