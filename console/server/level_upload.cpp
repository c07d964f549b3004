#include "console/server/level_upload.hpp"

#include <algorithm>

#include "content/files/held_files.hpp"
#include "content/levels/load.hpp"
#include "content/sessions/game_library.hpp"
#include "services/session/scenery.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::console {
namespace {

constexpr std::size_t max_level_files = 16;
constexpr std::size_t max_level_bytes = std::size_t{64} << 20U;
constexpr std::size_t max_file_name_bytes = 255;
/// Of errors, and of warnings.
constexpr int max_problems = 100;

Result<content::LevelOverrides> overrides_from(const v1::OpenLevelRequest::Settings& settings) {
  content::LevelOverrides overrides{.flip_winding = settings.flip_winding()};
  if (settings.has_scale()) overrides.scale = settings.scale();
  if (const std::string up = lower_case(settings.up()); !up.empty()) {
    if (up != "y" && up != "z") return fail("BAD_REQUEST", "up is {}; it must be y or z", in_quotes(up));
    overrides.up = up == "y" ? content::UpAxis::y : content::UpAxis::z;
  }
  if (settings.has_start()) {
    overrides.start = Vec3(settings.start().x(), settings.start().y(), settings.start().z());
    if (!is_finite(*overrides.start)) return fail("BAD_REQUEST", "start must be three finite numbers");
  }
  return overrides;
}

void write_problems(const content::Problems& problems, v1::OpenedLevel& reply) {
  for (const content::Problem& problem : problems.all()) {
    auto& lines =
        problem.severity == content::Severity::error ? *reply.mutable_errors() : *reply.mutable_warnings();
    if (lines.size() < max_problems) {
      lines.Add(content::describe(problem));
    } else if (lines.size() == max_problems) {
      lines.Add("and more");
    }
  }
}

void write_level(const world::Level& level, v1::OpenedLevel& reply) {
  reply.set_level(fmt::format("upload-{:016x}", level.hash()));
  reply.set_triangles(level.triangles().size());
  *reply.mutable_scenery() = services::scenery_of(level);
  for (const world::Marker& spawn : level.markers().player_spawns)
    wire::write_vector(spawn.position, *reply.add_player_spawns());
  for (const world::Marker& spawn : level.markers().pack_spawns)
    wire::write_vector(spawn.position, *reply.add_pack_spawns());
}

}  // namespace

Status LevelUpload::begin_file(const std::string& name) {
  if (name.empty() || name.size() > max_file_name_bytes || has_control_character(name) ||
      name.find_first_of("/\\") != std::string::npos) {
    return fail("BAD_REQUEST",
                "{} is no file's name, which has 1 to {} bytes and no folder or control character",
                in_quotes(name), max_file_name_bytes);
  }
  if (files_.size() == max_level_files)
    return fail("BAD_REQUEST", "a level may have {} files; leave out its textures", max_level_files);
  const auto has_name = [&](const File& file) { return lower_case(file.name) == lower_case(name); };
  if (std::ranges::any_of(files_, has_name)) return fail("BAD_REQUEST", "{} is given twice", in_quotes(name));
  files_.push_back({name, {}});
  return {};
}

Status LevelUpload::append(std::string_view part) {
  if (files_.empty()) return fail("BAD_REQUEST", "send a file's name before its parts");
  bytes_ += part.size();
  if (bytes_ > max_level_bytes) {
    return fail("MESSAGE_TOO_LARGE", "a level's files may have {} MiB in all; export it without textures",
                max_level_bytes >> 20U);
  }
  files_.back().bytes += part;
  return {};
}

Result<std::string> LevelUpload::main_file() const {
  using Endings = std::vector<std::string_view>;
  for (const Endings& endings : {Endings{".toml"}, Endings{".obj", ".gltf", ".glb", ".fbx"}}) {
    std::vector<std::string> names;
    for (const File& file : files_) {
      const auto ends = [&](std::string_view ending) { return lower_case(file.name).ends_with(ending); };
      if (std::ranges::any_of(endings, ends)) names.push_back(file.name);
    }
    if (names.size() == 1) return names.front();
    if (names.size() > 1) {
      return fail("BAD_REQUEST", "both {} and {} could be the level; give only one", in_quotes(names[0]),
                  in_quotes(names[1]));
    }
  }
  return fail("BAD_REQUEST", "none of the files is a mesh; export the level as .obj, .gltf, .glb or .fbx");
}

Result<v1::OpenedLevel> LevelUpload::open(const v1::OpenLevelRequest::Settings& settings,
                                          content::GameLibrary& games) && {
  const content::LevelOverrides overrides = TRY(overrides_from(settings));
  const std::string name = TRY(main_file());
  content::HeldFiles::Bytes bytes;
  for (File& file : files_) bytes[lower_case(file.name)] = std::move(file.bytes);
  const content::HeldFiles held(std::move(bytes));

  const content::SessionContent& game = games.content();
  content::Problems problems;
  const auto level = content::load_level(name, session::agent_sizes(game.rules), problems, overrides);
  v1::OpenedLevel reply;
  write_problems(problems, reply);
  for (const auto& [pack, plan] : game.packs) reply.add_packs(pack);
  if (!level) return reply;
  write_level(*level, reply);
  games.add_level(reply.level(), level);
  return reply;
}

}  // namespace packraid::console
