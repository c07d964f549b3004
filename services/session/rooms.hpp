#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "content/sessions/game_library.hpp"
#include "services/session/loop_load.hpp"
#include "services/session/room_scheduler.hpp"
#include "services/session/session_host.hpp"
#include "services/session/session_plan.hpp"

namespace packraid::services {

/// The sessions of one host. For the session loop alone. A `player` is a token's subject, or empty for a
/// caller that is not a player. A pointer to an entry is good until the next `open` or `tick`.
class Rooms {
 public:
  struct Entry {
    v1::CreateSessionRequest request;
    v1::CreateSessionReply reply;
    std::shared_ptr<HostedRoom> room;
    std::string creator;
    SessionOrigin origin;
    std::uint64_t number = 0;  ///< Higher than that of every session that opened before it.
    bool guests_only = false;
    Micros opened_at{};  ///< Unix time, on a host of a fleet. No two of its sessions have the same.
    std::shared_ptr<const content::Game> game;

    v1::LiveSessionInfo info() const;
    /// Without the run and the party.
    v1::LiveSessionInfo fixed_info() const;
    /// Whether the session is meant for the player, who may still take a seat in it.
    bool awaits(const std::string& player) const;
  };

  Rooms(const HostSettings& settings, UnlockedLoadouts unlocked_loadouts, OpenRunReport open_report)
      : settings_(settings),
        unlocked_loadouts_(std::move(unlocked_loadouts)),
        open_report_(std::move(open_report)) {}

  /// The answer to a request for a run that has been made before, if it has.
  std::optional<Result<v1::CreateSessionReply>> find_repeated(const v1::CreateSessionRequest& request,
                                                              const std::string& player) const;
  /// `game` is that of the plan's setup.
  Result<const Entry*> open(const v1::CreateSessionRequest& request, const std::string& player,
                            const SessionPlan& plan, const std::shared_ptr<const content::Game>& game);
  /// Whether one more fits beside `promised` that are about to open. Fails with TOO_MANY_SESSIONS or
  /// HOST_BUSY.
  Status check_space(const std::string& player, std::size_t promised = 0) const;
  /// The most sessions that `check_space` would admit.
  int capacity() const;
  /// Fails with BAD_TICKET.
  Result<const Entry*> find(const std::string& ticket) const;
  /// Fails with SESSION_NOT_FOUND.
  Result<const Entry*> find_by_id(const std::string& session_id) const;
  /// Null if none has it.
  const Entry* with_join_code(const std::string& code) const;
  /// Oldest first.
  std::span<const Entry> all() const { return entries_; }
  /// For a call that changes a session: runs `act` when that room is here, after the messages that came
  /// before the call. If none was `found`, at once.
  void act_on(const Result<const Entry*>& found, std::function<void()> act);
  /// Runs `job` when no room is away.
  void when_all_here(std::function<void()> job);

  // The steps of the host's tick. Its other work comes between the first three.
  void begin_tick();
  /// Ticks the rooms, and forgets those that have closed.
  void tick();
  void end_tick();
  void tick_took(Micros time);

  bool any_needed() const;
  /// Ends each session whose run the ledger is waiting for.
  void abandon_runs();
  HostTally tally() const;

 private:
  using ReplyField = const std::string& (v1::CreateSessionReply::*)() const;
  const Entry* find_open(ReplyField field, const std::string& value) const;
  v1::CreateSessionReply reply_for(const v1::RecordingHeader& header, const SessionPlan& plan) const;
  bool could_tick(int sessions) const;

  const HostSettings& settings_;
  UnlockedLoadouts unlocked_loadouts_;
  OpenRunReport open_report_;
  std::uint64_t opened_ = 0;
  Micros last_opened_at_{};
  std::vector<Entry> entries_;
  std::vector<HostedRoom*> open_rooms_;
  std::vector<std::function<void()>> when_all_here_;
  TurnTimes turn_times_;
  RoomScheduler scheduler_{settings_};  // Its threads stop before the rooms go.
  LoopLoad load_{scheduler_.threads()};
};

}  // namespace packraid::services
