#include "wire/recorded_level.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/recording.hpp"
#include "wire/session_messages.hpp"

namespace packraid::wire {
namespace {

// A mesh is stored as its triangles lie in memory.
static_assert(std::endian::native == std::endian::little &&
              sizeof(world::Triangle) == mesh_bytes_per_triangle);

// As in level files.
constexpr int max_markers_of_a_kind = 1024;
constexpr int max_areas = 256;
constexpr float max_written_coordinate_m = 1e6;
constexpr float max_link_m = 110;  // 100 m as written, and its ends are then moved.

void write_box(const world::Bounds& bounds, v1::RecordedLevel::Box& box) {
  write_vector(bounds.min, *box.mutable_min());
  write_vector(bounds.max, *box.mutable_max());
}

void write_cover(const world::Cover& cover, v1::RecordedLevel::Cover& written) {
  write_vector(cover.position, *written.mutable_position());
  write_vector(cover.size, *written.mutable_size());
  written.set_yaw_rad(cover.yaw_rad);
  written.set_fixed(cover.fixed);
}

void write_link(const world::Link& link, v1::RecordedLevel::Link& written) {
  written.set_kind(static_cast<v1::RecordedLevel::Link::Kind>(link.kind));
  write_vector(link.from, *written.mutable_start());
  write_vector(link.to, *written.mutable_end());
  written.set_both_ways(link.both_ways);
  written.set_name(link.name);
}

void write_markers(const world::Markers& markers, v1::RecordedLevel& out) {
  for (const auto list : world::marker_lists) {
    v1::RecordedLevel::MarkerList& written_list = *out.add_marker_lists();
    for (const world::Marker& marker : markers.*list) {
      v1::RecordedLevel::Marker& written = *written_list.add_markers();
      write_vector(marker.position, *written.mutable_position());
      written.set_name(marker.name);
      written.set_priority(marker.priority);
      written.mutable_items()->Add(marker.items.begin(), marker.items.end());
    }
  }
  for (const world::Cover& cover : markers.cover) write_cover(cover, *out.add_cover());
  for (const world::Door& door : markers.doors) {
    v1::RecordedLevel::Door& written = *out.add_doors();
    write_cover(door.box, *written.mutable_box());
    written.set_name(door.name);
    written.set_open(door.open);
  }
}

Error out_of_range(std::string_view what) {
  return fail("RECORDING_DAMAGED", "the recording is damaged: a level has {} out of range", what);
}

/// False for NaN too.
bool is_between(float value, float low, float high) { return value >= low && value <= high; }

Result<Vec3> read_point(const v1::Vector3& point) {
  for (const float metres : {point.x(), point.y(), point.z()}) {
    if (!is_between(metres, -max_written_coordinate_m, max_written_coordinate_m))
      return out_of_range("a point");
  }
  return Vec3(point.x(), point.y(), point.z());
}

Result<world::Bounds> read_box(const v1::RecordedLevel::Box& box) {
  const world::Bounds bounds{TRY(read_point(box.min())), TRY(read_point(box.max()))};
  if (glm::any(glm::greaterThan(bounds.min, bounds.max))) return out_of_range("a box");
  return bounds;
}

Result<world::Cover> read_recorded_cover(const v1::RecordedLevel::Cover& cover) {
  return world::Cover{TRY(read_point(cover.position())), TRY(read_point(cover.size())), cover.yaw_rad(),
                      cover.fixed()};
}

Result<world::Link> read_link(const v1::RecordedLevel::Link& link) {
  if (!v1::RecordedLevel::Link::Kind_IsValid(link.kind())) return out_of_range("a link's kind");
  const Vec3 from = TRY(read_point(link.start()));
  const Vec3 to = TRY(read_point(link.end()));
  const bool is_ladder = link.kind() == v1::RecordedLevel::Link::LADDER;
  if (glm::distance(from, to) > max_link_m || (is_ladder && (to.y <= from.y || flat(to) == flat(from))))
    return out_of_range("a link's ends");
  return world::Link{static_cast<world::LinkKind>(link.kind()), from, to, link.both_ways(), link.name()};
}

Result<world::Markers> read_markers(const v1::RecordedLevel& level) {
  world::Markers markers;
  const int kinds = std::min<int>(level.marker_lists_size(), world::marker_lists.size());
  for (int kind = 0; kind < kinds; ++kind) {
    if (level.marker_lists(kind).markers_size() > max_markers_of_a_kind)
      return out_of_range("a count of markers");
    for (const v1::RecordedLevel::Marker& marker : level.marker_lists(kind).markers()) {
      if (!is_between(marker.priority(), 0.001F, 1000)) return out_of_range("a priority");
      const Vec3 position = TRY(read_point(marker.position()));
      (markers.*world::marker_lists[kind])
          .push_back(
              {position, marker.name(), marker.priority(), {marker.items().begin(), marker.items().end()}});
    }
  }
  for (const v1::RecordedLevel::Cover& cover : level.cover())
    markers.cover.push_back(TRY(read_recorded_cover(cover)));
  if (std::cmp_greater(level.doors_size(), world::max_doors)) return out_of_range("a count of doors");
  for (const v1::RecordedLevel::Door& door : level.doors()) {
    const world::Cover box = TRY(read_recorded_cover(door.box()));
    if (!world::check_cover(box)) return out_of_range("a door");
    markers.doors.push_back({box, door.name(), door.open()});
  }
  return markers;
}

}  // namespace

std::string encode_level(const std::string& key, const world::Level& level) {
  const world::LevelSource source = level.source();
  v1::RecordedLevel out;
  out.set_key(key);
  out.set_name(source.name);
  out.set_hash(level.hash());
  out.set_cell_size_m(source.cell_size_m);
  out.set_max_slope_deg(source.max_slope_deg);
  if (source.bounds) write_box(*source.bounds, *out.mutable_bounds());
  for (const world::AreaVolume& volume : source.areas) {
    v1::RecordedLevel::Area& area = *out.add_areas();
    write_box(volume.bounds, *area.mutable_box());
    area.set_area(volume.area);
  }
  write_markers(source.markers, out);
  for (const world::Link& link : source.links) write_link(link, *out.add_links());
  const std::string_view mesh(reinterpret_cast<const char*>(source.triangles.data()),
                              source.triangles.size() * mesh_bytes_per_triangle);
  return encode_record(RecordKind::level, out.SerializeAsString()) + encode_record(RecordKind::mesh, mesh);
}

Result<world::LevelSource> read_level(const v1::RecordedLevel& level, std::string_view mesh) {
  if (mesh.empty() || mesh.size() % mesh_bytes_per_triangle != 0) return out_of_range("a mesh's size");
  if (level.cell_size_m() != 0 && !is_between(level.cell_size_m(), 0.05F, 1))
    return out_of_range("its cell size");
  if (!is_between(level.max_slope_deg(), 1, 60)) return out_of_range("its slope");
  if (level.areas_size() > max_areas) return out_of_range("a count of areas");
  if (std::cmp_greater(level.links_size(), world::max_level_links)) return out_of_range("a count of links");

  world::LevelSource source;
  source.name = level.name();
  source.markers = TRY(read_markers(level));
  source.cell_size_m = level.cell_size_m();
  source.max_slope_deg = level.max_slope_deg();
  if (level.has_bounds()) source.bounds = TRY(read_box(level.bounds()));
  for (const v1::RecordedLevel::Area& area : level.areas())
    source.areas.push_back({TRY(read_box(area.box())), area.area()});
  for (const v1::RecordedLevel::Link& link : level.links()) source.links.push_back(TRY(read_link(link)));
  source.triangles.resize(mesh.size() / mesh_bytes_per_triangle);
  std::memcpy(static_cast<void*>(source.triangles.data()), mesh.data(), mesh.size());
  return source;
}

}  // namespace packraid::wire
