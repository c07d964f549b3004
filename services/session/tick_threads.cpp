#include "services/session/tick_threads.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "services/common/datagram_port.hpp"

namespace packraid::services {
namespace {

/// Each flush is a system call, so the frames of small sessions leave together.
constexpr Millis max_work_before_flush{1};
constexpr int background_niceness = 10;

Micros real_time_of(const HostSettings& settings) {
  return settings.real_time ? settings.real_time() : Micros();
}

/// One thread's part in a tick.
class TurnTaker {
 public:
  explicit TurnTaker(const HostSettings& settings) : settings_(settings) {}

  void take(Turn& turn) {
    if (now_ - flushed_at_ + turn.expected > max_work_before_flush) flush();
    turn.cost = turn.room->take_turn(turn.plan, settings_.cpu_time, now_);
    now_ += turn.cost.whole;
    unflushed_ = true;
  }

  void flush() {
    if (!settings_.datagrams || !std::exchange(unflushed_, false)) return;
    settings_.datagrams->flush();
    flushed_at_ = now_ = settings_.cpu_time();
  }

  Micros cpu_used() const { return now_ - began_; }

 private:
  const HostSettings& settings_;
  const Micros began_ = settings_.cpu_time();
  Micros now_ = began_;
  Micros flushed_at_ = began_;
  bool unflushed_ = false;
};

/// The turns of one tick. A thread that wakes after the last is taken finds none, so nobody waits for it.
class SharedTurns {
 public:
  explicit SharedTurns(std::span<const std::span<Turn>> lists) {
    for (const std::span<Turn> turns : lists) {
      lists_.emplace_back().turns = turns;
      unfinished_ += turns.size();
    }
  }

  void work(std::size_t own_list, const HostSettings& settings) {
    const Micros began = real_time_of(settings);
    TurnTaker taker(settings);
    std::size_t taken = 0;
    for (std::size_t step = 0; step < lists_.size(); ++step) {
      List& list = lists_[(own_list + step) % lists_.size()];
      for (std::size_t next = list.next++; next < list.turns.size(); next = list.next++, ++taken)
        taker.take(list.turns[next]);
    }
    if (taken == 0) return;
    taker.flush();
    const Micros elapsed = real_time_of(settings) - began;
    const std::lock_guard lock(mutex_);
    work_ += lists_.size() == 1 ? elapsed : elapsed - discount(elapsed - taker.cpu_used());
    unfinished_ -= taken;
    if (unfinished_ == 0) finished_.notify_one();
  }

  /// Returns the time that all threads worked.
  Micros wait() {
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [this] { return unfinished_ == 0; });
    return work_;
  }

 private:
  struct List {
    std::span<Turn> turns;
    std::atomic<std::size_t> next = 0;
  };

  /// With every core ticking, the ports' threads run in the midst of a tick, and do work that they would
  /// otherwise do after it. So a short wait for a core counts half.
  static Micros discount(Micros waited) { return std::clamp(waited / 2, Micros::zero(), tick_length / 8); }

  std::deque<List> lists_;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::size_t unfinished_ = 0;
  Micros work_{};
};

/// Linux keeps a niceness for each thread. Where it cannot be set, the thread competes as an equal.
void give_way_to_other_threads() {
  thread_local bool done = false;
  if (std::exchange(done, true)) return;
  const auto thread = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + background_niceness);
}

}  // namespace

struct TickThreads::Pools {
  explicit Pools(int threads) : background(threads) {
    for (int i = 1; i < threads; ++i) for_lists.emplace_back(1);
  }

  /// One thread for each list, so that a room's memory stays in one core's cache.
  std::deque<boost::asio::thread_pool> for_lists;
  boost::asio::thread_pool background;
};

TickThreads::TickThreads(const HostSettings& settings) : settings_(settings) {
  if (settings.threads > 1 && settings.real_time) pools_ = std::make_unique<Pools>(settings.threads);
}

TickThreads::~TickThreads() = default;

int TickThreads::count() const { return pools_ ? settings_.threads : 1; }

TurnTimes TickThreads::take_turns(std::span<const std::span<Turn>> lists) {
  const Micros began = real_time_of(settings_);
  if (lists.empty() && settings_.datagrams) settings_.datagrams->flush();  // The port has its own to send.
  const auto shared = std::make_shared<SharedTurns>(lists);
  for (std::size_t list = 1; list < lists.size(); ++list) {
    boost::asio::post(pools_->for_lists[list - 1], [this, shared, list] { shared->work(list, settings_); });
  }
  shared->work(0, settings_);
  const Micros work = shared->wait();
  return {real_time_of(settings_) - began, work};
}

void TickThreads::start_in_background(std::shared_ptr<BackgroundTurn> background) {
  boost::asio::post(pools_->background, [this, background = std::move(background)] {
    give_way_to_other_threads();
    background->began_at = settings_.real_time();
    TurnTaker taker(settings_);
    taker.take(background->turn);
    taker.flush();
    background->done = true;
  });
}

}  // namespace packraid::services
