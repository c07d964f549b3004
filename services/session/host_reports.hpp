#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "client/core/pending.hpp"
#include "services/session/fleet_protocol.hpp"
#include "services/session/rooms.hpp"

namespace packraid::services {

/// Keeps the fleet's directory told of this host and its sessions: soon after each change, and once a second
/// to show that it lives. One report is under way at a time. For the session loop alone.
class HostReports {
 public:
  HostReports(const HostSettings& settings, const Rooms& rooms, std::function<v1::HostState()> state)
      : settings_(settings), rooms_(rooms), state_(std::move(state)) {}

  void tick(Micros now);
  /// A replica has shown that it places sessions here.
  void expect_directory();
  /// From any thread.
  bool has_met_a_replica() const { return expected_; }
  bool reach_directory() const { return taken_at_ && now_ - *taken_at_ < host_lost_after; }
  /// Calls `then` once any replica can find the session, or when that has taken too long.
  void when_listed(std::string session_id, std::function<void()> then);

 private:
  struct Waiter {
    std::string session_id;
    Micros until;
    std::function<void()> then;
  };

  void report_if_due();
  v1::ReportHostRequest changes() const;
  void send();
  void take_answer(const Result<v1::ReportHostReply>& answer);
  void take_failure(const Error& error);

  const HostSettings& settings_;
  const Rooms& rooms_;
  const std::function<v1::HostState()> state_;
  /// Not the runs' channel: it is replaced after a failure, to get away from a replica that hangs.
  std::shared_ptr<client::Channel> channel_;
  std::optional<v1::ReportHostRequest> unconfirmed_;
  std::optional<client::Pending<v1::ReportHostReply>> call_;
  std::map<std::string, std::string> listed_;  ///< Serialized, by session id, as the directory has them.
  std::string listed_state_;
  std::list<Waiter> waiters_;
  std::int64_t sequence_ = 0;
  bool from_scratch_ = true;
  std::atomic<bool> expected_ = false;
  bool warned_ = false;
  Micros now_{};
  Micros next_look_{};
  std::optional<Micros> taken_at_;
};

}  // namespace packraid::services
