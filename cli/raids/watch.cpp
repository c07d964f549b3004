#include "cli/raids/watch.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <map>

#include "cli/raids/client_command.hpp"
#include "cli/raids/wording.hpp"
#include "client/core/event_watch.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

using namespace std::chrono_literals;

/// In the order of client::Feed.
constexpr std::array feed_names{"all", "pending", "resolved", "completed", "runs"};
constexpr std::array<Millis, 4> reminders{90s, 60s, 30s, 10s};
constexpr int max_in_status_line = 4;
constexpr Millis redraw_every{200};

struct WatchOptions {
  std::string hideout;
  std::string cursor;
  std::string only = feed_names[0];
  int count = 0;
};

/// Prints events, and counts down the open backup windows: in reminders, and at a terminal on a live line
/// too.
class Screen {
 public:
  explicit Screen(bool counts_down) : counts_down_(counts_down) {}

  void print(const std::string& hideout, const v1::Raid& raid, Millis at, const std::string& text) {
    line(at, raid.raid_id().empty() ? hideout : hideout + ' ' + raid.raid_id(), text);
    if (counts_down_ && raid.phase() == v1::RAID_PHASE_ENCOUNTER_PENDING && !raid.encounter().has_live()) {
      const Millis closes_at(raid.encounter().closes_at_ms());
      windows_.try_emplace(raid.raid_id(), Window{hideout, closes_at, closes_at - at});
    } else {
      windows_.erase(raid.raid_id());
    }
  }

  void count_down(Millis now) {
    std::string status;
    int shown = 0;
    for (auto& [raid_id, window] : windows_) {
      const Millis left = window.closes_at - now;
      if (left <= 0s) continue;
      if (std::ranges::any_of(reminders,
                              [&, told = window.told](Millis mark) { return left <= mark && mark < told; })) {
        line(now, window.hideout + ' ' + raid_id, clock_text(left) + " left to send backup");
        window.told = left;
      }
      if (++shown <= max_in_status_line) status += fmt::format("[{} {}] ", raid_id, clock_text(left));
    }
    if (terminal_) fmt::print("{}{}", wipe_line, status);
    std::fflush(stdout);
  }

 private:
  static constexpr const char* wipe_line = "\r\x1b[K";

  struct Window {
    std::string hideout;
    Millis closes_at;
    Millis told;  ///< The time that was left when it was last mentioned.
  };

  void line(Millis at, const std::string& subject, const std::string& text) const {
    fmt::print("{}{:>8}  {}{}\n", terminal_ ? wipe_line : "", clock_text(at),
               subject.empty() ? "" : plain_text(subject) + "  ", text);
  }

  bool counts_down_;
  bool terminal_ = isatty(STDOUT_FILENO) != 0;
  std::map<std::string, Window> windows_;
};

/// Where to watch from. A person who joins a hideout midway is first told where its raids stand.
Result<std::string> first_cursor(const client::RaidClient& client, const WatchOptions& options, bool json,
                                 Screen& screen) {
  const v1::GetClockReply clock = TRY(client.get_clock().wait());
  if (!options.cursor.empty()) return options.cursor;
  // A player with no hideout has runs all the same.
  if (json || options.hideout.empty() || options.only == feed_names.back()) return clock.cursor();
  const v1::GetActiveRaidsReply active = TRY(client.get_active_raids(options.hideout).wait());
  const Millis now(active.now_ms());
  for (const v1::Raid& raid : active.raids())
    screen.print(options.hideout, raid, now, status_text(raid, now));
  return active.cursor();
}

Result<Exit> watch(const client::RaidClient& client, const WatchOptions& options, bool json) {
  const auto feed =
      static_cast<client::Feed>(std::ranges::find(feed_names, options.only) - feed_names.begin());
  Screen screen(feed == client::Feed::all_events);  // Only that feed tells when a window closes early.
  const std::string cursor = TRY(first_cursor(client, options, json, screen));
  fmt::print(stderr, "Watching from cursor {}\n", cursor);
  client::EventWatch events = client.watch(feed, options.hideout, cursor);
  client::ServerClock clock(client.channel());
  int resumes_at_last_event = 0;
  bool told_of_loss = false;

  for (std::int64_t seen = 0; options.count == 0 || seen < options.count;) {
    const std::optional<v1::RaidEvent> event = TRY(events.wait(redraw_every));
    if (event) {
      ++seen;
      resumes_at_last_event = events.resumes();
      told_of_loss = false;
    } else if (events.resumes() > resumes_at_last_event && !std::exchange(told_of_loss, true)) {
      fmt::print(stderr, "The connection was lost. It resumes by itself, and no event is missed.\n");
    }
    if (json) {
      if (event) fmt::print("{}\n", to_json(*event));
      std::fflush(stdout);
      continue;
    }
    if (event) screen.print(event->hideout_id(), event->raid(), Millis(event->at_ms()), event_text(*event));
    if (const std::optional<Millis> now = clock.now()) screen.count_down(*now);
  }
  return Exit::fine;
}

}  // namespace

void add_raid_watch(const Command& raid) {
  const auto options = std::make_shared<WatchOptions>();
  const ClientCommand watching(raid, "watch", "Follow events as they happen, with alerts and countdowns");
  const Command& command = watching.command();
  command.option("hideout", options->hideout, "The hideout's id; every hideout by default");
  command.option("--cursor", options->cursor, "Start after this point in the log; from now by default");
  command.option("--only", options->only, "One of the named streams; runs is OnSessionCompleted")
      .one_of({feed_names.begin(), feed_names.end()});
  command.option("--count", options->count, "Stop after this many events").range(1, 1e9);
  watching.on_run([options](const client::RaidClient& client, const ClientArguments& arguments) {
    return watch(client, *options, arguments.json);
  });
}

}  // namespace packraid::cli
