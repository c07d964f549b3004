#include "services/session/recorded_game.hpp"

#include <map>

#include "content/files/files.hpp"
#include "services/session/scenery.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/session/scaling.hpp"
#include "wire/recorded_level.hpp"
#include "wire/recording.hpp"

namespace packraid::services {
namespace {

using SharedGame = std::shared_ptr<const content::Game>;
using SharedLevel = std::shared_ptr<const world::Level>;
using wire::RecordKind;

Result<SharedGame> check_content(const v1::RecordingHeader& header, Result<SharedGame> game) {
  if (!game && game.error().code == Code::data_loss) return game;
  if (!game) {
    return fail("CONTENT_MISMATCH", "the recorded session cannot be set up here: {}", game.error().message);
  }
  if ((*game)->content_hash == header.content_hash()) return game;
  return fail("CONTENT_MISMATCH",
              "it was recorded with content {}, and the rules and levels here give \"{}\"",
              in_quotes(header.content_hash()), (*game)->content_hash);
}

/// Bakes each level of a recording when a stage first asks for it, unless the library has it baked.
class CarriedLevels {
 public:
  CarriedLevels(const wire::RecordingReader& recording, content::GameLibrary* library)
      : recording_(recording), library_(library) {}

  Result<SharedLevel> operator()(const std::string& key, std::span<const world::AgentSize> agents) {
    if (!baked_.contains(key)) {
      SharedLevel level = TRY(find(key, agents));
      baked_[key] = std::move(level);
    }
    return baked_.at(key);
  }

 private:
  Result<SharedLevel> find(const std::string& key, std::span<const world::AgentSize> agents) {
    for (std::size_t index = 0; index < recording_.count(RecordKind::level); ++index) {
      v1::RecordedLevel level;
      TRY(recording_.parse(RecordKind::level, index, level));
      if (level.key() != key) continue;
      if (SharedLevel known = library_ != nullptr ? library_->find_baked(level.hash(), agents) : nullptr)
        return known;
      const std::size_t max_triangles = std::min(triangles_left_, world::max_triangles);
      const std::string mesh =
          TRY(recording_.payload(RecordKind::mesh, index, max_triangles * wire::mesh_bytes_per_triangle));
      triangles_left_ -= mesh.size() / wire::mesh_bytes_per_triangle;
      return world::Level::bake(TRY(wire::read_level(level, mesh)), agents);
    }
    return recording_.damage().value_or(
        fail("RECORDING_DAMAGED", "the recording is damaged: it lacks the level {}", in_quotes(key)));
  }

  const wire::RecordingReader& recording_;
  content::GameLibrary* library_;
  std::map<std::string, SharedLevel> baked_;
  std::size_t triangles_left_ = wire::max_carried_triangles;
};

Result<SharedGame> carried_game(const wire::RecordingReader& recording, content::GameLibrary* library) {
  content::RuleFiles files;
  for (const v1::RecordingHeader::RuleFile& file : recording.header().rule_files())
    files[file.name()] = file.text();
  content::Problems problems;
  const content::SessionContent rules = content::parse_session_content(files, problems);
  TRY(problems.status());
  return content::make_game(rules, recording.header().setup(), CarriedLevels(recording, library));
}

Result<SharedGame> released_game(const v1::RecordingHeader& header) {
  const std::shared_ptr<content::GameLibrary> released =
      TRY(content::GameLibrary::open(content::shipped("released")));
  return matching_game(header, *released);
}

std::vector<session::PartyScale> party_scaling_of(const v1::RecordingHeader& header) {
  std::vector<session::PartyScale> scaling;
  for (const v1::RecordingHeader::PartyScale& scale : header.party_scaling())
    scaling.push_back({scale.enemy_health(), scale.enemy_damage()});
  return scaling;
}

}  // namespace

void carry_rules(const content::Game& game, v1::RecordingHeader& header) {
  for (const auto& [name, text] : game.rule_files) {
    v1::RecordingHeader::RuleFile& file = *header.add_rule_files();
    file.set_name(name);
    file.set_text(text);
  }
}

void carry_party_scaling(std::span<const session::PartyScale> scaling, v1::RecordingHeader& header) {
  header.clear_party_scaling();
  for (const auto& [health, damage] : scaling) {
    v1::RecordingHeader::PartyScale& scale = *header.add_party_scaling();
    scale.set_enemy_health(health);
    scale.set_enemy_damage(damage);
  }
}

session::Session start_recorded(const content::Game& game, const v1::RecordingHeader& header) {
  session::RunPlan plan = game.plan;
  if (const auto players = static_cast<int>(header.start_players()); players > 0)
    plan.start_players = players;
  plan.party_scaling = party_scaling_of(header);
  session::Rules rules = game.rules;
  rules.tactics.breaks_stalls = header.breaks_stalls();
  return {std::move(rules), std::move(plan), header.seed()};
}

RecordingSink::Maker stage_records(const session::Session& session) {
  std::vector<std::pair<v1::StageLayout, SharedLevel>> stages;
  for (const session::StagePlan& stage : session.plan().stages)
    stages.emplace_back(layout_of(session, stages.size()), stage.level);
  return [stages = std::move(stages)] {
    std::string records;
    for (auto [layout, level] : stages) {
      *layout.mutable_scenery() = scenery_of(*level);
      records += wire::encode_record(RecordKind::stage, layout.SerializeAsString());
    }
    return records;
  };
}

RecordingSink::Maker level_records(const session::Session& session) {
  std::map<std::string, SharedLevel> levels;
  std::size_t triangles = 0;
  for (const session::StagePlan& stage : session.plan().stages) {
    if (levels.emplace(stage.level_name, stage.level).second) triangles += stage.level->triangles().size();
  }
  if (triangles > wire::max_carried_triangles) levels.clear();
  return [levels = std::move(levels)] {
    std::string records;
    for (const auto& [key, level] : levels) records += wire::encode_level(key, *level);
    return records;
  };
}

bool carries_game(const wire::RecordingReader& recording) {
  return !recording.header().rule_files().empty() && recording.count(RecordKind::level) > 0;
}

Result<SharedGame> recorded_game(const wire::RecordingReader& recording, content::GameLibrary* library) {
  const v1::RecordingHeader& header = recording.header();
  if (const Status valid = session::check_party_scaling(party_scaling_of(header)); !valid)
    return fail("RECORDING_DAMAGED", "the recording is damaged: {}", valid.error().message);
  if (carries_game(recording)) return check_content(header, carried_game(recording, library));
  if (recording.tick_count() == 0 && recording.format() > 1 && recording.damage()) return *recording.damage();

  Result<SharedGame> game = library != nullptr ? matching_game(header, *library) : released_game(header);
  if (game) return game;
  if (library != nullptr) {
    if (Result<SharedGame> released = released_game(header)) return released;
  }
  return fail(
      "CONTENT_MISMATCH",
      "{}. This recording does not carry its game: give --content the game's folder as it was then, and "
      "put any level that its setup names by path back at that path",
      game.error().message);
}

Result<SharedGame> matching_game(const v1::RecordingHeader& header, content::GameLibrary& library) {
  return check_content(header, library.game(header.setup()));
}

}  // namespace packraid::services
