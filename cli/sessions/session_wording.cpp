#include "cli/sessions/session_wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cli/raids/table.hpp"
#include "cli/raids/wording.hpp"
#include "sim/core/text.hpp"

namespace packraid::cli {
namespace {

std::string mission_table(const wire::Repeated<v1::Mission>& missions) {
  std::vector<Row> rows{{"mission", "name", "players", "started by", "difficulty", "stages", "pays"}};
  for (const v1::Mission& mission : missions) {
    const std::string players = mission.min_players() == mission.max_players()
                                    ? std::to_string(mission.min_players())
                                    : fmt::format("{} to {}", mission.min_players(), mission.max_players());
    Row opening{mission.mission_id(), mission.name(), players, mission.backend_only() ? "backend" : "anyone"};
    for (const v1::Mission::DifficultyOption& option : mission.difficulties()) {
      const bool marked =
          mission.difficulties_size() > 1 && option.difficulty() == mission.default_difficulty();
      Row& row = rows.emplace_back(std::exchange(opening, Row(4)));
      row.push_back(option.difficulty() + (marked ? " (default)" : ""));
      row.push_back(plain_text(fmt::to_string(fmt::join(option.levels(), ", "))));
      row.push_back(fmt::format("{} {}", fmt::join(option.stage_rewards(), " + "), mission.reward_item()));
    }
  }
  return as_table(rows);
}

std::string loadout_table(const wire::Repeated<v1::Loadout>& loadouts) {
  std::vector<Row> rows{{"loadout", "name", "locked", "health", "shield", "damage", "weapons"}};
  for (const v1::Loadout& loadout : loadouts) {
    rows.push_back(
        {loadout.loadout_id(), loadout.name(), loadout.locked() ? "yes" : "no",
         fmt::format("{}%", loadout.health_percent()), fmt::format("{}%", loadout.shield_percent()),
         fmt::format("{}%", loadout.damage_percent()),
         loadout.weapons().empty() ? "all" : plain_text(fmt::to_string(fmt::join(loadout.weapons(), ", ")))});
  }
  return as_table(rows);
}

std::string run_state_text(const v1::LiveSessionInfo& info) {
  const v1::RunState& run = info.run();
  std::string text = lower_case(v1::RunState::Phase_Name(run.phase()));
  if (run.phase() == v1::RunState::PLAYING) text += fmt::format(" stage {}", run.stage() + 1);
  if (run.phase() == v1::RunState::WAITING) {
    const auto connected = std::ranges::count_if(info.party().members(), &v1::Party::Member::connected);
    const auto missing = static_cast<std::int64_t>(info.party().start_players()) - connected;
    if (missing > 0) text += fmt::format(" for {} more", missing);
    if (missing <= 0 && info.party().ready_up()) text += " until all are ready";
  }
  return run.has_notice() ? fmt::format("{} ({})", text, run.notice().reason()) : text;
}

std::string party_table(const v1::LiveSessionInfo& info) {
  std::vector<Row> rows{{"seat", "player", "name", "loadout", "status"}};
  for (const v1::Party::Member& member : info.party().members()) {
    rows.push_back(
        {std::to_string(member.seat()), plain_text(member.player_id()), plain_text(member.name()),
         member.loadout_id(),
         fmt::format("{}{}{}", member.connected() ? "connected" : "disconnected",
                     member.ready() ? ", ready" : "", member.seat() == info.run().owner() ? ", owner" : "")});
  }
  for (const v1::Guest& guest : info.party().expected())
    rows.push_back(
        {"", plain_text(guest.player_id()), plain_text(guest.name()), guest.loadout_id(), "invited"});
  return rows.size() == 1 ? "Nobody has a seat.\n" : as_table(rows);
}

/// Without the rows that have no value.
std::string labelled_lines(std::vector<Row> rows) {
  std::erase_if(rows, [](const Row& row) { return row.back().empty(); });
  std::string text;
  for (const Row& row : rows) text += fmt::format("{:<13}{}\n", row.front(), row.back());
  return text;
}

}  // namespace

std::string mission_tables(const v1::ListMissionsReply& reply) {
  std::string text = mission_table(reply.missions()) + '\n' + loadout_table(reply.loadouts());
  for (const v1::Mission& mission : reply.missions()) {
    if (mission.loadouts().empty()) continue;
    text += fmt::format("\n{} has its own loadouts:\n{}", plain_text(mission.mission_id()),
                        loadout_table(mission.loadouts()));
  }
  return text;
}

std::string invitation_text(const v1::CreateSessionReply& session) {
  const bool is_mission = !session.mission_id().empty();
  return labelled_lines(
      {{"session", session.session_id()},
       {"mission", is_mission ? played_text(session.mission_id(), session.difficulty(), {}) : ""},
       {"join code", session.join_code()},
       {"ticket", session.ticket()},
       {"address", session.address()},
       {"web address", session.web_address()}});
}

std::string session_table(const wire::Repeated<v1::LiveSessionInfo>& sessions, const std::string& if_empty) {
  std::vector<Row> rows{{"session", "mission", "join code", "status", "players"}};
  for (const v1::LiveSessionInfo& info : sessions) {
    std::vector<std::string> players;
    for (const v1::Party::Member& member : info.party().members())
      players.push_back(player_text(member.player_id(), member.name()));
    if (!info.party().expected().empty())
      players.push_back(fmt::format("{} invited", info.party().expected_size()));
    const v1::CreateSessionReply& session = info.session();
    rows.push_back({session.session_id(),
                    played_text(session.mission_id(), session.difficulty(), info.raid_id()),
                    session.join_code(), run_state_text(info), fmt::to_string(fmt::join(players, ", "))});
  }
  return sessions.empty() ? if_empty : as_table(rows);
}

std::string session_report(const v1::InspectSessionReply& reply) {
  const v1::LiveSessionInfo& info = reply.info();
  const std::string encounter =
      info.raid_id().empty() ? "" : fmt::format("{} of {}", info.raid_id(), plain_text(info.hideout_id()));
  return invitation_text(info.session()) +
         labelled_lines(
             {{"encounter", encounter},
              {"started by", plain_text(info.started_by())},
              {"admits", info.party().guests_only() ? "its guests" : "whoever has the code or ticket"},
              {"run", std::to_string(info.run().epoch())},
              {"status", run_state_text(info)},
              {"enemies", std::to_string(reply.status().enemies_size())}}) +
         '\n' + party_table(info);
}

std::string stage_report(const v1::StageInfo& info) {
  std::set<std::string> items;
  for (const v1::StageInfo::Container& container : info.containers())
    items.insert(container.items().begin(), container.items().end());
  std::vector<Row> weapons{{"weapon", "damage", "pellets", "range", "cooldown ticks"}};
  for (const v1::StageInfo::Weapon& weapon : info.weapons()) {
    weapons.push_back({plain_text(weapon.name()), std::to_string(weapon.damage()),
                       std::to_string(weapon.pellets()), fmt::to_string(weapon.range()),
                       std::to_string(weapon.cooldown_ticks())});
  }
  const v1::StageInfo::Player& player = info.player();
  return labelled_lines(
             {{"stage", fmt::format("{} of {}", info.stage() + 1, info.stages())},
              {"level", plain_text(info.level())},
              {"content hash", plain_text(info.content_hash())},
              {"goal", lower_case(v1::StageInfo::Goal_Name(info.goal()))},
              {"pays", info.reward_item().empty()
                           ? ""
                           : fmt::format("{} {}", info.reward(), plain_text(info.reward_item()))},
              {"mesh hash", plain_text(info.mesh().hash())},
              {"triangles", std::to_string(info.mesh().triangles())},
              {"doors", std::to_string(info.doors_size())},
              {"ladders", std::to_string(info.ladders_size())},
              {"items", plain_text(fmt::to_string(fmt::join(items, ", ")))},
              {"players", fmt::format("{} health and {} shield, {}", player.max_health(), player.max_shield(),
                                      info.has_movement() ? "moved by the controller" : "on the navmesh")}}) +
         '\n' + as_table(weapons);
}

}  // namespace packraid::cli
