#include "services/session/inbox.hpp"

#include <utility>

#include "sim/core/fail.hpp"

namespace packraid::services {

void Inbox::post(Job job) {
  ++waiting_calls_;
  const std::lock_guard lock(mutex_);
  waiting_.push_back({std::move(job), true});
}

void Inbox::post_routing(Job job) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back({std::move(job), false});
}

Status Inbox::check_space() const {
  if (waiting_calls_ < max_waiting_calls) return {};
  return fail("TOO_MANY_CALLS", "{} calls are waiting for the session loop", max_waiting_calls);
}

void Inbox::run(const CpuClock& clock) {
  {
    const std::lock_guard lock(mutex_);
    taken_.swap(waiting_);
  }
  Micros time_left = max_call_time_per_tick;
  const auto run_calls = [&] {
    for (; !put_off_.empty() && time_left > Micros::zero(); put_off_.pop_front()) {
      const Micros began = clock();
      put_off_.front()();
      time_left -= clock() - began;
      --waiting_calls_;
    }
  };
  run_calls();
  for (Posted& posted : taken_) {
    posted.is_call ? put_off_.push_back(std::move(posted.job)) : posted.job();
    run_calls();
  }
  taken_.clear();
}

}  // namespace packraid::services
