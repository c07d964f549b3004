// What recording adds to the fight of `packraid load sessions`, and how long it takes to show a recorded
// tick.

#include <ctime>
#include <vector>

#include "bench/arguments.hpp"
#include "content/files/files.hpp"
#include "netsim/load/skirmish.hpp"
#include "services/session/recorded_session.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/session_messages.hpp"
#include "wire/state_reader.hpp"

namespace packraid::bench {
namespace {

constexpr std::uint8_t players = 4;

double cpu_ms() { return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct Fight {
  services::RecordedSession session;
  std::vector<netsim::Skirmisher> bots;

  Status tick() {
    for (std::uint8_t seat = 0; seat < players; ++seat) {
      session::Input input =
          bots[seat].next_input(*session->player(Seat{seat}), session->enemies(), session->now());
      input.sequence = session->now().count() + 1;
      v1::PlayerInput message;
      wire::write_input(input, message);
      TRY(session.submit(Seat{seat}, message));
    }
    session.tick(false);
    return {};
  }
};

/// The CPU time of the ticks, taken in turn by a session for each sink.
Result<double> time_fights(const content::Game& game, v1::RecordingHeader header,
                           const std::vector<services::RecordingSink>& sinks, Ticks duration) {
  std::vector<Fight> fights;
  for (const services::RecordingSink& sink : sinks) {
    header.set_seed(fights.size() + 1);
    Fight& fight = fights.emplace_back(Fight{{game.start(header.seed()), header, sink}});
    Random random(header.seed());
    for (std::uint8_t seat = 0; seat < players; ++seat) {
      TRY(fight.session.join(Seat{seat}, ParticipantId{seat + 1U}));
      fight.bots.emplace_back(random.fork());
    }
  }
  const double began = cpu_ms();
  for (Ticks played{}; played < duration; ++played) {
    for (Fight& fight : fights) TRY(fight.tick());
  }
  return cpu_ms() - began;
}

Result<std::string> measure_showing(std::string recording) {
  const double began = cpu_ms();
  wire::StateReader states(TRY(wire::RecordingReader::open(std::move(recording))));
  const double opened = cpu_ms();
  const int last = states.recording().tick_count();
  const int steps = std::min(last, wire::max_ticks_per_key);
  for (int tick = last; tick > last - steps; --tick) TRY(states.at(tick));
  return fmt::format(R"("open_ms": {:.1f}, "step_back_ms": {:.2f})", opened - began,
                     (cpu_ms() - opened) / steps);
}

Result<std::string> measure_recording(std::span<char*> arguments) {
  if (arguments.size() != 4 && arguments.size() != 5)
    return fail("BAD_ARGUMENT", "usage: bench_recording SESSIONS ENEMIES SECONDS [FILE]");
  const int sessions = TRY(count_from("SESSIONS", arguments[1], 200));
  const int enemies = TRY(count_from("ENEMIES", arguments[2], 1024));
  const int seconds = TRY(count_from("SECONDS", arguments[3], 3600));
  v1::RecordingHeader header;
  header.set_setup(netsim::skirmish_setup(players, enemies));
  const auto library = TRY(content::GameLibrary::open(content::shipped("content")));
  const auto game = TRY(library->game(header.setup()));
  header.set_content_hash(game->content_hash);
  services::carry_rules(*game, header);

  std::vector<services::RecordingSink> sinks(sessions);
  const Ticks duration = std::chrono::seconds(seconds);
  const double plain_ms = TRY(time_fights(*game, header, sinks, duration));

  std::vector<std::pair<int, services::RecordingSink::Maker>> waiting;
  for (int session = 0; session < sessions; ++session) {
    sinks[session].append = [&waiting, session](services::RecordingSink::Maker make,
                                                std::size_t /*held_bytes*/) {
      waiting.emplace_back(session, std::move(make));
      return true;
    };
  }
  const double recorded_ms = TRY(time_fights(*game, header, sinks, duration));

  std::vector<std::string> recordings(sessions);
  const auto ticks = waiting.begin() + sessions;
  for (const auto& [session, make] : std::span(waiting.begin(), ticks)) recordings[session] = make();
  const std::size_t start_bytes = recordings.front().size();
  const double began = cpu_ms();
  for (const auto& [session, make] : std::span(ticks, waiting.end())) recordings[session] += make();
  const double writer_ms = cpu_ms() - began;
  if (arguments.size() == 5) TRY(content::write_file(arguments[4], recordings.front()));

  const double played = sessions * seconds;
  const std::size_t minute_bytes = (recordings.front().size() - start_bytes) * 60 / seconds;
  const std::string showing = TRY(measure_showing(std::move(recordings.front())));
  return fmt::format(
      R"({{"plain_cpu_ms_per_session_s": {:.3f}, "added_tick_cpu_ms_per_session_s": {:.3f}, )"
      R"("writer_cpu_ms_per_session_s": {:.3f}, "start_bytes": {}, "bytes_per_minute": {}, {}}})",
      plain_ms / played, (recorded_ms - plain_ms) / played, writer_ms / played, start_bytes, minute_bytes,
      showing);
}

}  // namespace
}  // namespace packraid::bench

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a bug, and should end the program as one.
int main(int argc, char** argv) {
  using namespace packraid::bench;
  return finish(measure_recording({argv, argv + argc}));
}
