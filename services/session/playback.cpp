#include "services/session/playback.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/build_id.hpp"

namespace packraid::services {

Result<Playback> Playback::open(std::string recording, content::GameLibrary& library) {
  wire::RecordingReader reader = TRY(wire::RecordingReader::open(std::move(recording)));
  const v1::RecordingHeader header = reader.header();
  const Result<std::shared_ptr<const content::Game>> game = library.game(header.setup());
  if (!game) {
    return fail(Code::failed_precondition, "CONTENT_MISMATCH",
                "the recorded session cannot be set up here: {}", game.error().message);
  }
  if ((*game)->content_hash != header.content_hash()) {
    return fail(Code::failed_precondition, "CONTENT_MISMATCH",
                "it was recorded with content {}, and the rules and levels here give \"{}\"",
                in_quotes(header.content_hash()), (*game)->content_hash);
  }
  return Playback(std::move(reader), (*game)->start(header.seed(), static_cast<int>(header.start_players())));
}

Result<bool> Playback::step() {
  std::optional<v1::RecordedTick> next = TRY(reader_.next());
  if (!next) return false;
  recorded_ = std::move(*next);
  for (const v1::RecordedCall& call : recorded_.calls()) {
    const Status applied = wire::apply(call, session_);
    if (!applied)
      return diverged(session_.now() + Ticks(1), "a recorded call is refused: " + applied.error().message);
  }
  session_.tick();
  const std::uint64_t hash = session_.hash();
  if (hash == recorded_.state_hash()) return true;
  return diverged(session_.now(), fmt::format("the state hash is {:016x}, and {:016x} was recorded", hash,
                                              recorded_.state_hash()));
}

Error Playback::diverged(Ticks tick, const std::string& how) const {
  const std::string other_build = header().build() == wire::build_id()
                                      ? ""
                                      : fmt::format("; it was recorded by build {} and this is \"{}\"",
                                                    in_quotes(header().build()), wire::build_id());
  return fail(Code::aborted, "REPLAY_DIVERGED", "tick {} is the first that differs: {}{}", tick.count(), how,
              other_build);
}

}  // namespace packraid::services
