#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "client/core/pending.hpp"
#include "packraid/v1/raid.pb.h"

namespace packraid::client {

enum class Feed : std::uint8_t {
  all_events,
  encounter_pending,
  encounter_resolved,
  raid_completed,
  session_completed
};

/// One of the raid service's streams. After a lost connection or a restart of the server it resumes by itself
/// from its last cursor, for as long as it takes, so each event comes once and in order.
class EventWatch {
 public:
  /// An empty `hideout_id` watches every hideout. An empty `cursor` starts from when the server is reached.
  EventWatch(std::shared_ptr<Channel> channel, Feed feed, std::string hideout_id, std::string cursor);

  /// Never blocks. The next event, if one has arrived. An error is final: after OUT_OF_RANGE, read the state
  /// again and watch from the cursor that comes with it.
  Result<std::optional<v1::RaidEvent>> poll();
  /// Blocks for the next event, at most for `timeout`.
  Result<std::optional<v1::RaidEvent>> wait(Millis timeout);

  /// Where a new watch would go on from. Empty until the server has been reached, if none was given.
  const std::string& cursor() const { return request_.cursor(); }
  /// How many times the stream has been cut off and opened again.
  int resumes() const { return resumes_; }

 private:
  void open();
  void retry_or_give_up(const Error& error);

  std::shared_ptr<Channel> channel_;
  Feed feed_;
  v1::WatchRequest request_;
  std::optional<Pending<v1::GetClockReply>> first_cursor_;
  std::unique_ptr<Call> call_;
  Micros opened_at_{};
  Micros next_attempt_{};
  Backoff backoff_;
  int resumes_ = 0;
  std::optional<Error> failure_;
};

}  // namespace packraid::client
