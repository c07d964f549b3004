#pragma once

#include <deque>
#include <map>
#include <string>

#include "services/session/request_errors.hpp"
#include "sim/core/time.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {

/// The replies to recent requests, so that a retry changes nothing. For the session loop alone.
class RecentReplies {
 public:
  static constexpr std::chrono::minutes kept_for{10};

  /// Past `max_kept` the oldest is forgotten early, since refusing to kick or end would do more harm.
  explicit RecentReplies(std::size_t max_kept = 50'000) : max_kept_(max_kept) {}

  /// The first reply to this request, or else what `act` gives. A failure changed nothing, and is not kept.
  template <class Reply, class Request, class Act>
  Result<Reply> once(const Request& request, Micros now, Act act) {
    TRY(check_id_size("request_id", request.request_id()));
    while (!by_age_.empty() && by_age_.front()->second.kept_until <= now) forget_oldest();

    std::string asked = request.GetTypeName() + request.SerializeAsString();
    if (const auto known = by_id_.find(request.request_id()); known != by_id_.end()) {
      Reply first;
      if (known->second.request == asked && first.ParseFromString(known->second.reply)) return first;
      return id_reused(request.request_id());
    }
    Reply reply = TRY(act());
    if (by_age_.size() == max_kept_) forget_oldest();
    Answered answered{std::move(asked), reply.SerializeAsString(), now + kept_for};
    by_age_.push_back(by_id_.emplace(request.request_id(), std::move(answered)).first);
    return reply;
  }

 private:
  struct Answered {
    std::string request;
    std::string reply;
    Micros kept_until;
  };

  void forget_oldest() {
    by_id_.erase(by_age_.front());
    by_age_.pop_front();
  }

  std::size_t max_kept_;
  std::map<std::string, Answered> by_id_;
  std::deque<std::map<std::string, Answered>::iterator> by_age_;
};

}  // namespace packraid::services
