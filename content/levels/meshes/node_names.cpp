#include "content/levels/meshes/node_names.hpp"

#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

/// The lowered name without one of Godot's hints, if it has that hint. It follows `-` or `_` at the end,
/// where the number that a modeller gives to a copy may come after it, or follows `$` anywhere.
std::optional<std::string> without_godot_hint(std::string_view name, const std::string& hint) {
  std::string lowered = lower_case(name);
  std::size_t at = lowered.find('$' + hint);
  const std::string_view stem =
      std::string_view(lowered).substr(0, lowered.find_last_not_of("0123456789._ ") + 1);
  if (stem.ends_with('-' + hint) || stem.ends_with('_' + hint)) at = stem.size() - hint.size() - 1;
  if (at == std::string::npos) return std::nullopt;
  return lowered.erase(at, hint.size() + 1);
}

}  // namespace

bool is_not_imported(std::string_view name) { return without_godot_hint(name, "noimp").has_value(); }

bool is_navmesh_or_occluder(std::string_view name) {
  return without_godot_hint(name, "navmesh") || without_godot_hint(name, "occonly");
}

std::optional<std::string> collision_target(std::string_view name) {
  const std::string lowered = lower_case(name);
  for (const std::string_view prefix : {"ucx_", "ubx_", "ucp_", "usp_"}) {
    if (lowered.starts_with(prefix)) return lowered.substr(prefix.size());
  }
  const auto target = without_godot_hint(name, "colonly");
  return target ? target : without_godot_hint(name, "convcolonly");
}

std::vector<std::string> names_meant_by(const std::string& target) {
  std::vector<std::string> names{split_detail_level(target).name};
  const std::size_t mark = target.find_last_not_of("0123456789");
  if (mark != std::string::npos && mark + 1 < target.size() && (target[mark] == '_' || target[mark] == '.'))
    names.push_back(split_detail_level(target.substr(0, mark)).name);
  return names;
}

DetailLevel split_detail_level(std::string_view name) {
  constexpr std::string_view tag = "_lod";
  std::string lowered = lower_case(name);
  const std::size_t at = lowered.rfind(tag);
  const std::size_t digit = at + tag.size();
  if (at == std::string::npos || digit == lowered.size() || lowered[digit] < '0' || lowered[digit] > '9' ||
      (digit + 1 < lowered.size() && lowered[digit + 1] != '.')) {
    return {lowered};
  }
  const int level = lowered[digit] - '0';
  return {lowered.erase(at, tag.size() + 1), level};
}

}  // namespace packraid::content
