#include "netsim/report/map.hpp"

#include <fmt/core.h>

#include <glm/common.hpp>
#include <map>
#include <vector>

#include "content/levels/drawing.hpp"
#include "netsim/report/markup.hpp"

namespace packraid::netsim {
namespace {

constexpr float margin_m = 6;
constexpr float size_px = 480;
/// Nearer points than this add nothing to a track, and a longer step is a reset, not a walk.
constexpr float min_step_m = 0.25F;
constexpr float max_step_m = 8;

/// Part of a track in one colour.
struct Stretch {
  const char* colour;
  std::vector<Vec3> points;
};

using Tracks = std::map<EntityId, std::vector<Stretch>>;

void extend(std::vector<Stretch>& track, Vec3 point, const char* colour) {
  const float step = track.empty() ? INFINITY : flat_distance(track.back().points.back(), point);
  if (step <= max_step_m && (step >= min_step_m || track.back().colour != colour))
    track.back().points.push_back(point);
  if (step > max_step_m || track.back().colour != colour) track.push_back({colour, {point}});
}

Tracks tracks_in(std::span<const Snapshot> snapshots) {
  Tracks tracks;
  for (const Snapshot& snapshot : snapshots) {
    for (const session::Player& player : snapshot.players) {
      extend(tracks[entity_of(player.seat)], player.position, peer_colours.at(player.seat.value % max_peers));
    }
    for (const pack::Enemy& enemy : snapshot.enemies) {
      extend(tracks[enemy.id], enemy.position,
             intent_colours.at(static_cast<std::size_t>(enemy.intent)).second);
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

}  // namespace

std::string draw_tracks(const world::Level& level, std::span<const Snapshot> snapshots) {
  const Tracks tracks = tracks_in(snapshots);
  const content::LevelDrawing drawing = content::draw_level(
      level, {.size_px = size_px, .view = view_of(tracks, level.bounds()), .markers = false});
  std::string overlay;
  for (const auto& [id, track] : tracks) {
    for (const Stretch& stretch : track) overlay += draw_stretch(drawing, stretch);
  }
  for (const Snapshot& snapshot : snapshots) {
    for (const session::Cue& cue : snapshot.cues) {
      const pack::Enemy* attacker = snapshot.enemy(cue.source);
      if (cue.kind != session::CueKind::windup || attacker == nullptr) continue;
      const Vec2 at = drawing.to_picture(attacker->position);
      overlay += fmt::format(R"(<path d="M{:.1f} {:.1f}l7 7m0 -7l-7 7" stroke="#111" stroke-width="1.2"/>)",
                             at.x - 3.5, at.y - 3.5);
    }
  }
  for (const auto& [id, track] : tracks) overlay += draw_end(drawing, id, track.back());
  return drawing.svg(overlay);
}

}  // namespace packraid::netsim
