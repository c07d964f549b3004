#include "sim/world/internal/navmesh.hpp"

#include <DetourNavMesh.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "sim/core/fail.hpp"
#include "sim/world/internal/polygon_view.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

// Detour packs a tile's number and a polygon's into this many bits.
constexpr int reference_bits = 22;
/// A float is exact to 4 mm at the farthest coordinate.
constexpr float outline_margin_m = 0.02F;

PolygonOutline outline_of(const dtNavMesh& mesh, std::uint32_t polygon) {
  static_assert(PolygonOutline::max_edges == DT_VERTS_PER_POLYGON);
  const PolygonView view(mesh, polygon);
  PolygonOutline outline{.polygon = polygon, .height = view.level_height()};
  for (int i = 0; i < view.size(); ++i) outline.centre += view.corner(i);
  outline.centre /= static_cast<float>(view.size());
  int at = 0;  // Goes round again if the polygon has fewer edges than the outline.
  for (int i = 0; i < std::ssize(outline.normals); ++i) {
    const Vec3 corner = view.corner(at);
    at = at + 1 < view.size() ? at + 1 : 0;
    const Vec2 edge = glm::normalize(flat(view.corner(at) - corner));
    outline.normals[i] = {-edge.y, edge.x};
    outline.limits_m[i] = glm::dot(outline.normals[i], flat(corner - outline.centre)) - outline_margin_m;
  }
  return outline;
}

}  // namespace

void TileData::Free::operator()(unsigned char* block) const { dtFree(block); }

NavMesh::NavMesh() : detour_(std::make_unique<dtNavMesh>()) {}
NavMesh::~NavMesh() = default;

Result<std::shared_ptr<const NavMesh>> NavMesh::assemble(std::vector<TileData> tiles, Vec3 origin,
                                                         float tile_size_m) {
  const int max_tiles = static_cast<int>(std::bit_ceil(std::max<std::size_t>(tiles.size(), 64)));
  const dtNavMeshParams params{.orig = {origin.x, origin.y, origin.z},
                               .tileWidth = tile_size_m,
                               .tileHeight = tile_size_m,
                               .maxTiles = max_tiles,
                               .maxPolys = (1 << reference_bits) / max_tiles};
  auto mesh = std::make_shared<NavMesh>();
  if (dtStatusFailed(mesh->detour_->init(&params))) return fail("INTERNAL", "Detour refused the navmesh");
  for (TileData& tile : tiles) {
    const auto& header = *reinterpret_cast<const dtMeshHeader*>(tile.bytes.get());
    dtTileRef first = 0;
    if (header.polyCount > params.maxPolys ||
        dtStatusFailed(mesh->detour_->addTile(tile.bytes.get(), tile.size, DT_TILE_FREE_DATA, 0, &first))) {
      return fail(
          "LEVEL_TOO_DETAILED",
          "the floor near x = {:.0f}, z = {:.0f} needs {} polygons, and a level this wide has room for {} "
          "there; set `bounds` around the part that is played",
          header.bmin[0], header.bmin[2], header.polyCount, params.maxPolys);
    }
    [[maybe_unused]] const unsigned char* now_detours = tile.bytes.release();
    mesh->first_of_tile_.push_back(mesh->polygons_.size());
    for (int i = 0; i < header.polyCount; ++i) {
      mesh->polygons_.push_back(outline_of(*mesh->detour_, first + i));
      const int door = mesh->detour_->getTileByRef(first)->polys[i].getArea() - first_door_area;
      if (door >= 0) mesh->under_doors_[door].push_back(first + i);
    }
  }
  mesh->find_islands();
  return {std::move(mesh)};
}

std::size_t NavMesh::index_of(std::uint32_t polygon) const {
  return first_of_tile_[detour_->decodePolyIdTile(polygon)] + detour_->decodePolyIdPoly(polygon);
}

const PolygonOutline* NavMesh::outline(std::uint32_t polygon) const {
  if (detour_->decodePolyIdTile(polygon) >= first_of_tile_.size()) return nullptr;
  const std::size_t index = index_of(polygon);
  return index < polygons_.size() && polygons_[index].polygon == polygon ? &polygons_[index] : nullptr;
}

int NavMesh::island(std::uint32_t polygon) const {
  const PolygonOutline* known = outline(polygon);
  return known != nullptr ? known->island : -1;
}

void NavMesh::find_islands() {
  // Union-find, not a flood: Detour can leave a link between tiles one-way.
  std::vector<std::size_t> parent(polygons_.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::size_t i) {
    while (parent[i] != i) i = parent[i] = parent[parent[i]];
    return i;
  };
  for (std::size_t i = 0; i < polygons_.size(); ++i) {
    PolygonView(*detour_, polygons_[i].polygon).for_each_link([&](const dtLink& link) {
      parent[root(index_of(link.ref))] = root(i);
    });
  }

  std::vector<double> areas(polygons_.size());
  std::vector<std::size_t> roots;
  for (std::size_t i = 0; i < polygons_.size(); ++i) {
    areas[root(i)] += area_m2(polygons_[i].polygon);
    if (root(i) == i) roots.push_back(i);
  }
  std::ranges::stable_sort(roots, [&](std::size_t a, std::size_t b) { return areas[a] > areas[b]; });
  for (const std::size_t i : roots) {
    polygons_[i].island = static_cast<int>(island_areas_m2_.size());
    island_areas_m2_.push_back(static_cast<float>(areas[i]));
  }
  for (std::size_t i = 0; i < polygons_.size(); ++i) polygons_[i].island = polygons_[root(i)].island;
}

Vec3 NavMesh::centre(std::uint32_t polygon) const { return polygons_[index_of(polygon)].centre; }

float NavMesh::area_m2(std::uint32_t polygon) const {
  const PolygonView view(*detour_, polygon);
  float area = 0;
  for (int i = 2; i < view.size(); ++i)
    area += area_vector({view.corner(0), view.corner(i - 1), view.corner(i)}).y;
  return std::abs(area);
}

std::vector<FloorPolygon> NavMesh::floor() const {
  std::vector<FloorPolygon> floor;
  floor.reserve(polygons_.size());
  for (const PolygonOutline& known : polygons_) {
    const PolygonView view(*detour_, known.polygon);
    FloorPolygon piece{.centre = known.centre, .area_m2 = area_m2(known.polygon), .island = known.island};
    for (int i = 0; i < view.size(); ++i) {
      piece.corners.push_back(view.corner(i));
      piece.walls.push_back(view.is_wall(i));
    }
    floor.push_back(std::move(piece));
  }
  return floor;
}

}  // namespace packraid::world
