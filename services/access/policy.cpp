#include "services/access/policy.hpp"

#include <algorithm>
#include <array>

namespace packraid::services {
namespace {

constexpr unsigned only(Role role) { return 1U << static_cast<unsigned>(role); }

constexpr unsigned operators = only(Role::server_operator);
constexpr unsigned studio = only(Role::backend) | operators;
constexpr unsigned players_too = only(Role::player) | studio;
constexpr unsigned session_service = only(Role::service);
constexpr unsigned any_token = players_too | session_service;
constexpr unsigned no_token = only(Role::unchecked);

constexpr auto policies = std::to_array<Policy>({
    {"Health/Check", no_token},
    {"Health/Watch", no_token, CallKind::stream},
    {"ServerReflection/ServerReflectionInfo", no_token, CallKind::stream},

    {"RaidService/ListTargets", any_token},
    {"RaidService/GetClock", any_token},
    {"RaidService/CreateHideout", players_too},
    {"RaidService/GetHideout", players_too},
    {"RaidService/ListDeparted", players_too},
    {"RaidService/ClaimLoot", players_too},
    {"RaidService/TakeLoot", players_too},
    {"RaidService/DispatchRaid", players_too},
    {"RaidService/DispatchBackup", players_too},
    {"RaidService/ResolveEncounter", players_too},
    {"RaidService/GetRaid", players_too},
    {"RaidService/GetActiveRaids", players_too},
    {"RaidService/ListRaidHistory", players_too},
    {"RaidService/WatchEvents", players_too, CallKind::stream},
    {"RaidService/OnEncounterPending", players_too, CallKind::stream},
    {"RaidService/OnEncounterResolved", players_too, CallKind::stream},
    {"RaidService/OnRaidCompleted", players_too, CallKind::stream},
    {"RaidService/AddRaccoons", studio},
    {"RaidService/UpdateRaccoon", studio},
    {"RaidService/DismissRaccoon", studio},
    {"RaidService/BeginLiveEncounter", session_service},
    {"RaidService/RenewLiveEncounter", session_service},
    {"RaidService/ReportLiveEncounter", session_service},
    {"RaidService/ReloadContent", operators},

    {"SessionService/GetHostStatus", any_token},
    {"SessionService/CreateSession", players_too},
    {"SessionService/PlayEncounter", players_too},
    {"SessionService/GetSessionStatus", players_too},
    {"SessionService/Play", players_too, CallKind::seat},

    {"ConsoleService/GetCity", operators},
    {"ConsoleService/ListSessions", operators},
    {"ConsoleService/GetStage", operators},
    {"ConsoleService/AddBots", operators},
    {"ConsoleService/RemoveBots", operators},
    {"ConsoleService/ListRecordings", operators},
    {"ConsoleService/WatchSession", operators, CallKind::stream},
    {"ConsoleService/Replay", operators, CallKind::stream},
});

}  // namespace

Policy policy_for(std::string_view route) {
  const std::string_view method = route.substr(route.rfind('.') + 1);
  const auto* found = std::ranges::find(policies, method, &Policy::method);
  return found != policies.end() ? *found : Policy{method};
}

}  // namespace packraid::services
