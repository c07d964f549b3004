#include "content/levels/storey_drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "content/levels/drawing_parts.hpp"
#include "content/levels/reach.hpp"

namespace packraid::content {
namespace {

constexpr Vec2 before_plan_px{52, 34};
constexpr Vec2 after_plan_px{18, 34};
constexpr float key_row_px = 24;
constexpr float key_entry_px = 125;
constexpr float min_page_px = 640;
/// Floor that is cut off is shown this far beyond a storey's own, which leaves out its roof.
constexpr float beyond_storey_m = 1.8F;
/// Of the links that a bake found, one is drawn for each square of this size and each way.
constexpr float link_spacing_px = 30;

/// In the order of `world::LinkKind`.
constexpr std::array<Symbol, 3> link_symbols = {
    {{"drop", "#1971c2", 0}, {"leap", "#2b8a3e", 0}, {"ladder", "#5f3dc4", 0}}};
constexpr Symbol perch_symbol{"perch", "#f03e9e", 7};
constexpr Symbol trap_symbol{"trap", "#111", -7};

/// A triangle, which points down if the radius is negative.
std::string triangle_at(Vec2 at, const Symbol& symbol, const std::string& inside = {}) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}l{} {}h{}z" fill="{}" stroke="#fff">{}</path>)", at.x,
                     at.y - symbol.radius_px, symbol.radius_px, 1.7F * symbol.radius_px,
                     -2 * symbol.radius_px, symbol.colour, inside);
}

std::string ladder_at(Vec2 at, const std::string& inside = {}) {
  return fmt::format(
      R"(<path d="M{:.1f} {:.1f}v16m8 0v-16m0 3h-8m0 5h8m0 5h-8" fill="none" stroke="{}" stroke-width="2">{}</path>)",
      at.x - 4, at.y - 8, link_symbols.back().colour, inside);
}

std::string arrow(Vec2 from, Vec2 to, const char* colour, float width_px, const std::string& inside = {}) {
  const Vec2 along = from == to ? Vec2(0, 1) : glm::normalize(to - from);
  const Vec2 left = to + (2 + width_px) * (Vec2(-along.y, along.x) * 0.7F - along);
  const Vec2 right = to + (2 + width_px) * (Vec2(along.y, -along.x) * 0.7F - along);
  return fmt::format(
      R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}M{:.1f} {:.1f}L{:.1f} {:.1f}L{:.1f} {:.1f}" fill="none" stroke="{}" stroke-width="{}">{}</path>)"
      "\n",
      from.x, from.y, to.x, to.y, left.x, left.y, to.x, to.y, right.x, right.y, colour, width_px, inside);
}

/// 1, 2 or 5 times a power of ten, at least 55 pixels long.
float grid_step_m(float px_per_m) {
  const float power = std::pow(10.0F, std::floor(std::log10(55 / px_per_m)));
  for (const float times : {1.0F, 2.0F, 5.0F}) {
    if (times * power * px_per_m >= 55) return times * power;
  }
  return 10 * power;
}

/// Lines over a plan whose top left corner is at `corner` of the page, and their coordinates beside it.
std::string axes_of(const LevelDrawing& plan, Vec2 corner) {
  const float step = grid_step_m(plan.px_per_m);
  const Vec2 size{plan.width_px, plan.height_px};
  std::string lines;
  std::string labels;
  for (const int axis : {0, 1}) {
    for (int i = static_cast<int>(std::ceil(plan.origin[axis] / step));; ++i) {
      Vec2 at = corner;
      at[axis] += (i * step - plan.origin[axis]) * plan.px_per_m;
      if (at[axis] > corner[axis] + size[axis]) break;
      lines += fmt::format("M{:.1f} {:.1f}{}{}", at.x, at.y, axis == 0 ? 'v' : 'h', size[1 - axis]);
      const Vec2 label = at + (axis == 0 ? Vec2(0, size.y + 14) : Vec2(-5, 4));
      labels += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{:g}</text>)", label.x, label.y,
                            axis == 0 ? "middle" : "end", i * step);
    }
  }
  return fmt::format(
      R"(<path d="{}" stroke="#000" stroke-opacity="0.12"/><g font-family="sans-serif" font-size="11" fill="#444">{})"
      R"(<text x="{}" y="{}" text-anchor="end">x, m</text><text x="{}" y="{}">z, m</text></g>)"
      "\n",
      lines, labels, corner.x + size.x, corner.y + size.y + 27, corner.x - before_plan_px.x + 6,
      corner.y - 9);
}

