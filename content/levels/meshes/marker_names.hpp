#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The names by which a node of a mesh file is a marker. Letter case and separators make no difference.
namespace packraid::content {

/// The first are in the order of `world::marker_lists`.
enum class MarkerKind : std::uint8_t {
  player_spawn,
  pack_spawn,
  waypoint,
  container,
  hold_post,
  core,
  place,
  cover,
  door,
  drop,
  leap,
  ladder
};

constexpr bool is_link(MarkerKind kind) { return kind >= MarkerKind::drop; }

/// A ladder leads from its foot.
enum class LinkEnd : std::uint8_t { none, from, to };

/// How surely a name is meant as a marker.
enum class Certainty : std::uint8_t {
  common_word,  ///< `Door`, which scenery is called too.
  games_word,   ///< `PlayerSpawn`
  declared,     ///< `Marker_Door`
};

struct MarkerName {
  MarkerKind kind{};
  Certainty certainty{};
  LinkEnd end = LinkEnd::none;
  std::string label;  ///< "gate" of `PackSpawn_Gate.001`.
  std::string copy;   ///< ".001" of the same.
};

std::optional<MarkerName> parse_marker_name(std::string_view name);

/// What a node is by being directly in a group: any in `Waypoints`, and `Top` in `Ladder_tower`.
std::optional<MarkerName> parse_name_in_group(std::string_view name, std::string_view group);

/// A marker of this kind that takes a node's whole name as its label.
MarkerName labelled(MarkerKind kind, Certainty certainty, std::string_view name);

/// Whether a name that is no marker's seems meant as one.
bool is_near_miss(std::string_view name);

}  // namespace packraid::content
