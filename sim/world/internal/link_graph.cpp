#include "sim/world/internal/link_graph.hpp"

#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <new>
#include <set>
#include <tuple>

// Detour's builder joins an off-mesh connection to whatever polygon is nearest, and only if it ends in the
// same tile or the next. These have known polygons and any length, so they are written into the tiles here.
namespace packraid::world {
namespace {

/// Detour charges a connection its straight length times the cost of its area, so the area stands for a
/// factor.
constexpr float cost_per_area = 0.125F;
/// Floor to connection, and connection to each end, by which Detour knows where the ends are.
constexpr std::size_t joins_per_link = 3;

auto ends_of(LinkKind kind, Vec3 from, Vec3 to) {
  return std::tuple(from.x, from.y, from.z, to.x, to.y, to.z, kind);
}
auto ends_of_link(const NavLink* link) { return ends_of(link->curve.kind, link->curve.from, link->curve.to); }

/// Sorted by tile, and no more than each has room for.
std::vector<NavLink> within_limits(const NavMesh& mesh, std::vector<NavLink> links) {
  const dtNavMesh& floor = mesh.detour();
  std::vector<std::tuple<unsigned, int, std::size_t>> order;
  std::set<std::pair<int, int>> joined;
  std::vector<int> ways_out(mesh.island_areas_m2().size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    const NavLink& link = links[i];
    const int island = mesh.island(link.from_polygon);
    const bool is_first = joined.emplace(island, mesh.island(link.to_polygon)).second;
    // Islands take turns, so that none is left with no way out.
    const int rank = is_first ? ++ways_out[island] : INT_MAX;
    order.emplace_back(floor.decodePolyIdTile(link.from_polygon), link.written != nullptr ? 0 : rank, i);
  }
  std::ranges::sort(order);
  std::vector<NavLink> kept;
  std::vector<int> counts(floor.getMaxTiles());
  for (const auto& [tile, rank, index] : order) {
    const dtMeshHeader& header = *floor.getTile(static_cast<int>(tile))->header;
    const int room =
        std::min({static_cast<int>(max_links_per_tile), floor.getParams()->maxPolys - header.polyCount,
                  (UINT16_MAX - header.vertCount) / 2});
    if (counts[tile]++ < room) kept.push_back(links[index]);
  }
  return kept;
}

std::vector<std::vector<int>> next_islands(const NavMesh& mesh, std::span<const NavLink> links) {
  std::vector<std::vector<int>> next(mesh.island_areas_m2().size());
  for (const NavLink& link : links)
    next[mesh.island(link.from_polygon)].push_back(mesh.island(link.to_polygon));
  for (std::vector<int>& islands : next) {
    std::ranges::sort(islands);
    islands.erase(std::ranges::unique(islands).begin(), islands.end());
  }
  return next;
}

dtPoly connection_for(const LinkCurve& curve, std::size_t first_corner) {
  dtPoly polygon{.flags = all_areas, .vertCount = 2};
  polygon.verts[0] = static_cast<unsigned short>(first_corner);
  polygon.verts[1] = static_cast<unsigned short>(first_corner + 1);
  polygon.setType(DT_POLYTYPE_OFFMESH_CONNECTION);
  const float factor = cost_m(curve) / glm::distance(curve.from, curve.to);
  polygon.setArea(static_cast<unsigned char>(std::min((factor - 1) / cost_per_area, DT_MAX_AREAS - 1.0F)));
  return polygon;
}

/// A tile's polygons and its links', with no heights and nothing to find a polygon by. Room for the links'
/// joins follows that for the floor's.
TileData tile_with_links(const dtMeshTile& floor, std::span<const NavLink> links) {
  dtMeshHeader header = *floor.header;
  const auto* first_corner = reinterpret_cast<const Vec3*>(floor.verts);
  std::vector<Vec3> corners(first_corner, first_corner + header.vertCount);
  std::vector<dtPoly> polygons(floor.polys, floor.polys + header.polyCount);
  for (dtPoly& polygon : polygons) polygon.setArea(0);
  for (const NavLink& link : links) {
    polygons.push_back(connection_for(link.curve, corners.size()));
    corners.insert(corners.end(), {link.curve.from, link.curve.to});
  }
  header.offMeshBase = header.polyCount;
  header.polyCount = static_cast<int>(polygons.size());
  header.vertCount = static_cast<int>(corners.size());
  header.detailMeshCount = header.detailVertCount = header.detailTriCount = header.bvNodeCount = 0;

  const std::array<std::span<const std::byte>, 3> parts{std::as_bytes(std::span(&header, 1)),
                                                        std::as_bytes(std::span(corners)),
                                                        std::as_bytes(std::span(polygons))};
  std::size_t size = (header.maxLinkCount + joins_per_link * links.size()) * sizeof(dtLink);
  for (const auto part : parts) size += part.size();
  TileData data{.size = static_cast<int>(size)};
  data.bytes.reset(static_cast<unsigned char*>(dtAlloc(size, DT_ALLOC_PERM)));
  if (!data.bytes) throw std::bad_alloc();
  std::memset(data.bytes.get(), 0, size);
  for (unsigned char* at = data.bytes.get(); const auto part : parts) {
    std::memcpy(at, part.data(), part.size());
    at += part.size();
  }
  return data;
}

}  // namespace

LinkGraph::LinkGraph(const NavMesh& mesh, std::vector<NavLink> links)
    : links_(within_limits(mesh, std::move(links))),
      reach_(next_islands(mesh, links_)),
      detour_(std::make_unique<dtNavMesh>()) {
  const dtNavMesh& floor = mesh.detour();
  const auto tile_of = [&](const NavLink& link) {
    return static_cast<int>(floor.decodePolyIdTile(link.from_polygon));
  };
  for (int tile = 0; tile <= floor.getMaxTiles(); ++tile)
    first_of_tile_.push_back(std::ranges::lower_bound(links_, tile, {}, tile_of) - links_.begin());
  for (const NavLink& link : links_) by_ends_.push_back(&link);
  std::ranges::sort(by_ends_, {}, [](const NavLink* link) { return std::pair(ends_of_link(link), link); });
  copy_tiles(floor);
  connect_links();
}

LinkGraph::~LinkGraph() = default;

void LinkGraph::copy_tiles(const dtNavMesh& floor) {
  if (dtStatusFailed(detour_->init(floor.getParams()))) throw std::bad_alloc();
  // In the same order, so that tiles get the same numbers.
  for (int tile = 0; tile < floor.getMaxTiles() && floor.getTile(tile)->header != nullptr; ++tile) {
    TileData data = tile_with_links(*floor.getTile(tile), links_of_tile(tile));
    if (dtStatusFailed(detour_->addTile(data.bytes.get(), data.size, DT_TILE_FREE_DATA, 0, nullptr)))
      throw std::bad_alloc();
    [[maybe_unused]] const unsigned char* now_detours = data.bytes.release();
  }
}

void LinkGraph::connect_links() {
  for (const NavLink& link : links_) {
    const dtMeshTile& tile = *detour_->getTileByRef(link.from_polygon);
    auto slot = static_cast<unsigned>(tile.header->maxLinkCount +
                                      joins_per_link * (&link - links_beside(link).data()));
    const auto join = [&](dtPolyRef from, dtPolyRef to, unsigned char edge) {
      dtPoly& polygon = tile.polys[detour_->decodePolyIdPoly(from)];
      tile.links[slot] = {.ref = to, .next = polygon.firstLink, .edge = edge, .side = UINT8_MAX};
      polygon.firstLink = slot++;
    };
    const dtPolyRef connection = polygon_of(link);
    join(link.from_polygon, connection, UINT8_MAX);
    join(connection, link.from_polygon, 0);
    join(connection, link.to_polygon, 1);
  }
}

void LinkGraph::set_costs(dtQueryFilter& filter) {
  for (int area = 0; area < DT_MAX_AREAS; ++area) filter.setAreaCost(area, 1 + area * cost_per_area);
}

const NavLink* LinkGraph::find(LinkKind kind, Vec3 from, Vec3 to) const {
  const auto found = std::ranges::lower_bound(by_ends_, ends_of(kind, from, to), {}, ends_of_link);
  return found != by_ends_.end() && ends_of_link(*found) == ends_of(kind, from, to) ? *found : nullptr;
}

std::span<const NavLink> LinkGraph::links_of_tile(std::size_t tile) const {
  return links().subspan(first_of_tile_[tile], first_of_tile_[tile + 1] - first_of_tile_[tile]);
}

std::span<const NavLink> LinkGraph::links_beside(const NavLink& link) const {
  return links_of_tile(detour_->decodePolyIdTile(link.from_polygon));
}

std::uint32_t LinkGraph::polygon_of(const NavLink& link) const {
  const dtMeshTile* tile = detour_->getTileByRef(link.from_polygon);
  return detour_->getPolyRefBase(tile) + tile->header->offMeshBase + (&link - links_beside(link).data());
}

const NavLink* LinkGraph::link_at(std::uint32_t polygon) const {
  const int index = static_cast<int>(detour_->decodePolyIdPoly(polygon)) -
                    detour_->getTileByRef(polygon)->header->offMeshBase;
  return index < 0 ? nullptr : &links_of_tile(detour_->decodePolyIdTile(polygon))[index];
}

}  // namespace packraid::world
