#pragma once

#include <deque>
#include <nlohmann/json.hpp>

#include "services/session/script_fault.hpp"
#include "sim/session/session.hpp"
#include "wire/state_reader.hpp"

// What `packraid replay` shows of a mission's scripts. The text is printed from the JSON, so the two agree.
namespace packraid::cli {

/// To a centimetre.
nlohmann::ordered_json place_json(Vec3 at);
/// " at (1.00, 0.00, 2.50)", or nothing for what has no position.
std::string at_position(const nlohmann::ordered_json& thing);

/// The last lines that a session's scripts have printed.
class PrintedLines {
 public:
  /// After each tick.
  void add(const session::Session& session);
  bool empty() const { return lines_.empty(); }
  nlohmann::ordered_json json() const { return lines_; }
  void print() const;

 private:
  std::deque<nlohmann::ordered_json> lines_;
};

nlohmann::ordered_json script_fault_json(const services::ScriptFault& fault);

/// The fields, game entities, goals and recent game cues that were recorded at a tick. Null if the mission
/// has no scripts. `member`, unless it is 0, leaves out the other enemies.
Result<nlohmann::ordered_json> recorded_game_state(const wire::RecordingReader& recording, int tick,
                                                   int member);
void print_game_state(const nlohmann::ordered_json& game);

}  // namespace packraid::cli