/// The drops and leaps that the bake found for any agent, from floor that it can get to.
std::vector<world::Link> found_links(const world::Level& level, float spacing_m) {
  std::vector<world::Link> found;
  std::set<std::array<long, 6>> taken;
  for (world::Agent agent = 0; agent < level.agents().size(); ++agent) {
    const std::vector<world::Link> links = level.links(agent);
    if (links.empty()) continue;
    const Islands islands(level, agent);
    const IslandSet reached = islands.reached_from(starting_island(level, agent));
    for (const world::Link& link : links) {
      const auto island = islands.island_at(link.from, {0.2F, 0.5F});
      if (link.kind == world::LinkKind::ladder || !island || !reached[*island]) continue;
      const Vec3 way = link.to - link.from;
      const float ahead = std::abs(way.x) > std::abs(way.z) ? way.x : way.z;
      const std::array<long, 6> cell{static_cast<long>(link.kind),
                                     std::lround(link.from.x / spacing_m),
                                     std::lround(link.from.y / 2),
                                     std::lround(link.from.z / spacing_m),
                                     ahead > 0 ? 1 : 0,
                                     way.y > 0.5F ? 1 : 0};
      if (taken.insert(cell).second) found.push_back(link);
    }
  }
  return found;
}

class StoreyPage {
 public:
  StoreyPage(const world::Level& level, std::span<const Storey> storeys, const Findings& findings)
      : level_(level),
        storeys_(storeys),
        findings_(findings),
        islands_(level, 0),
        reached_(islands_.count() > 0 ? islands_.reached_from(starting_island(level, 0)) : IslandSet()),
        blank_(blank_drawing(default_view(level), storeys.size() == 1 ? 900 : 680)),
        found_(found_links(level, link_spacing_px / blank_.px_per_m)) {}

  std::string svg() const {
    const std::size_t columns = std::min<std::size_t>(storeys_.size(), 2);
    const Vec2 plan_px{std::max(blank_.width_px, 340.0F), blank_.height_px};
    const Vec2 panel = before_plan_px + plan_px + after_plan_px;
    const std::size_t rows = (storeys_.size() + columns - 1) / columns;
    LevelDrawing page{std::max(columns * panel.x, min_page_px), rows * panel.y};
    page.elements = R"(<rect width="100%" height="100%" fill="#fff"/>)";
    for (std::size_t index = 0; index < storeys_.size(); ++index) {
      const std::size_t row = index / columns;
      page.elements += panel_of(index, Vec2(index % columns, row) * panel + before_plan_px);
    }
    add_key(page);
    return page.svg();
  }

 private:
  Heights heights_of(std::size_t index) const {
    return {index == 0 ? -INFINITY : storeys_[index - 1].top_m, storeys_[index].top_m};
  }

  std::string panel_of(std::size_t index, Vec2 corner) const {
    const Storey& storey = storeys_[index];
    const Heights heights = heights_of(index);
    LevelDrawing plan = blank_;
    if (index > 0) draw_storey_below(plan, heights_of(index - 1));
    draw_floor(plan, islands_, reached_,
               Heights{std::max(heights.low_m, storey.low_m - beyond_storey_m),
                       std::min(heights.high_m, storey.high_m + beyond_storey_m)});
    for (const world::Link& link : found_) {
      if (!heights.contain(link.from)) continue;
      plan.elements += arrow(plan.to_picture(link.from), plan.to_picture(link.to),
                             link_symbols[static_cast<std::size_t>(link.kind)].colour, 0.8F);
    }
    // The inner <svg> clips the floor. What stands on it is drawn on the page, so that no name is cut.
    LevelDrawing over{corner.x + plan.width_px, corner.y + plan.height_px, plan.px_per_m,
                      plan.origin - corner / plan.px_per_m};
    draw_own_links(over, heights);
    draw_findings(over, perch_symbol, findings_.perches, heights);
    draw_findings(over, trap_symbol, findings_.traps, heights);
    draw_markers(over, level_.markers(), heights);
    const auto tenths = [](float metres) { return std::round(metres * 10) / 10 + 0.0F; };
    return fmt::format(R"(<text x="{0}" y="{1}" font-family="sans-serif" font-size="14" font-weight="bold">)"
                       "Storey {2}: y = {3:.1f} m ({4:.1f} to {5:.1f}), {6:.0f} m²</text>\n"
                       R"(<svg x="{0}" y="{7}" width="{8}" height="{9}">{10}</svg>{11}{12})",
                       corner.x, corner.y - 9, index + 1, tenths(storey.floor_m), tenths(storey.low_m),
                       tenths(storey.high_m), storey.area_m2, corner.y, plan.width_px, plan.height_px,
                       plan.elements, axes_of(plan, corner), over.elements);
  }

