#include "services/session/playback.hpp"

#include "services/session/recorded_game.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"

namespace packraid::services {

Result<Playback> Playback::open(std::string recording, content::GameLibrary& library) {
  return open(TRY(wire::RecordingReader::open(std::move(recording))), &library);
}

Result<Playback> Playback::open(wire::RecordingReader recording, content::GameLibrary* library) try {
  const std::shared_ptr<const content::Game> game = TRY(recorded_game(recording, library));
  session::Session session = start_recorded(*game, recording.header());
  return Playback(std::move(recording), std::move(session));
} catch (const std::exception& error) {
  return fail("CONTENT_MISMATCH", "the recorded session cannot be started here: {}", error.what());
}

Result<bool> Playback::play_on() {
  std::optional<v1::RecordedTick> next = TRY(reader_.next());
  if (!next) return false;
  recorded_ = std::move(*next);
  try {
    run_recorded_tick();
    return true;
  } catch (const std::exception& error) {
    note_difference(fmt::format("the simulation breaks: {}", error.what()));
    return fail("REPLAY_DIVERGED", "the simulation breaks at tick {}: {}", reader_.position(), error.what());
  }
}

Result<bool> Playback::step() {
  const bool played = TRY(play_on());
  if (divergence_) return divergence_->error;
  return played;
}

void Playback::run_recorded_tick() {
  for (const v1::RecordedCall& call : recorded_.calls()) {
    if (const Status applied = wire::apply(call, session_); !applied)
      note_difference("a recorded call is refused: " + applied.error().message);
  }
  session_.tick();
  if (divergence_ || hash() == recorded_.state_hash()) return;
  note_difference(
      fmt::format("the state hash is {:016x}, and {:016x} was recorded", hash(), recorded_.state_hash()));
}

void Playback::note_difference(const std::string& how) {
  if (divergence_) return;
  const std::string other_build = header().build() == wire::build_id()
                                      ? ""
                                      : fmt::format("; it was recorded by build {} and this is \"{}\"",
                                                    in_quotes(header().build()), wire::build_id());
  const int tick = reader_.position();
  divergence_ = {tick,
                 fail("REPLAY_DIVERGED", "tick {} is the first that differs: {}{}", tick, how, other_build)};
}

Status Playback::repeat(const v1::RecordedMark& fault) {
  try {
    if (std::cmp_greater(fault.tick(), session_.now().count())) {
      for (const v1::RecordedCall& call : fault.calls()) std::ignore = wire::apply(call, session_);
      session_.tick();
    }
    return session_.check_invariants();
  } catch (const std::exception& error) {
    return fail("BROKEN_INVARIANT", "{}", error.what());
  }
}

std::optional<ScriptFault> Playback::script_fault() const {
  const std::optional<Error>& fault = session_.rules_fault();
  return fault ? std::optional(ScriptFault::of(*fault)) : std::nullopt;
}

const char* kind_name(const v1::RecordedMark& mark) {
  return mark.kind() == v1::RecordedMark::FAULT ? "fault" : "failed_check";
}

std::string printable_text(const v1::RecordedMark& mark) {
  const std::optional<ScriptFault> fault = ScriptFault::in(mark);
  return fault ? fault->reason + ": " + fault->printable_lines() : printable(mark.text());
}

std::string printable(std::string_view text) {
  constexpr std::size_t max_shown_bytes = 1000;
  const std::string quoted = in_quotes(text.substr(0, max_shown_bytes), max_shown_bytes);
  std::string shown;
  for (const char c : std::string_view(quoted).substr(1, quoted.size() - 2)) {
    if (c == '"') shown.pop_back();  // Its backslash.
    shown += c;
  }
  return shown;
}

}  // namespace packraid::services
