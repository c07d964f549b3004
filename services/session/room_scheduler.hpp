#pragma once

#include <memory>
#include <span>
#include <vector>

#include "services/session/tick_threads.hpp"

namespace prometheus {
class Counter;
}

namespace packraid::services {

/// Decides, by what each room has cost, which take a turn in a tick, on which thread and in what order. With
/// no real clock all cost nothing, and so all take theirs, oldest first. For the session loop alone.
class RoomScheduler {
 public:
  /// For all sessions together, on average.
  static constexpr Millis status_time_per_tick{5};

  explicit RoomScheduler(const HostSettings& settings);

  // The three steps of a tick. Between the first and the last, every room that can be here is.
  void take_back_slow_rooms();
  /// `rooms` are open, oldest first. Each must live until it is back.
  TurnTimes take_turns(std::span<HostedRoom* const> rooms);
  void send_slow_rooms_away();

  /// Sends none away in this tick, so that soon all are here at once.
  void keep_slow_rooms_here() { keep_here_ = true; }
  bool any_away() const { return !away_.empty(); }
  /// How long the oldest turn that is still going on has lasted.
  Micros longest_turn(Micros now) const;
  int threads() const { return threads_.count(); }

 private:
  bool runs_in_background(HostedRoom& room) const;
  Micros demand_of(HostedRoom& room) const;
  Micros allowance_for_each(std::span<HostedRoom* const> rooms, Micros time);
  void plan_ticks(std::span<HostedRoom* const> rooms);
  int ticks_to_catch_up(HostedRoom& room, Micros& spare) const;
  void plan_statuses();
  std::span<const std::span<Turn>> share_out();
  void charge(const Turn& turn);
  void sit_out(HostedRoom& room);

  prometheus::Counter& ticks_sat_out_;
  std::vector<Turn> turns_;
  std::vector<Turn> slow_turns_;
  std::vector<std::span<Turn>> lists_;
  std::vector<Micros> demands_;
  std::vector<std::shared_ptr<BackgroundTurn>> away_;
  Micros background_work_{};  ///< Of the rooms that came back in this tick.
  Micros status_time_left_{};
  int threads_in_use_ = 1;
  bool keep_here_ = false;
  TickThreads threads_;
};

}  // namespace packraid::services
