#include "services/session/hosted_room.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/fail.hpp"

namespace packraid::services {

HostedRoom::HostedRoom(session::Session session, const v1::RecordingHeader& header, RecordingSink sink,
                       RoomRules rules)
    : room_(std::move(session), header, std::move(sink), with_answers_posted(std::move(rules))) {}

/// The ledger's answer comes on the loop, when another thread may have the room.
RoomRules HostedRoom::with_answers_posted(RoomRules rules) {
  if (!rules.unlocked_loadouts) return rules;
  rules.unlocked_loadouts = [this, ask = std::move(rules.unlocked_loadouts)](const std::string& player_id,
                                                                             const LoadoutsCallback& take) {
    ask(player_id, [asker = weak_from_this(), take](const auto& loadout_ids) {
      if (const auto hosted = asker.lock()) hosted->when_here([=](Room&) { take(loadout_ids); });
    });
  };
  return rules;
}

void HostedRoom::post(Job job) {
  if (away()) return when_here([this, job = std::move(job)](Room&) mutable { post(std::move(job)); });
  room_.closed() ? job(room_) : jobs_.push_back(std::move(job));
}

Status HostedRoom::post_status_job(StatusJob job) {
  if ((away() ? status_jobs_while_away_++ : status_jobs_.size()) >= max_waiting_status_jobs) {
    return fail("TOO_MANY_CALLS", "{} calls are waiting for this session's status", max_waiting_status_jobs);
  }
  when_here([this, job = std::move(job)](Room&) mutable { status_jobs_.push_back(std::move(job)); });
  return {};
}

void HostedRoom::when_here(Job job) { away() ? when_back_.push_back(std::move(job)) : job(room_); }

TurnCost HostedRoom::take_turn(const TurnPlan& plan, const CpuClock& clock, Micros began) {
  TurnCost cost;
  run_jobs(clock, began);
  if (plan.with_status) cost.status = run_status_jobs(clock);
  for (int tick = 0; tick < plan.ticks; ++tick) room_.tick();
  cost.whole = clock() - began;
  return cost;
}

void HostedRoom::run_jobs(const CpuClock& clock, Micros began) {
  while (!jobs_.empty()) {
    jobs_.front()(room_);
    jobs_.pop_front();
    if (clock() - began >= max_job_time_per_turn) return;
  }
}

/// The time counts from the end of the first, or a status that takes it all would be made anew for each.
Micros HostedRoom::run_status_jobs(const CpuClock& clock) {
  const Micros began = clock();
  LazyStatus status(room_);
  std::optional<Micros> until;
  Micros now = began;
  for (; !status_jobs_.empty() && (!until || now < *until); status_jobs_.pop_front()) {
    status_jobs_.front()(room_, status);
    now = clock();
    if (!until) until = now + max_status_time_per_turn;
  }
  return now - began;
}

void HostedRoom::run_last_jobs() {
  LazyStatus status(room_);
  for (const Job& job : std::exchange(jobs_, {})) job(room_);
  for (const StatusJob& job : std::exchange(status_jobs_, {})) job(room_, status);
}

void HostedRoom::leave() {
  status_jobs_while_away_ = status_jobs_.size();
  as_it_left_.emplace(Snapshot{run_state(), party(), roster(), seated_ids()});
}

void HostedRoom::come_back() {
  as_it_left_.reset();
  for (const Job& job : std::exchange(when_back_, {})) job(room_);
}

std::vector<std::string> HostedRoom::seated_ids() const {
  if (away()) return as_it_left_->seated_ids;
  std::vector<std::string> ids;
  for (const SeatedPlayer& player : room_.seated_players()) {
    if (!player.identity.player_id.empty()) ids.push_back(player.identity.player_id);
  }
  return ids;
}

bool HostedRoom::has_seated(const std::string& player_id) const {
  return away() ? std::ranges::count(as_it_left_->seated_ids, player_id) > 0 : room_.has_seated(player_id);
}

}  // namespace packraid::services
