#include "netsim/report/map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <map>
#include <set>
#include <vector>

#include "content/levels/drawing.hpp"
#include "netsim/report/markup.hpp"
#include "netsim/scenario/level_storeys.hpp"

namespace packraid::netsim {
namespace {

constexpr float margin_m = 6;
constexpr float size_px = 480;
/// Nearer points than this add nothing to a track, and a longer step is a reset, not a walk.
constexpr float min_step_m = 0.25F;
constexpr float max_step_m = 8;

/// Part of a track in one colour, and on one storey.
struct Stretch {
  const char* colour;
  std::size_t storey;
  std::vector<Vec3> points;
};

using Tracks = std::map<EntityId, std::vector<Stretch>>;

void extend(std::vector<Stretch>& track, Vec3 point, const char* colour,
            std::span<const content::Storey> storeys) {
  const std::size_t storey = content::storey_at(storeys, point.y);
  const bool is_other = !track.empty() && (track.back().colour != colour || track.back().storey != storey);
  const float step = track.empty() ? INFINITY : flat_distance(track.back().points.back(), point);
  if (step <= max_step_m && (step >= min_step_m || is_other)) track.back().points.push_back(point);
  if (step > max_step_m || is_other) track.push_back({colour, storey, {point}});
}

Tracks tracks_in(std::span<const Snapshot> snapshots, std::span<const content::Storey> storeys) {
  Tracks tracks;
  for (const Snapshot& snapshot : snapshots) {
    for (const session::Player& player : snapshot.players) {
      extend(tracks[entity_of(player.seat)], player.position, peer_colours.at(player.seat.value % max_peers),
             storeys);
    }
    for (const pack::Enemy& enemy : snapshot.enemies) {
      extend(tracks[enemy.id], enemy.position,
             intent_colours.at(static_cast<std::size_t>(enemy.intent)).second, storeys);
    }
  }
  return tracks;
}

/// A square around all the tracks.
world::Bounds view_of(const Tracks& tracks, world::Bounds level) {
  Vec2 low(INFINITY);
  Vec2 high(-INFINITY);
  for (const auto& [id, track] : tracks) {
    for (const Stretch& stretch : track) {
      for (const Vec3 point : stretch.points) {
        low = glm::min(low, flat(point));
        high = glm::max(high, flat(point));
      }
    }
  }
  if (tracks.empty()) return level;
  const Vec2 centre = (low + high) / 2.0F;
  const float half = std::max(high.x - low.x, high.y - low.y) / 2 + margin_m;
  return {{centre.x - half, level.min.y, centre.y - half}, {centre.x + half, level.max.y, centre.y + half}};
}

std::string draw_stretch(const content::LevelDrawing& drawing, const Stretch& stretch) {
  const Vec2 start = drawing.to_picture(stretch.points.front());
  // A member in grace does not move, so that stretch is a ring.
  if (stretch.colour == intent_colours.back().second) {
    return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="7" fill="none" stroke="{}" stroke-width="3"/>)",
                       start.x, start.y, stretch.colour);
  }
  std::string points;
  for (const Vec3 point : stretch.points) {
    points += fmt::format("{:.1f},{:.1f} ", drawing.to_picture(point).x, drawing.to_picture(point).y);
  }
  return fmt::format(
      R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="1.8" stroke-linejoin="round"/>)", points,
      stretch.colour);
}

std::string draw_end(const content::LevelDrawing& drawing, EntityId id, const Stretch& last) {
  const Vec2 at = drawing.to_picture(last.points.back());
  const std::optional<Seat> seat = seat_of(id);
  std::string svg = fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" stroke="#fff"/>)", at.x,
                                at.y, seat ? 8 : 4.5, last.colour);
  if (!seat) return svg;
  return svg + fmt::format(
                   R"(<text x="{:.1f}" y="{:.1f}" font-size="11" fill="#fff" text-anchor="middle">{}</text>)",
                   at.x, at.y + 4, seat->value);
}

std::string draw_storey(const world::Level& level, std::span<const Snapshot> snapshots, const Tracks& tracks,
                        std::size_t storey) {
  const std::vector<content::Storey>& storeys = storeys_of(level);
  content::DrawingOptions options{
      .size_px = size_px, .view = view_of(tracks, level.bounds()), .markers = false};
  if (storeys.size() > 1)
    options.heights = {storey == 0 ? -INFINITY : storeys[storey - 1].top_m, storeys[storey].top_m};
  const content::LevelDrawing drawing = content::draw_level(level, options);
  std::string overlay;
  for (const auto& [id, track] : tracks) {
    for (const Stretch& stretch : track)
      overlay += stretch.storey == storey ? draw_stretch(drawing, stretch) : "";
  }
  for (const Snapshot& snapshot : snapshots) {
    for (const session::Cue& cue : snapshot.cues) {
      const pack::Enemy* attacker = snapshot.enemy(cue.source);
      if (cue.kind != session::CueKind::windup || attacker == nullptr ||
          content::storey_at(storeys, attacker->position.y) != storey)
        continue;
      const Vec2 at = drawing.to_picture(attacker->position);
      overlay += fmt::format(R"(<path d="M{:.1f} {:.1f}l7 7m0 -7l-7 7" stroke="#111" stroke-width="1.2"/>)",
                             at.x - 3.5, at.y - 3.5);
    }
  }
  for (const auto& [id, track] : tracks)
    overlay += track.back().storey == storey ? draw_end(drawing, id, track.back()) : "";
  if (storeys.size() > 1) {
    overlay += fmt::format(R"(<text x="8" y="18" font-size="13" fill="#111" stroke="#fff" stroke-width="3" )"
                           R"(paint-order="stroke">Storey {} of {}, at y = {:.1f}</text>)",
                           storey + 1, storeys.size(), storeys[storey].floor_m);
  }
  return drawing.svg(overlay);
}

}  // namespace

std::vector<std::string> draw_tracks(const world::Level& level, std::span<const Snapshot> snapshots,
                                     std::size_t max_maps) {
  const Tracks tracks = tracks_in(snapshots, storeys_of(level));
  std::set<std::size_t> visited;
  for (const auto& [id, track] : tracks) {
    for (const Stretch& stretch : track) visited.insert(stretch.storey);
  }
  if (visited.empty()) visited.insert(0);
  std::vector<std::string> maps;
  for (const std::size_t storey : visited) {
    if (maps.size() < max_maps) maps.push_back(draw_storey(level, snapshots, tracks, storey));
  }
  return maps;
}

}  // namespace packraid::netsim
