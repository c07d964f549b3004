#pragma once

#include <span>
#include <string>
#include <string_view>

#include "netsim/scenario/measures.hpp"

namespace packraid::netsim {

/// What a claim is about, in the words of a field's `of`.
struct FieldHolder {
  About about;
  std::string name;  ///< "player", "enemy", "door", "session" or a declared kind.
};

/// Measures that are written with one of a game's own names, as in `field.NAME`. They look the name up in
/// the game that is played, since each case of a scenario may declare other things.
struct MeasureFamily {
  std::string_view key;
  /// The measure of a name, or an error that says why there is none.
  Result<Measure> (*make)(const std::string& name, const session::Rules& rules, const FieldHolder& holder);
};

std::span<const MeasureFamily> measure_families();

/// The id of the goal that a measure is about, or empty.
std::string goal_named_by(const Measure& measure);

/// Whether a member's "why" has these words in it.
Measure why_measure(const std::string& words);

}  // namespace packraid::netsim
