#include "netsim/cohort/bundle.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "content/files/files.hpp"
#include "netsim/cohort/bundle_inputs.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/recording.hpp"

namespace packraid::netsim {
namespace {

namespace fs = std::filesystem;

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_';
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

/// It is printed, to be copied from a terminal.
std::string folder_name_of(const RunReport& run) {
  std::string name = fmt::format("{}-{}-peers-seed-{}", run.scenario, run.peers, run.seed);
  std::ranges::replace_if(name, [](unsigned char c) { return std::iscntrl(c) != 0; }, '_');
  return name;
}

std::string as_csv(const PeerLog& log) {
  std::string csv = "tick,received_ms,last_input,entity,x,y,z,health,shield,intent,action,lane,as_of\n";
  for (std::size_t i = 0; i < log.trace.size(); ++i) {
    const client::Update& update = log.frames[i].update;
    const auto row = [&](EntityId id, Vec3 at, int health) {
      return fmt::format("{},{:.1f},{},{},{:.2f},{:.2f},{:.2f},{}", update.snapshot.tick.count(),
                         to_millis(update.received_at - log.frames.front().update.received_at),
                         update.last_input, id.value, at.x, at.y, at.z, health);
    };
    const auto arrival = [&](EntityId id) {
      const auto deferred = std::ranges::find(update.deferred, id.value, &wire::DeferredEntity::id);
      const std::optional<Ticks> as_of = deferred != update.deferred.end() ? deferred->as_of : std::nullopt;
      return fmt::format("{},{}", update.lane == wire::Lane::datagram ? "datagram" : "stream",
                         as_of.value_or(update.snapshot.tick).count());
    };
    for (const session::Player& player : log.trace[i].players) {
      csv += fmt::format("{},{},,,{}\n", row(entity_of(player.seat), player.position, player.health),
                         player.shield, arrival(entity_of(player.seat)));
    }
    for (const pack::Enemy& enemy : log.trace[i].enemies) {
      csv += fmt::format("{},,{},{},{}\n", row(enemy.id, enemy.position, enemy.health), name_of(enemy.intent),
                         name_of(enemy.action), arrival(enemy.id));
    }
  }
  return csv;
}

fs::path recording_in(const fs::path& folder, std::size_t session) {
  return folder / fmt::format("session-{}.recording", session + 1);
}

/// So that the console and `replay` can go to where a check failed.
std::string marked(std::string recording, std::size_t session, const RunReport& run) {
  const auto failed = std::ranges::find_if(run.checks, [&](const Check& check) {
    // The host has marked a script's error already.
    return !check.passed && check.tick > 0 && std::cmp_equal(check.session, session) &&
           check.name != no_script_fails;
  });
  if (failed == run.checks.end()) return recording;
  return wire::with_failed_check(std::move(recording), failed->tick, failed->name + ": " + failed->happened);
}

/// With the bundle in `folder`.
void note_commands(const std::string& program, const fs::path& folder,
                   const std::vector<SessionEvidence>& sessions, RunReport& run) {
  run.play_again = fmt::format(
      "{} cohort --scenario {} --content {} --profile {} --link {} --lane {} --peers {} --seed {}",
      shell_word(program), shell_word(folder / "scenario.toml"), shell_word(folder / "game"),
      shell_word(folder / "profile.toml"), run.link, run.lane, run.peers, run.seed);
  const auto failed = std::ranges::find(run.checks, false, &Check::passed);
  const std::size_t session = failed != run.checks.end() ? failed->session : 0;
  if (session >= sessions.size() || sessions[session].recording.empty()) return;
  run.recording = recording_in(folder, session);
  run.replay = fmt::format("{} replay {}", shell_word(program), shell_word(run.recording));
  if (failed != run.checks.end() && failed->tick > 0) run.replay += fmt::format(" --tick {}", failed->tick);
}

}  // namespace

Status write_bundle(const Job& job, const Scenario& scenario, const std::vector<SessionEvidence>& sessions,
                    RunReport& run) {
  const fs::path folder = fs::path(job.bundles) / folder_name_of(run);
  std::error_code ignored;
  fs::remove_all(folder, ignored);  // Of an earlier run.
  // The evidence is worth keeping even if an input has gone since the run began.
  if (const Status copied = copy_inputs(job, scenario, folder); !copied) {
    run.reason += fmt::format("{}The bundle lacks some of its inputs: {}", run.reason.empty() ? "" : "\n",
                              copied.error().message);
  }
  note_commands("packraid", {}, sessions, run);
  TRY(content::write_file(
      folder / "failure.txt",
      fmt::format("{}, on the {} link and the {} lane: {}\n{}Run these commands in this folder.\n",
                  title_of(run), run.link, run.lane, name_of(run.outcome), trouble_in(run))));
  run.bundle = folder;
  note_commands(job.program, folder, sessions, run);

  for (std::size_t session = 0; session < sessions.size(); ++session) {
    const SessionEvidence& evidence = sessions[session];
    if (!evidence.recording.empty())
      TRY(content::write_file(recording_in(folder, session), marked(evidence.recording, session, run)));
    for (std::size_t peer = 0; peer < evidence.peers.size(); ++peer) {
      TRY(content::write_file(folder / fmt::format("session-{}-peer-{}.csv", session + 1, peer_name(peer)),
                              as_csv(evidence.peers[peer])));
    }
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(job.scratch, ignored)) {
    if (entry.path().extension() == ".log")
      fs::copy_file(entry.path(), folder / entry.path().filename(), ignored);
  }
  return {};
}

}  // namespace packraid::netsim
