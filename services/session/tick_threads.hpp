#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "services/session/hosted_room.hpp"
#include "services/session/session_host.hpp"

namespace packraid::services {

struct Turn {
  HostedRoom* room = nullptr;
  TurnPlan plan;
  Micros expected{};
  TurnCost cost;  ///< Once it has been taken.
};

/// The turn of a slow room, which nobody waits for.
struct BackgroundTurn {
  Turn turn;                                     ///< Its thread's, until it is `done`.
  std::atomic<Micros> began_at = Micros::max();  ///< In real time.
  std::atomic<bool> done = false;
};

/// How long turns took.
struct TurnTimes {
  Micros elapsed{};
  Micros work{};  ///< Of all threads together.
};

/// The threads on which rooms take their turns. It starts none for a host with one thread or no real clock.
/// For the session loop alone.
class TickThreads {
 public:
  explicit TickThreads(const HostSettings& settings);
  /// Waits for the turns that have begun.
  ~TickThreads();

  /// With the caller's.
  int count() const;
  /// Takes each list of turns on a thread of its own, the first on the caller's, and waits for them. A thread
  /// that has finished its list goes on with the others'. At most `count` lists.
  TurnTimes take_turns(std::span<const std::span<Turn>> lists);
  /// On a thread that gives way to the others. Only if `count` is over 1.
  void start_in_background(std::shared_ptr<BackgroundTurn> background);

 private:
  struct Pools;

  const HostSettings& settings_;
  std::unique_ptr<Pools> pools_;
};

}  // namespace packraid::services
