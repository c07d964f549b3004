#include "netsim/cohort/bundle.hpp"

#include <algorithm>
#include <cctype>

#include "content/files/files.hpp"
#include "sim/core/fail.hpp"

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

std::string as_csv(const PeerLog& log) {
  std::string csv = "tick,received_ms,last_input,entity,x,y,z,health,shield,intent,action\n";
  for (std::size_t i = 0; i < log.trace.size(); ++i) {
    const client::Update& update = log.frames[i].update;
    const auto row = [&](EntityId id, Vec3 at, int health) {
      return fmt::format("{},{:.1f},{},{},{:.2f},{:.2f},{:.2f},{}", update.snapshot.tick.count(),
                         to_millis(update.received_at - log.frames.front().update.received_at),
                         update.last_input, id.value, at.x, at.y, at.z, health);
    };
    for (const session::Player& player : log.trace[i].players) {
      csv += fmt::format("{},{},,\n", row(entity_of(player.seat), player.position, player.health),
                         player.shield);
    }
    for (const pack::Enemy& enemy : log.trace[i].enemies) {
      csv += fmt::format("{},,{},{}\n", row(enemy.id, enemy.position, enemy.health), name_of(enemy.intent),
                         name_of(enemy.action));
    }
  }
  return csv;
}

fs::path recording_in(const fs::path& folder, std::size_t session) {
  return folder / fmt::format("session-{}.recording", session + 1);
}

std::string replay_command(const Job& job, const std::vector<Take>& takes, const RunReport& run) {
  const auto failed = std::ranges::find(run.checks, false, &Check::passed);
  const std::size_t session = failed != run.checks.end() ? failed->session : 0;
  if (session >= takes.size() || takes[session].recording.empty()) return {};
  std::string command =
      fmt::format("{} replay {}", shell_word(job.program), shell_word(recording_in(run.bundle, session)));
  if (job.content != content::shipped("content")) command += " --content " + shell_word(job.content);
  if (failed != run.checks.end() && failed->tick > 0) command += fmt::format(" --tick {}", failed->tick);
  return command;
}

}  // namespace

Status leave_bundle(const Job& job, const std::vector<Take>& takes, RunReport& run) {
  const fs::path folder =
      fs::path(job.bundles) / fmt::format("{}-{}-peers-seed-{}", run.scenario, run.peers, run.seed);
  std::error_code ignored;
  fs::remove_all(folder, ignored);  // Of an earlier run.
  run.bundle = folder;
  run.replay = replay_command(job, takes, run);
  TRY(content::write_file(folder / "failure.txt",
                          fmt::format("{}, on the {} link: {}\n{}", title_of(run), run.link,
                                      name_of(run.outcome), trouble_in(run))));

  for (std::size_t session = 0; session < takes.size(); ++session) {
    const Take& take = takes[session];
    if (!take.recording.empty()) TRY(content::write_file(recording_in(folder, session), take.recording));
    for (std::size_t peer = 0; peer < take.peers.size(); ++peer) {
      TRY(content::write_file(folder / fmt::format("session-{}-peer-{}.csv", session + 1, peer_name(peer)),
                              as_csv(take.peers[peer])));
    }
  }
  fs::copy_file(job.scenario, folder / "scenario.toml", ignored);
  for (const fs::directory_entry& entry : fs::directory_iterator(job.scratch, ignored)) {
    if (entry.path().extension() == ".log")
      fs::copy_file(entry.path(), folder / entry.path().filename(), ignored);
  }
  return {};
}

}  // namespace packraid::netsim
