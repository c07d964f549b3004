#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "services/session/cpu_time.hpp"
#include "services/session/room.hpp"
#include "services/session/serialized_status.hpp"
#include "services/session/session_cost.hpp"

namespace packraid::services {

/// A room, and the work that waits for its next turn: its players' messages, the calls for its status, and
/// then its tick. The session loop owns it, and lends it to one thread for each turn.
///
/// The loop waits for an ordinary turn to end. It does not wait for that of a slow room, which is then
/// `away`: whatever would touch the room is put off until it is back, and questions are answered as of when
/// it left. All but `take_turn` is for the loop alone.
class HostedRoom : public std::enable_shared_from_this<HostedRoom> {
 public:
  using Job = std::function<void(Room&)>;
  using StatusJob = std::function<void(Room&, LazyStatus&)>;

  static constexpr Millis max_job_time_per_turn{4};
  static constexpr Millis max_status_time_per_turn{3};
  static constexpr std::size_t max_waiting_status_jobs = 1024;

  HostedRoom(session::Session session, const v1::RecordingHeader& header, RecordingSink sink,
             RoomRules rules);

  // Each job runs once, in order, even if the room has closed by then.
  /// For a later turn.
  void post(Job job);
  /// For a later turn that has time for statuses. Fails with TOO_MANY_CALLS.
  Status post_status_job(StatusJob job);
  /// On the loop: at once, unless the room is away.
  void when_here(Job job);

  TurnCost take_turn(const TurnPlan& plan, const CpuClock& clock, Micros began);
  /// Those of `post`, for as long as a turn would. Not while it is away.
  void run_jobs(const CpuClock& clock, Micros began);
  /// Once it has closed.
  void run_last_jobs();
  bool has_status_jobs() const { return !status_jobs_.empty(); }

  void leave();
  void come_back();
  bool away() const { return as_it_left_.has_value(); }
  /// Not while it is away.
  Room& room() { return room_; }
  SessionCost& cost() { return cost_; }

  // As `Room` has them, also while it is away.
  const std::string& id() const { return room_.id(); }
  bool closed() const { return !away() && room_.closed(); }
  bool in_play() const { return away() || room_.in_play(); }
  bool is_needed() const { return away() || room_.is_needed(); }
  std::size_t seats_taken() const { return away() ? as_it_left_->party.members_size() : room_.seats_taken(); }
  v1::RunState run_state() const { return away() ? as_it_left_->run : room_.run_state(); }
  v1::Party party() const { return away() ? as_it_left_->party : room_.party(); }
  const Roster& roster() const { return away() ? as_it_left_->roster : room_.roster(); }
  /// Of the seated players that have one.
  std::vector<std::string> seated_ids() const;
  bool has_seated(const std::string& player_id) const;

 private:
  struct Snapshot {
    v1::RunState run;
    v1::Party party;
    Roster roster;
    std::vector<std::string> seated_ids;
  };

  RoomRules with_answers_posted(RoomRules rules);
  Micros run_status_jobs(const CpuClock& clock);

  Room room_;
  std::deque<Job> jobs_;
  std::deque<StatusJob> status_jobs_;

  // No turn touches these.
  SessionCost cost_;
  std::optional<Snapshot> as_it_left_;
  std::vector<Job> when_back_;
  std::size_t status_jobs_while_away_ = 0;  ///< With those that it left with.
};

}  // namespace packraid::services
