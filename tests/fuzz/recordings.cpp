#include <cstring>

#include "sim/core/state_hash.hpp"
#include "tests/fuzz/targets.hpp"
#include "wire/recording.hpp"
#include "wire/session_messages.hpp"

namespace packraid::fuzz {
namespace {

std::vector<std::string> recording_seeds() {
  v1::RecordingHeader header;
  header.set_build("0.1.0");
  header.set_seed(7);
  v1::RecordedTick tick;
  tick.set_state_hash(0x5eed);
  tick.add_calls()->set_kind(v1::RecordedCall::JOIN);
  wire::write_input({.sequence = 1, .move = {0, 1}, .aim = {1, 0, 0}, .buttons = 3, .viewed_tick = Ticks(9)},
                    *tick.add_calls()->mutable_input());
  v1::RecordedTick last;
  last.set_last(true);
  const std::string start = wire::encode_start(header);
  return {start, start + wire::encode_tick(tick) + wire::encode_tick(last)};
}

/// Lets mutated records past their checksums, to the parser behind.
std::string with_right_checksums(std::string bytes) {
  constexpr std::size_t word = sizeof(std::uint32_t);
  const std::size_t first_record = wire::encode_start({}).size() - 2 * word;
  std::uint32_t length = 0;
  for (std::size_t at = first_record; at + 2 * word <= bytes.size(); at += 2 * word + length) {
    std::memcpy(&length, &bytes[at], word);
    const std::uint64_t sum = StateHash().add(std::string_view(bytes).substr(at + 2 * word, length)).value();
    std::memcpy(&bytes[at + word], &sum, word);
  }
  return bytes;
}

void check_inputs(const v1::RecordedTick& tick) {
  for (const v1::RecordedCall& call : tick.calls()) {
    const Result<session::Input> input = wire::read_input(call.input());
    if (!input) continue;
    v1::PlayerInput again;
    wire::write_input(*input, again);
    require(again.buttons() == call.input().buttons() && again.weapon() == call.input().weapon() &&
                again.viewed_tick() == call.input().viewed_tick(),
            "an input that is accepted loses nothing");
  }
}

struct Reading {
  std::string rewritten;  ///< All that could be read, encoded again.
  std::string refusal;    ///< Why it stopped before the end, if it did.
};

Reading read_all(std::string bytes) {
  Result<wire::RecordingReader> reader = wire::RecordingReader::open(std::move(bytes));
  if (!reader) return {"", reader.error().reason};
  std::string rewritten = wire::encode_start(reader->header());
  while (true) {
    const Result<std::optional<v1::RecordedTick>> tick = reader->next();
    if (!tick) return {rewritten, tick.error().reason};
    if (!*tick) return {rewritten, ""};
    check_inputs(**tick);
    rewritten += wire::encode_tick(**tick);
  }
}

void check_reading(const std::string& bytes) {
  const auto [rewritten, refusal] = read_all(bytes);
  require(refusal.empty() || refusal == "NOT_A_RECORDING" || refusal == "RECORDING_TOO_NEW" ||
              refusal == "RECORDING_DAMAGED",
          "a refusal has a documented reason");
  if (rewritten.empty()) return;

  const Reading again = read_all(rewritten);
  require(again.refusal.empty() && again.rewritten == rewritten,
          "what was read can be written and read again");
  const Reading cut = read_all(rewritten.substr(0, rewritten.size() - 1));
  require(cut.refusal == "RECORDING_DAMAGED", "a recording that is cut short is noticed");
  require(rewritten.starts_with(cut.rewritten), "all before the damage is read as it was");
}

void check_recording(std::string_view bytes) {
  check_reading(std::string(bytes));
  check_reading(with_right_checksums(std::string(bytes)));
}

}  // namespace

Target recordings() { return {"recordings", recording_seeds, check_recording}; }

}  // namespace packraid::fuzz