  /// Faintly, to show what lies over what.
  void draw_storey_below(LevelDrawing& plan, Heights heights) const {
    std::string faces;
    for (const world::FloorPolygon& polygon : islands_.floor()) {
      if (reached_[polygon.island] && heights.contain(polygon.centre))
        faces += outline(plan, polygon.corners);
    }
    plan.elements += fmt::format(R"(<path d="{}" fill="#dfe2e7"/>)", faces);
  }

  void draw_own_links(LevelDrawing& over, Heights heights) const {
    for (const world::Link& link : level_.links()) {
      if (!heights.contain(link.from) && !heights.contain(link.to)) continue;
      const Symbol& symbol = link_symbols[static_cast<std::size_t>(link.kind)];
      const Vec3 end = heights.contain(link.from) ? link.from : link.to;
      const Vec2 from = over.to_picture(link.from);
      const Vec2 to = over.to_picture(link.to);
      if (link.kind == world::LinkKind::ladder) {
        over.elements += ladder_at(over.to_picture(end), tooltip(symbol.label, end));
      } else {
        over.elements += arrow(from, to, symbol.colour, 2.5F, tooltip(symbol.label, end));
        if (link.both_ways) over.elements += arrow(to, from, symbol.colour, 2.5F);
      }
      draw_name(over, link.name, end);
    }
  }

  static void draw_findings(LevelDrawing& over, const Symbol& symbol, std::span<const Vec3> places,
                            Heights heights) {
    for (const Vec3 place : places) {
      if (heights.contain(place))
        over.elements += triangle_at(over.to_picture(place), symbol, tooltip(symbol.label, place));
    }
  }

  void add_key(LevelDrawing& page) const {
    std::string key;
    Vec2 at{before_plan_px.x, page.height_px + key_row_px / 2};
    const auto add = [&](bool shown, const char* label, const std::string& sign) {
      if (!shown) return;
      key += fmt::format(R"svg(<g transform="translate({} {})">{}<text x="12" y="4">{}</text></g>)svg", at.x,
                         at.y, sign, label);
      page.height_px = at.y + key_row_px / 2 + 4;
      at.x += key_entry_px;
      if (at.x + key_entry_px > page.width_px) at = {before_plan_px.x, at.y + key_row_px};
    };
    const auto swatch = [](const char* colour) {
      return fmt::format(R"(<rect x="-7" y="-4" width="14" height="8" fill="{}"/>)", colour);
    };
    const world::Markers& markers = level_.markers();
    for (std::size_t kind = 0; kind < symbols.size(); ++kind) {
      add(!(markers.*world::marker_lists[kind]).empty(), symbols[kind].label,
          fmt::format(R"(<circle r="5" fill="{}"/>)", symbols[kind].colour));
    }
    add(!markers.cover.empty(), "cover", swatch(cover_colour));
    add(!markers.doors.empty(), "door", swatch(door_colour));
    for (const world::LinkKind kind :
         {world::LinkKind::drop, world::LinkKind::leap, world::LinkKind::ladder}) {
      const Symbol& symbol = link_symbols[static_cast<std::size_t>(kind)];
      add(std::ranges::count(found_, kind, &world::Link::kind) +
                  std::ranges::count(level_.links(), kind, &world::Link::kind) >
              0,
          symbol.label,
          kind == world::LinkKind::ladder ? ladder_at({}) : arrow({-7, 0}, {7, 0}, symbol.colour, 1.5F));
    }
    add(!findings_.perches.empty(), perch_symbol.label, triangle_at({}, perch_symbol));
    add(!findings_.traps.empty(), trap_symbol.label, triangle_at({}, trap_symbol));
    add(std::find(reached_.begin(), reached_.end(), false) != reached_.end(), "cut off",
        swatch(cut_off_colour));
    page.elements += fmt::format("<g font-family=\"sans-serif\" font-size=\"12\">{}</g>\n", key);
  }

  const world::Level& level_;
  std::span<const Storey> storeys_;
  const Findings& findings_;
  Islands islands_;
  IslandSet reached_;
  LevelDrawing blank_;
  std::vector<world::Link> found_;
};

}  // namespace

std::string draw_storeys(const world::Level& level, std::span<const Storey> storeys,
                         const Findings& findings) {
  return StoreyPage(level, storeys, findings).svg();
}

}  // namespace packraid::content
