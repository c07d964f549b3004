#include <initializer_list>

#include "sim/pack/views.hpp"

namespace packraid::pack {
namespace {

template <class Enum>
std::string_view pick(Enum value, std::initializer_list<std::string_view> names) {
  return std::data(names)[static_cast<std::size_t>(value)];
}

}  // namespace

std::string_view name_of(Intent intent) { return pick(intent, {"advance", "engage", "cover_grace"}); }

std::string_view name_of(Action action) {
  return pick(action, {"none", "windup", "burst", "lunge", "stunned", "scripted", "disabled", "dropping",
                       "leaping", "climbing"});
}

std::string_view name_of(Layer layer) {
  return pick(layer, {"none", "self", "combat", "squad", "objective"});
}

std::string_view name_of(Look look) {
  return pick(look, {"absent", "seen", "out_of_range", "out_of_view", "blocked"});
}

std::string_view name_of(Knowledge knowledge) {
  return pick(knowledge, {"none", "guidance", "sound", "damage", "sighting", "report", "contact"});
}

std::string_view name_of(Halt halt) {
  return pick(halt, {"none", "no_destination", "arrived", "grace", "attacking", "stunned", "no_route",
                     "unreachable", "crowded", "player", "door", "hiding"});
}

std::string_view name_of(AttackKind kind) { return pick(kind, {"strike", "lunge", "bolt", "shell"}); }

}  // namespace packraid::pack
