#include <algorithm>

#include "client/prediction/prediction.hpp"
#include "sim/session/reach.hpp"

namespace packraid::client {
namespace {

bool is_same_box_in_a_frame(const world::Cover& a, const world::Cover& b) {
  const movement::Box one = session::controller_box(a);
  const movement::Box other = session::controller_box(b);
  return one.base_cm == other.base_cm && one.size_cm == other.size_cm && one.yaw == other.yaw;
}

/// A level that was served has no doors but those that frames have shown.
std::shared_ptr<const world::Level> with_doors(const std::shared_ptr<const world::Level>& level,
                                               std::span<const session::Door> doors) {
  const std::size_t own = level->markers().doors.size();
  if (std::ranges::all_of(doors, [&](const session::Door& door) { return door.index < own; })) return level;
  world::Markers markers = level->markers();
  for (const session::Door& door : doors) {
    if (door.index < own) continue;
    markers.doors.resize(std::max(markers.doors.size(), door.index + 1), {.open = true});
    markers.doors[door.index].box = door.box;
  }
  return level->with_markers(std::move(markers));
}

}  // namespace

void Prediction::mirror_terrain(const wire::View& view, bool afresh) {
  const std::size_t doors_before = doors_.size();
  doors_ = view.doors;
  std::erase_if(doors_, [](const session::Door& door) {
    return door.index >= world::max_doors || !world::check_cover(door.box);
  });
  if (afresh || doors_.size() != doors_before ||
      !std::ranges::equal(cover_, view.cover, {}, {}, &session::Cover::id)) {
    terrain_.emplace(with_doors(levels_[stage_], doors_));
    mirror_cover(view);
  }
  std::erase_if(doors_, [&](const session::Door& door) {
    return door.index >= terrain_->level().markers().doors.size();
  });
  for (const session::Door& door : doors_) {
    terrain_->set_door_open(door.index, door.open);
    terrain_->set_door_locked(door.index, door.locked);
  }

  before_doors_.clear();
  if (doors_.empty()) return;
  for (const session::Player& player : view.players) {
    if (player.down) before_doors_.push_back(player.position);
  }
  if (view.core) before_doors_.push_back(*view.core);
  for (const squad::Stash& stash : view.stashes) {
    if (stash.items > 0) before_doors_.push_back(stash.position);
  }
  for (const session::GameEntity& entity : view.game_entities) {
    if (entity.kind < kinds_.size() && kinds_[entity.kind].interactive)
      before_doors_.push_back(entity.position);
  }
}

void Prediction::mirror_cover(const wire::View& view) {
  const std::vector<world::PlacedCover> at_start(terrain_->cover().begin(), terrain_->cover().end());
  for (const world::PlacedCover& piece : at_start) terrain_->remove_cover(piece.id);

  cover_.clear();
  for (const session::Cover& piece : view.cover) {
    const auto exact = std::ranges::find_if(at_start, [&](const world::PlacedCover& original) {
      return !piece.owner && is_same_box_in_a_frame(original.cover, piece.box);
    });
    // Cover that cannot be added is walked through, until the next frame corrects that.
    std::ignore = terrain_->add_cover(exact != at_start.end() ? exact->cover : piece.box);
    cover_.push_back(piece.id);
  }
}

/// Were it left to the next frame, a player who pushes at a door would be thrown a round trip's walk ahead.
void Prediction::use_door(const Body& body) {
  const session::Player player{.position = body.at.position, .stance = session::stance_of(body.motion)};
  const auto is_in_reach = [&](Vec3 point) { return session::can_touch(*terrain_, rules_, player, point); };
  const session::Door* door = session::door_in_reach(*terrain_, rules_, player, doors_);
  if (door == nullptr || door->locked || std::ranges::any_of(before_doors_, is_in_reach)) return;
  const bool stands_in_it = controller_
                                ? movement::overlaps(*controller_, session::controller_box(door->box),
                                                     body.motion.position, body.motion.crouched)
                                : terrain_->would_overlap(door->box, session::player_agent, player.position);
  terrain_->set_door_open(door->index, stands_in_it || !terrain_->is_door_open(door->index));
}

}  // namespace packraid::client
