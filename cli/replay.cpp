#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/raids/client_command.hpp"
#include "content/files/files.hpp"
#include "services/session/playback.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/build_id.hpp"
#include "wire/session_messages.hpp"

namespace packraid::cli {
namespace {

struct ReplayOptions {
  std::string file;
  std::string content = content::shipped("content");
  int tick = 0;
  int member = 0;
  bool json = false;

  bool explains() const { return tick > 0 || member > 0; }
};

struct Outcome {
  int verified_ticks = 0;
  bool complete = false;  ///< The recording reaches the session's close.
  std::optional<Error> failure;
  std::optional<v1::SessionStatus> moment;  ///< At the tick to explain.
};

Outcome play_through(services::Playback& playback, const ReplayOptions& options) {
  Outcome outcome;
  Result<bool> stepped = playback.step();
  for (; stepped && *stepped; stepped = playback.step()) {
    outcome.complete = playback.recorded().last();
    if (++outcome.verified_ticks == options.tick) outcome.moment = wire::status_of(playback.session(), {});
  }
  if (!stepped) outcome.failure = stepped.error();
  if (options.member > 0 && options.tick == 0) outcome.moment = wire::status_of(playback.session(), {});
  return outcome;
}

Status keep_only(int member, v1::SessionStatus& moment) {
  std::vector<std::uint32_t> living;
  for (const v1::EnemyStatus& enemy : moment.enemies()) living.push_back(enemy.id());
  const auto found = std::ranges::find(living, member);
  if (found == living.end()) {
    return fail(Code::not_found, "NO_SUCH_ENEMY", "no member {} is alive at tick {}; the living are: {}",
                member, moment.tick(), fmt::join(living, ", "));
  }
  v1::EnemyStatus kept = moment.enemies(static_cast<int>(found - living.begin()));
  moment.clear_enemies();
  *moment.add_enemies() = std::move(kept);
  return {};
}

std::string point(const v1::Vector3& p) {
  return fmt::format("({:.2f}, {:.2f}, {:.2f})", p.x(), p.y(), p.z());
}

void print_explanation(const v1::EnemyStatus& enemy) {
  std::vector<std::string> looks;
  for (const v1::EnemyStatus::Look& look : enemy.looks()) {
    looks.push_back(fmt::format("seat {} {} at {:.1f} m", look.seat(), look.outcome(), look.distance()));
  }
  fmt::print("\nmember {}, a {} of pack {}, at {}\n", enemy.id(), in_quotes(enemy.type()), enemy.pack(),
             point(enemy.position()));
  fmt::print("  sight        {}\n",
             looks.empty() ? "nobody to look for" : fmt::to_string(fmt::join(looks, "; ")));
  fmt::print("  target       {}; knowledge: {}\n",
             enemy.has_target_seat() ? fmt::format("seat {}", enemy.target_seat()) : "none",
             enemy.knowledge());
  fmt::print("  intent       {}: {}\n", enemy.intent(), enemy.why());
  fmt::print("  grace left   {:.2f} s\n", to_seconds(Ticks(enemy.grace_left_ticks())));
  fmt::print("  role         {} ({})\n", enemy.role(), enemy.role() == 0 ? "direct" : "flank");
  fmt::print("  destination  {}\n",
             enemy.has_destination()
                 ? fmt::format("{}, chosen by the {} layer", point(enemy.destination()), enemy.layer())
                 : "none");
  fmt::print("  action       {}; halt: {}\n", enemy.action(), enemy.halt());
}

void print_replay_text(const v1::RecordingHeader& header, const Outcome& outcome) {
  fmt::print("session {}, seed {}, content {}\n", in_quotes(header.session_id()), header.seed(),
             header.content_hash());
  fmt::print("{} ticks ({:.1f} s) replayed to the recorded state hashes\n", outcome.verified_ticks,
             to_seconds(Ticks(outcome.verified_ticks)));
  if (!outcome.complete && !outcome.failure)
    fmt::print("the recording stops while the session was still open\n");
  if (!outcome.moment) return;
  fmt::print("\nAt tick {}, {} enemies:\n", outcome.moment->tick(), outcome.moment->enemies_size());
  for (const v1::EnemyStatus& enemy : outcome.moment->enemies()) print_explanation(enemy);
}

void print_replay_json(const v1::RecordingHeader& header, const Outcome& outcome) {
  nlohmann::ordered_json report{{"passed", !outcome.failure},
                                {"session_id", header.session_id()},
                                {"build", header.build()},
                                {"content_hash", header.content_hash()},
                                {"seed", std::to_string(header.seed())},
                                {"verified_ticks", outcome.verified_ticks},
                                {"complete", outcome.complete}};
  if (outcome.failure) {
    report["reason"] = outcome.failure->reason;
    report["failed_tick"] = outcome.verified_ticks + 1;
  }
  if (outcome.moment) report["members"] = nlohmann::ordered_json::parse(to_json(*outcome.moment))["enemies"];
  fmt::print("{}\n", report.dump());
}

Result<Exit> replay(const ReplayOptions& options) {
  std::string bytes = TRY(content::read_file(options.file, wire::most_recording_bytes));
  const std::shared_ptr<content::GameLibrary> library = TRY(content::GameLibrary::open(options.content));
  services::Playback playback = TRY(services::Playback::open(std::move(bytes), *library));
  if (playback.header().build() != wire::build_id()) {
    fmt::print(
        stderr,
        "It was recorded by another build, {}; this is \"{}\". It replays only if the rules are the same.\n",
        in_quotes(playback.header().build()), wire::build_id());
  }

  Outcome outcome = play_through(playback, options);
  if (options.explains() && !outcome.moment && !outcome.failure) {
    return fail(Code::out_of_range, "NO_SUCH_TICK", "there is no tick {}: the recording has {}", options.tick,
                outcome.verified_ticks);
  }
  if (outcome.moment && options.member > 0) TRY(keep_only(options.member, *outcome.moment));
  (options.json ? print_replay_json : print_replay_text)(playback.header(), outcome);
  if (outcome.failure) return *outcome.failure;
  return Exit::fine;
}

}  // namespace

void add_replay(const Command& program) {
  const Command command =
      program.subcommand("replay", "Simulate a recorded session again, verify it and explain it");
  const auto options = std::make_shared<ReplayOptions>();
  command.option("file", options->file, "The recording").required();
  command.option("--content", options->content, "The game's folder, as it was when recorded");
  command.option("--tick", options->tick, "Explain the enemies at this tick").range(1, 2e9);
  command
      .option("--member", options->member, "Explain only the enemy with this id; by default at the last tick")
      .range(1, 2e9);
  command.flag("--json", options->json, "Print JSON");
  command.on_run([options] { return replay(*options); });
}

}  // namespace packraid::cli
