#include <array>

#include "sim/squad/views.hpp"

namespace packraid::squad {

std::string_view name_of(Kind kind) {
  return std::array{"reposition", "loot", "poi", "hold", "hunt"}.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Role role) {
  return std::array{"converge", "cover", "stagger"}.at(static_cast<std::size_t>(role));
}

std::string_view name_of(ObjectiveEnd ending) {
  return std::array{"reached", "timed_out", "invalidated"}.at(static_cast<std::size_t>(ending));
}

}  // namespace packraid::squad
