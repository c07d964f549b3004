#pragma once

#include <functional>
#include <string_view>

#include "sim/session/session.hpp"
#include "wire/recording.hpp"

namespace packraid::services {

/// Takes the next bytes of one recording.
using RecordingSink = std::function<void(std::string_view)>;

/// A simulation that can be changed only by calls that a recording can hold.
class RecordedSession {
 public:
  /// Records nothing if `sink` is empty.
  RecordedSession(session::Session session, const v1::RecordingHeader& header, RecordingSink sink);

  const session::Session& operator*() const { return session_; }
  const session::Session* operator->() const { return &session_; }

  Status submit(Seat seat, const v1::PlayerInput& input);
  Status call(v1::RecordedCall::Kind kind, Seat seat = {});
  /// The tick is in the sink before this returns, so no client ever sees one that a killed server left out.
  void tick(bool last);

 private:
  Status apply_newest_call();

  session::Session session_;
  RecordingSink sink_;
  std::size_t recorded_bytes_ = 0;
  v1::RecordedTick next_;
};

}  // namespace packraid::services
