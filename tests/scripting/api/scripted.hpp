#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "scripting/scripts.hpp"
#include "tests/sim/session/fight/fight.hpp"

namespace packraid::testing {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A yard from -12 to 12. A wall along z = -6 has the shut door "gate" at x = 0. It has the place "well" at
/// (3, 3), the pack spawn "den" at (8, 8), a container at (-5, 5), and area 2 around (-8, 0).
///
/// The game declares the button `wave`; the kinds `stone` and `lever`; the cue `flash`; and the fields
/// `gold`, `marked`, `mood`, `rest` and `round`. A `dummy` has 1,000 health and neither sees nor moves.
struct Yard {
  std::string script;  ///< scripts/main.lua
  std::string packs;
  std::vector<Vec3> players{{0, 0, 0}};
  int stages = 1;
};

/// One dummy, for `Yard::packs`.
std::string dummy(const std::string& at);

/// A fight in the yard, under its script.
class Scripted : public Fight {
 public:
  explicit Scripted(const Yard& yard);

  /// What has been printed since the last call.
  std::vector<std::string> printed();
  /// Holds `wave` for a tick, and lets it go for one.
  void wave(int seat = 0);
  /// Ticks until the rules fail, and gives the reason and the message.
  std::string fault();
  std::int32_t field(EntityId entity, std::string_view name) const;

 private:
  std::vector<std::string> printed_;
};

/// Loads `files` for the yard, with scripts/main.lua as the entry.
scripting::LoadedScripts load_in_yard(const scripting::ScriptFiles& files);
/// Each as "error scripts/main.lua:3: what".
std::vector<std::string> problems_of(const scripting::LoadedScripts& loaded);

}  // namespace packraid::testing
