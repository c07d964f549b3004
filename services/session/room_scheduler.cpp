#include "services/session/room_scheduler.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "services/common/metrics.hpp"

namespace packraid::services {
namespace {

/// The rest of a tick is for the loop's own work.
constexpr Micros room_time_per_thread = tick_length * 9 / 10;
/// On one thread, each tick of a room that needs longer than the host's makes the others late.
constexpr Micros allowance_if_others_wait = tick_length / 4;
/// Waking a thread costs CPU, so another is used only past the first of these, and until under the second.
constexpr Micros max_work_per_thread = tick_length / 3;
constexpr Micros min_work_per_thread = tick_length / 4;
/// Rooms that differ by less keep their order, and so the time in the tick at which their frames leave.
constexpr Millis ordering_step{4};
constexpr int max_extra_ticks = 2;

}  // namespace

RoomScheduler::RoomScheduler(const HostSettings& settings)
    : ticks_sat_out_(counter("packraid_session_ticks_sat_out_total",
                             "Ticks that sessions sat out, because theirs cost more than their share")),
      threads_(settings) {}

void RoomScheduler::take_back_slow_rooms() {
  std::erase_if(away_, [this](const std::shared_ptr<BackgroundTurn>& background) {
    if (!background->done) return false;
    charge(background->turn);
    background_work_ += background->turn.cost.whole;
    background->turn.room->come_back();
    return true;
  });
}

TurnTimes RoomScheduler::take_turns(std::span<HostedRoom* const> rooms) {
  plan_ticks(rooms);
  plan_statuses();
  std::erase_if(turns_, [this](const Turn& turn) {
    if (!runs_in_background(*turn.room)) return false;
    slow_turns_.push_back(turn);
    return true;
  });
  TurnTimes times = threads_.take_turns(share_out());
  for (const Turn& turn : turns_) charge(turn);
  times.work += std::exchange(background_work_, {});
  return times;
}

void RoomScheduler::send_slow_rooms_away() {
  for (const Turn& turn : slow_turns_) {
    turn.room->leave();
    away_.emplace_back(std::make_shared<BackgroundTurn>())->turn = turn;
    threads_.start_in_background(away_.back());
  }
  slow_turns_.clear();
  keep_here_ = false;
}

Micros RoomScheduler::longest_turn(Micros now) const {
  Micros began = now;
  for (const auto& background : away_) began = std::min(began, background->began_at.load());
  return now - began;
}

bool RoomScheduler::runs_in_background(HostedRoom& room) const {
  return threads() > 1 && room.cost().is_slow();
}

/// However slow, a room in the background keeps only one thread busy.
Micros RoomScheduler::demand_of(HostedRoom& room) const {
  return runs_in_background(room) ? std::min(room.cost().average(), tick_length) : room.cost().average();
}

/// Rooms that need less than an equal share of `time` get what they need, and the others share the rest.
Micros RoomScheduler::allowance_for_each(std::span<HostedRoom* const> rooms, Micros time) {
  demands_.clear();
  for (HostedRoom* room : rooms) demands_.push_back(demand_of(*room));
  std::ranges::sort(demands_);
  auto sharing = std::ssize(demands_);
  for (const Micros demand : demands_) {
    if (demand * sharing > time) return time / sharing;
    time -= demand;
    --sharing;
  }
  return Micros::max();
}

void RoomScheduler::plan_ticks(std::span<HostedRoom* const> rooms) {
  const Micros time = room_time_per_thread * threads();
  const Micros allowance = allowance_for_each(rooms, time);
  Micros spare = time;
  for (HostedRoom* room : rooms) {
    if (demand_of(*room) <= allowance) spare -= demand_of(*room);
  }
  turns_.clear();
  for (HostedRoom* room : rooms) {
    SessionCost& cost = room->cost();
    const bool limited = demand_of(*room) > allowance;
    bool ticks = !room->away() && !(keep_here_ && runs_in_background(*room));
    if (limited) {
      const bool others_wait = threads() == 1 && rooms.size() > 1 && cost.average() > tick_length;
      ticks &= cost.save_up(others_wait ? std::min(allowance, allowance_if_others_wait) : allowance);
      ticks &= spare > Micros::zero();  // Or several that have saved up would all come in one tick.
      if (ticks) spare -= demand_of(*room);
    } else {
      cost.lift_limit();
    }
    if (!ticks) {
      sit_out(*room);
      continue;
    }
    const int count = 1 + (allowance == Micros::max() ? ticks_to_catch_up(*room, spare) : 0);
    turns_.push_back({room, {.ticks = count}, cost.average() * count});
  }
}

/// Takes their cost from `spare`.
int RoomScheduler::ticks_to_catch_up(HostedRoom& room, Micros& spare) const {
  const Micros each = room.cost().average();
  const auto fit = [&](int extra) {
    return each * extra <= spare &&
           (runs_in_background(room) ? each < tick_length : each * (1 + extra) < room_time_per_thread);
  };
  int extra = std::min(room.cost().ticks_behind(), max_extra_ticks);
  while (extra > 0 && !fit(extra)) --extra;
  spare -= each * extra;
  return extra;
}

/// Those that have waited longest come first. What a status takes beyond the tick's time is owed by later
/// ticks.
void RoomScheduler::plan_statuses() {
  status_time_left_ = std::min<Micros>(status_time_left_ + status_time_per_tick, status_time_per_tick);
  std::vector<Turn*> asked;
  for (Turn& turn : turns_) {
    if (turn.room->has_status_jobs()) asked.push_back(&turn);
  }
  std::ranges::stable_sort(asked, std::greater(),
                           [](const Turn* turn) { return turn->room->cost().ticks_waited_for_status; });
  Micros left = status_time_left_;
  for (Turn* turn : asked) {
    SessionCost& cost = turn->room->cost();
    turn->plan.with_status = left > Micros::zero();
    cost.ticks_waited_for_status = turn->plan.with_status ? 0 : cost.ticks_waited_for_status + 1;
    if (!turn->plan.with_status) continue;
    left -= cost.status_cost();
    turn->expected += cost.status_cost();
  }
}

/// Cuts the turns, oldest room first, into lists of equal cost. So only a room near a cut changes its thread.
std::span<const std::span<Turn>> RoomScheduler::share_out() {
  Micros work{};
  for (const Turn& turn : turns_) work += turn.expected;
  while (threads_in_use_ < threads() && work > max_work_per_thread * threads_in_use_) ++threads_in_use_;
  while (threads_in_use_ > 1 && work < min_work_per_thread * (threads_in_use_ - 1)) --threads_in_use_;

  lists_.clear();
  auto next = turns_.begin();
  Micros given{};
  for (int list = 1; list <= threads_in_use_ && next != turns_.end(); ++list) {
    const auto first = next;
    do {
      given += (next++)->expected;
    } while (next != turns_.end() && given + next->expected / 2 <= work * list / threads_in_use_);
    std::ranges::stable_sort(first, next, {}, [](const Turn& turn) { return turn.expected / ordering_step; });
    lists_.emplace_back(first, next);
  }
  return lists_;
}

void RoomScheduler::charge(const Turn& turn) {
  turn.room->cost().charge(turn.plan, turn.cost);
  status_time_left_ -= turn.cost.status;
}

void RoomScheduler::sit_out(HostedRoom& room) {
  ticks_sat_out_.Increment();
  if (!room.cost().sit_out()) return;
  spdlog::warn("session {} sits out ticks so that the others keep theirs: each of its own takes {:.1f} ms",
               room.id(), to_seconds(room.cost().average()) * 1000);
}

}  // namespace packraid::services
