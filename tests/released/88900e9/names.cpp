// Uses every public name of this release's headers, with the types that it had. Made by ../list_names.py.
// It is compiled and linked, and nothing but `main` runs. "reaches" lists what a header included.
// clang-format off
#include <initializer_list>
#include <type_traits>

template <class T> T a() { throw 0; }
template <class T> void gives(std::type_identity_t<T>) {}
template <class T> void is(std::type_identity_t<T>&) {}
template <class A, class B> void same() { static_assert(std::is_same_v<A, B>); }
template <class... Messages> void made() { (Messages().SerializeAsString(), ...); }
template <class E> constexpr bool count_from(int number, std::initializer_list<E> values) {
  for (const E value : values) if (static_cast<int>(value) != number++) return false;
  return true;
}
int main() {}

#include "packraid/v1/console.pb.h"  // reaches:
namespace packraid::v1 { void use_packraid_v1_console_pb_h() {
made<CallFailure_Detail, CallFailure, Scenery_Polygon, Scenery, StageLayout, Observation, GetCityRequest, ListSessionsRequest,
ListSessionsReply_Entry, ListSessionsReply, GetStageRequest, WatchSessionRequest, AddBotsRequest, AddBotsReply, ListRecordingsRequest,
ListRecordingsReply_Entry, ListRecordingsReply, ReplayRequest>();
} }

#include "packraid/v1/raid.pb.h"  // reaches:
namespace packraid::v1 { void use_packraid_v1_raid_pb_h() {
made<RaccoonStats, Raccoon, LootStack, LootStore, MapPoint, Threat, Destination, Target, BackupWave, EncounterResult, LiveAttempt, RaidEncounter,
RaidHaul, Raid, WatchRequest, RaidEvent, RosterChange, LootMove, PhaseChange, WaveChange, ListTargetsRequest, ListTargetsReply, GetClockRequest,
GetClockReply, CreateHideoutRequest, CreateHideoutReply, GetHideoutRequest, GetHideoutReply, ListDepartedRequest, ListDepartedReply, ClaimLootRequest,
TakeLootRequest, LootReply, Recruit, AddRaccoonsRequest, UpdateRaccoonRequest, DismissRaccoonRequest, RosterReply, DispatchRaidRequest,
DispatchRaidReply, DispatchBackupRequest, DispatchBackupReply, ResolveEncounterRequest, ResolveEncounterReply, BeginLiveEncounterRequest,
RenewLiveEncounterRequest, LiveEncounterReply, ReportLiveEncounterRequest, ReportLiveEncounterReply, GetRaidRequest, GetRaidReply,
GetActiveRaidsRequest, GetActiveRaidsReply, ListRaidHistoryRequest, ListRaidHistoryReply, ReloadContentRequest, ReloadContentReply>();
} }

#include "packraid/v1/recording.pb.h"  // reaches:
namespace packraid::v1 { void use_packraid_v1_recording_pb_h() {
made<RecordingHeader, RecordedCall, RecordedTick>();
} }

#include "packraid/v1/session.pb.h"  // reaches:
namespace packraid::v1 { void use_packraid_v1_session_pb_h() {
made<Vector3, CreateSessionRequest, CreateSessionReply, PlayEncounterRequest, ClientMessage, Join, PlayerInput, SessionCommand, ServerMessage,
Welcome_EnemyType, Welcome, Farewell, Frame, Entity, RunState, RunResults_Player, RunResults, Cue, Answer, GetSessionStatusRequest,
SessionStatus_Seat, SessionStatus, EnemyStatus_Look, EnemyStatus, SquadObjective, SquadStatus_Member, SquadStatus, GetHostStatusRequest,
HostStatus>();
} }

#include "sim/core/result.hpp"  // reaches: cstdint optional string utility variant
namespace packraid { void use_sim_core_result_hpp() {
{ using enum Code; static_assert(count_from(1, {cancelled, unknown, invalid_argument, deadline_exceeded, not_found, already_exists, permission_denied,
resource_exhausted, failed_precondition, aborted, out_of_range, unimplemented, internal, unavailable, data_loss, unauthenticated})); } { auto o =
a<Error>(); is<Code>(o.code); is<std::string>(o.reason); is<std::string>(o.message); o = {o.code, o.reason, o.message}; } new Result<int>(a<int>());
new Result<int>(a<Error>()); gives<bool>(a<const Result<int>&>().ok()); gives<bool>(a<const Result<int>&>().operator bool()); gives<const
Error&>(a<const Result<int>&>().error()); gives<int&>(a<Result<int>&>().operator*()); gives<const int&>(a<const Result<int>&>().operator*());
gives<int>(a<Result<int>&&>().operator*()); gives<int *>(a<Result<int>&>().operator->()); gives<const int *>(a<const Result<int>&>().operator->());
new Status(); new Status(a<Error>()); gives<bool>(a<const Status&>().ok()); gives<bool>(a<const Status&>().operator bool()); gives<const
Error&>(a<const Status&>().error()); a<const Status&>().operator*();
} }

#include "sim/core/time.hpp"  // reaches: chrono cstdint
namespace packraid { void use_sim_core_time_hpp() {
same<Micros, std::chrono::microseconds>(); same<Millis, std::chrono::milliseconds>(); is<const int>(ticks_per_second); is<const
float>(seconds_per_tick); same<Ticks, std::chrono::duration<std::int32_t, std::ratio<1, ticks_per_second>>>(); gives<double>(to_seconds<int,
std::milli>(a<std::chrono::duration<int, std::milli>>())); gives<double>(to_millis<int, std::milli>(a<std::chrono::duration<int, std::milli>>()));
gives<Millis>(from_seconds<Millis>(a<double>()));
} }

#include "client/channel.hpp"  // reaches: functional memory optional string sim/core/result.hpp sim/core/time.hpp
namespace packraid::client { void use_client_channel_hpp() {
a<Call&>().send(a<std::string>()); a<Call&>().close_send(); gives<std::optional<std::string>>(a<Call&>().receive());
gives<std::optional<Status>>(a<Call&>().ended()); gives<std::unique_ptr<Call>>(a<Channel&>().open(a<const std::string&>(),
a<std::optional<Millis>>())); gives<std::unique_ptr<Call>>(a<Channel&>().ask(a<const std::string&>(), a<const std::string&>(), a<Millis>()));
a<Channel&>().wait(a<Micros>()); gives<Micros>(a<const Channel&>().now()); { auto o = a<TlsSettings>(); is<std::string>(o.trusted);
is<std::string>(o.server_name); o = {o.trusted, o.server_name}; } { auto o = a<ChannelSettings>(); is<std::function<std::string ()>>(o.token);
is<std::optional<TlsSettings>>(o.tls); is<Millis>(o.keepalive_interval); is<Millis>(o.keepalive_timeout); o = {o.token, o.tls, o.keepalive_interval,
o.keepalive_timeout}; } gives<std::shared_ptr<Channel>>(connect(a<const std::string&>())); gives<std::shared_ptr<Channel>>(connect(a<const
std::string&>(), a<const client::ChannelSettings&>()));
} }

#include "client/pending.hpp"  // reaches: memory optional string utility client/channel.hpp
namespace packraid::client { void use_client_pending_hpp() {
{ auto o = a<RetryPolicy>(); is<Millis>(o.attempt_timeout); is<Millis>(o.give_up_after); o = {o.attempt_timeout, o.give_up_after}; }
gives<bool>(is_transient(a<const Error&>())); new Exchange(a<std::shared_ptr<Channel>>(), a<std::string>(), a<std::string>(),
a<client::RetryPolicy>()); gives<const std::optional<Result<std::string>>&>(a<Exchange&>().poll()); gives<const
Result<std::string>&>(a<Exchange&>().wait()); gives<Result<v1::GetClockReply>>(parse_reply<v1::GetClockReply>(a<const std::string&>())); new
Pending<v1::GetClockReply>(a<std::shared_ptr<Channel>>(), a<std::string>(), a<const v1::GetClockReply&>()); new
Pending<v1::GetClockReply>(a<std::shared_ptr<Channel>>(), a<std::string>(), a<const v1::GetClockReply&>(), a<client::RetryPolicy>());
gives<std::optional<Result<v1::GetClockReply>>>(a<Pending<v1::GetClockReply>&>().poll());
gives<Result<v1::GetClockReply>>(a<Pending<v1::GetClockReply>&>().wait());
} }

#include "client/event_watch.hpp"  // reaches: cstdint memory optional string client/pending.hpp packraid/v1/raid.pb.h
namespace packraid::client { void use_client_event_watch_hpp() {
{ using enum Feed; static_assert(count_from(0, {all_events, encounter_pending, encounter_resolved, raid_completed})); } new
EventWatch(a<std::shared_ptr<Channel>>(), a<client::Feed>(), a<std::string>(), a<std::string>());
gives<Result<std::optional<v1::RaidEvent>>>(a<EventWatch&>().poll()); gives<Result<std::optional<v1::RaidEvent>>>(a<EventWatch&>().wait(a<Millis>()));
gives<const std::string&>(a<const EventWatch&>().cursor()); gives<int>(a<const EventWatch&>().resumes());
} }

#include "sim/core/id.hpp"  // reaches: compare cstdint
namespace packraid { void use_sim_core_id_hpp() {
a<Id<int, int>>() <=> a<Id<int, int>>(); { auto o = a<Id<int, int>>(); is<int>(o.value); o = {o.value}; }
} }

#include "sim/core/entity.hpp"  // reaches: cstdint optional sim/core/id.hpp
namespace packraid { void use_sim_core_entity_hpp() {
same<Seat, Id<SeatTag, std::uint8_t>>(); is<const int>(most_seats); same<EntityId, Id<EntityTag, std::uint32_t>>();
gives<EntityId>(entity_of(a<Seat>())); gives<std::optional<Seat>>(seat_of(a<EntityId>())); gives<EntityId>(a<EntityIds&>().next());
} }

#include "sim/core/vec.hpp"  // reaches: cmath glm/geometric.hpp glm/vec2.hpp glm/vec3.hpp
namespace packraid { void use_sim_core_vec_hpp() {
same<Vec3, glm::vec3>(); same<Vec2, glm::vec2>(); gives<Vec2>(flat(a<Vec3>())); gives<float>(flat_distance(a<Vec3>(), a<Vec3>()));
gives<bool>(is_finite(a<Vec3>()));
} }

#include "sim/pack/rules.hpp"  // reaches: cstdint string sim/core/time.hpp
namespace packraid::pack { void use_sim_pack_rules_hpp() {
{ using enum Brain; static_assert(count_from(0, {pack, boss})); } { using enum AttackKind; static_assert(count_from(0, {strike, lunge, bolt, shell}));
} { auto o = a<Attack>(); is<pack::AttackKind>(o.kind); is<int>(o.damage); is<float>(o.reach); is<Ticks>(o.windup); is<Ticks>(o.cooldown);
is<int>(o.shots); is<Ticks>(o.shot_gap); is<float>(o.shot_speed); is<float>(o.splash); o = {o.kind, o.damage, o.reach, o.windup, o.cooldown, o.shots,
o.shot_gap, o.shot_speed, o.splash}; } { auto o = a<Lunge>(); is<float>(o.range); is<float>(o.speed); is<Ticks>(o.windup); is<Ticks>(o.cooldown); o =
{o.range, o.speed, o.windup, o.cooldown}; } gives<bool>(a<const EnemyType&>().melee()); { auto o = a<EnemyType>(); is<std::string>(o.name);
is<pack::Brain>(o.brain); is<int>(o.health); is<float>(o.radius); is<float>(o.height); is<float>(o.eye_height); is<float>(o.speed);
is<float>(o.turn_degrees_per_second); is<float>(o.sight_range); is<float>(o.field_of_view_degrees); is<float>(o.hearing); is<Ticks>(o.grace);
is<float>(o.stopping_distance); is<float>(o.retreat_distance); is<int>(o.items); is<pack::Attack>(o.attack); is<pack::Lunge>(o.lunge); o = {o.name,
o.brain, o.health, o.radius, o.height, o.eye_height, o.speed, o.turn_degrees_per_second, o.sight_range, o.field_of_view_degrees, o.hearing, o.grace,
o.stopping_distance, o.retreat_distance, o.items, o.attack, o.lunge}; } { auto o = a<Tactics>(); is<Ticks>(o.commitment); is<Ticks>(o.memory);
is<float>(o.flank_radius); is<float>(o.flank_avoid); is<float>(o.slot_spacing); is<int>(o.flank_failures); is<int>(o.queries_per_call);
is<int>(o.queries_per_tick); is<float>(o.guidance_cell); is<Ticks>(o.guidance_refresh); is<Ticks>(o.guidance_rotation);
is<Ticks>(o.guidance_patience); is<float>(o.formation_spacing); is<float>(o.straggler_distance); is<float>(o.catch_up); is<float>(o.patrol_pace); o =
{o.commitment, o.memory, o.flank_radius, o.flank_avoid, o.slot_spacing, o.flank_failures, o.queries_per_call, o.queries_per_tick, o.guidance_cell,
o.guidance_refresh, o.guidance_rotation, o.guidance_patience, o.formation_spacing, o.straggler_distance, o.catch_up, o.patrol_pace}; } { using enum
Orders; static_assert(count_from(0, {hunt, patrol, guard})); }
} }

#include "sim/pack/views.hpp"  // reaches: cstdint optional string string_view vector sim/core/entity.hpp sim/core/time.hpp sim/core/vec.hpp sim/pack/rules.hpp
namespace packraid::pack { void use_sim_pack_views_hpp() {
{ using enum Intent; static_assert(count_from(0, {advance, engage, cover_grace})); } { using enum Action; static_assert(count_from(0, {none, windup,
burst, lunge, stunned, scripted, disabled})); } { using enum Layer; static_assert(count_from(0, {none, self, combat, squad, objective})); } { using
enum Look; static_assert(count_from(0, {absent, seen, out_of_range, out_of_view, blocked})); } { using enum Knowledge; static_assert(count_from(0,
{none, guidance, sound, damage, sighting, report, contact})); } { using enum Halt; static_assert(count_from(0, {none, no_destination, arrived, grace,
attacking, stunned, no_route, unreachable, crowded, player})); } gives<std::string_view>(name_of(a<pack::Intent>()));
gives<std::string_view>(name_of(a<pack::Action>())); gives<std::string_view>(name_of(a<pack::Layer>()));
gives<std::string_view>(name_of(a<pack::Look>())); gives<std::string_view>(name_of(a<pack::Knowledge>()));
gives<std::string_view>(name_of(a<pack::Halt>())); gives<std::string_view>(name_of(a<pack::AttackKind>())); { auto o = a<Enemy>(); is<EntityId>(o.id);
is<std::uint16_t>(o.type); is<std::uint16_t>(o.pack); is<std::uint16_t>(o.index); is<Vec3>(o.position); is<Vec2>(o.facing); is<int>(o.health);
is<pack::Intent>(o.intent); is<pack::Action>(o.action); is<std::optional<Seat>>(o.target); is<std::uint16_t>(o.contacts); o = {o.id, o.type, o.pack,
o.index, o.position, o.facing, o.health, o.intent, o.action, o.target, o.contacts}; } { auto o = a<Projectile>(); is<EntityId>(o.id);
is<EntityId>(o.source); is<pack::AttackKind>(o.kind); is<Vec3>(o.position); is<Vec3>(o.velocity); is<int>(o.damage); is<float>(o.splash);
is<Ticks>(o.expires); o = {o.id, o.source, o.kind, o.position, o.velocity, o.damage, o.splash, o.expires}; } { auto o = a<Guidance>();
is<Seat>(o.seat); is<Vec3>(o.centre); o = {o.seat, o.centre}; } { auto o = a<PlayerLook>(); is<Seat>(o.seat); is<pack::Look>(o.look);
is<float>(o.distance); o = {o.seat, o.look, o.distance}; } { auto o = a<Explanation>(); is<pack::Enemy>(o.enemy); is<std::string>(o.type);
is<std::vector<PlayerLook>>(o.looks); is<std::string>(o.why); is<pack::Knowledge>(o.knowledge); is<Ticks>(o.grace_left); is<Ticks>(o.commitment_left);
is<Ticks>(o.cooldown_left); is<int>(o.role); is<std::optional<Vec3>>(o.destination); is<pack::Layer>(o.layer); is<pack::Halt>(o.halt);
is<std::optional<Vec3>>(o.slot); is<int>(o.flank_failures); is<std::optional<Vec3>>(o.memory); is<std::optional<Guidance>>(o.guidance);
is<std::vector<Vec3>>(o.path); is<int>(o.items); o = {o.enemy, o.type, o.looks, o.why, o.knowledge, o.grace_left, o.commitment_left, o.cooldown_left,
o.role, o.destination, o.layer, o.halt, o.slot, o.flank_failures, o.memory, o.guidance, o.path, o.items}; } { auto o = a<AttackStart>();
is<EntityId>(o.member); is<Seat>(o.victim); is<pack::AttackKind>(o.kind); is<Ticks>(o.seen_at); is<Vec3>(o.eye); is<Vec3>(o.seen); o = {o.member,
o.victim, o.kind, o.seen_at, o.eye, o.seen}; } { auto o = a<Audit>(); is<int>(o.path_queries); is<int>(o.most_queries_in_a_call);
is<std::vector<AttackStart>>(o.attacks); o = {o.path_queries, o.most_queries_in_a_call, o.attacks}; }
} }

#include "sim/squad/views.hpp"  // reaches: cstdint optional string_view vector sim/core/entity.hpp sim/core/time.hpp sim/core/vec.hpp
namespace packraid::squad { void use_sim_squad_views_hpp() {
{ using enum Kind; static_assert(count_from(0, {reposition, loot, poi, hold, hunt})); } { using enum Role; static_assert(count_from(0, {converge,
cover, stagger})); } { using enum Ending; static_assert(count_from(0, {reached, timed_out, invalidated})); }
gives<std::string_view>(name_of(a<squad::Kind>())); gives<std::string_view>(name_of(a<squad::Role>()));
gives<std::string_view>(name_of(a<squad::Ending>())); same<ObjectiveId, Id<ObjectiveTag, std::uint32_t>>(); { auto o = a<Objective>();
is<squad::ObjectiveId>(o.id); is<squad::Kind>(o.kind); is<Vec3>(o.position); is<std::optional<EntityId>>(o.entity); is<double>(o.priority); o = {o.id,
o.kind, o.position, o.entity, o.priority}; } { auto o = a<Stash>(); is<EntityId>(o.id); is<Vec3>(o.position); is<int>(o.items); is<bool>(o.corpse); o
= {o.id, o.position, o.items, o.corpse}; } { auto o = a<MemberStatus>(); is<EntityId>(o.id); is<squad::Role>(o.role); is<Vec3>(o.position);
is<std::optional<Vec3>>(o.destination); is<bool>(o.returning); is<int>(o.items); o = {o.id, o.role, o.position, o.destination, o.returning, o.items};
} { auto o = a<SquadStatus>(); is<std::uint16_t>(o.pack); is<EntityId>(o.leader); is<std::optional<Objective>>(o.objective); is<bool>(o.corpse);
is<bool>(o.reachable); is<Ticks>(o.age); is<int>(o.reached); is<int>(o.timed_out); is<int>(o.invalidated); is<std::vector<MemberStatus>>(o.members); o
= {o.pack, o.leader, o.objective, o.corpse, o.reachable, o.age, o.reached, o.timed_out, o.invalidated, o.members}; } { auto o = a<Report>();
is<std::vector<Objective>>(o.catalog); is<std::vector<SquadStatus>>(o.squads); is<float>(o.splinter); is<float>(o.leash); o = {o.catalog, o.squads,
o.splinter, o.leash}; }
} }

#include "sim/world/level.hpp"  // reaches: array cstddef cstdint memory optional span string string_view vector sim/core/result.hpp sim/core/vec.hpp
namespace packraid::world { void use_sim_world_level_hpp() {
a<AgentSize>() == a<AgentSize>(); { auto o = a<AgentSize>(); is<float>(o.radius_m); is<float>(o.height_m); is<float>(o.climb_m); o = {o.radius_m,
o.height_m, o.climb_m}; } same<Agent, std::size_t>(); is<const std::size_t>(most_agent_sizes); is<const std::size_t>(most_triangles); is<const
std::size_t>(most_cover); is<const float>(widest_level_m); is<const float>(farthest_coordinate_m); same<AreaMask, std::uint16_t>(); is<const
world::AreaMask>(all_areas); { auto o = a<Bounds>(); is<Vec3>(o.min); is<Vec3>(o.max); o = {o.min, o.max}; } { auto o = a<Triangle>(); is<Vec3>(o.a);
is<Vec3>(o.b); is<Vec3>(o.c); o = {o.a, o.b, o.c}; } { auto o = a<AreaVolume>(); is<world::Bounds>(o.bounds); is<int>(o.area); o = {o.bounds, o.area};
} { auto o = a<Cover>(); is<Vec3>(o.position); is<Vec3>(o.size); is<float>(o.yaw_rad); o = {o.position, o.size, o.yaw_rad}; }
gives<Status>(check_cover(a<const world::Cover&>())); { auto o = a<Marker>(); is<Vec3>(o.position); is<std::string>(o.name); is<float>(o.priority);
is<std::vector<std::string>>(o.items); o = {o.position, o.name, o.priority, o.items}; } { auto o = a<Markers>();
is<std::vector<Marker>>(o.player_spawns); is<std::vector<Marker>>(o.pack_spawns); is<std::vector<Marker>>(o.waypoints);
is<std::vector<Marker>>(o.containers); is<std::vector<Marker>>(o.hold_posts); is<std::vector<Marker>>(o.cores); is<std::vector<Marker>>(o.places);
is<std::vector<Cover>>(o.cover); o = {o.player_spawns, o.pack_spawns, o.waypoints, o.containers, o.hold_posts, o.cores, o.places, o.cover}; }
marker_lists.size(); gives<const world::Marker *>(find_marker(a<std::span<const Marker>>(), a<std::string_view>())); { auto o = a<LevelSource>();
is<std::string>(o.name); is<std::vector<Triangle>>(o.triangles); is<world::Markers>(o.markers); is<std::vector<AreaVolume>>(o.areas);
is<std::optional<Bounds>>(o.bounds); is<float>(o.cell_size_m); is<float>(o.max_slope_deg); o = {o.name, o.triangles, o.markers, o.areas, o.bounds,
o.cell_size_m, o.max_slope_deg}; } { auto o = a<FloorPolygon>(); is<std::vector<Vec3>>(o.corners); is<std::vector<bool>>(o.walls); is<Vec3>(o.centre);
is<float>(o.area_m2); is<int>(o.island); o = {o.corners, o.walls, o.centre, o.area_m2, o.island}; } gives<Result<std::shared_ptr<const
Level>>>(Level::bake(a<world::LevelSource>(), a<std::span<const AgentSize>>())); gives<std::shared_ptr<const Level>>(a<const
Level&>().with_markers(a<world::Markers>())); gives<const std::string&>(a<const Level&>().name()); gives<const world::Markers&>(a<const
Level&>().markers()); gives<std::uint64_t>(a<const Level&>().hash()); gives<world::Bounds>(a<const Level&>().bounds()); gives<std::span<const
Triangle>>(a<const Level&>().triangles()); gives<float>(a<const Level&>().cell_size_m()); gives<std::span<const AgentSize>>(a<const
Level&>().agents()); gives<std::optional<Agent>>(a<const Level&>().agent_of(a<const world::AgentSize&>())); gives<std::span<const float>>(a<const
Level&>().island_areas_m2(a<world::Agent>())); gives<std::vector<FloorPolygon>>(a<const Level&>().floor(a<world::Agent>())); gives<const
world::Geometry&>(a<const Level&>().geometry()); new Level(a<std::shared_ptr<const Geometry>>(), a<world::Markers>());
} }

#include "sim/session/views.hpp"  // reaches: cstdint optional string_view vector sim/core/entity.hpp sim/core/time.hpp sim/core/vec.hpp sim/pack/views.hpp sim/squad/views.hpp sim/world/level.hpp
namespace packraid::session { void use_sim_session_views_hpp() {
{ auto o = a<Score>(); is<int>(o.rewards); is<int>(o.items); is<int>(o.kills); is<int>(o.damage_dealt); is<int>(o.damage_taken); is<int>(o.downs);
is<int>(o.revives); o = {o.rewards, o.items, o.kills, o.damage_dealt, o.damage_taken, o.downs, o.revives}; } { auto o = a<Player>(); is<Seat>(o.seat);
is<bool>(o.connected); is<bool>(o.down); is<Vec3>(o.position); is<Vec3>(o.aim); is<int>(o.shield); is<int>(o.health); is<std::uint8_t>(o.weapon);
is<Ticks>(o.revive_progress); is<std::uint32_t>(o.last_input); is<session::Score>(o.score); o = {o.seat, o.connected, o.down, o.position, o.aim,
o.shield, o.health, o.weapon, o.revive_progress, o.last_input, o.score}; } { auto o = a<Cover>(); is<EntityId>(o.id);
is<std::optional<Seat>>(o.owner); is<world::Cover>(o.box); o = {o.id, o.owner, o.box}; } { using enum Phase; static_assert(count_from(0, {waiting,
playing, victory, defeat, ended})); } { auto o = a<PlayerResult>(); is<Seat>(o.seat); is<session::Score>(o.score); o = {o.seat, o.score}; } { auto o =
a<Results>(); is<session::Phase>(o.outcome); is<int>(o.stages_cleared); is<Ticks>(o.duration); is<std::vector<PlayerResult>>(o.players); o =
{o.outcome, o.stages_cleared, o.duration, o.players}; } { using enum CueKind; static_assert(count_from(0, {windup, cancel, launch, strike, impact,
shot, hit, stun, down, revive, death, loot, cover_placed, cover_removed, core, reward, stage, victory, defeat})); } { auto o = a<Cue>();
is<std::uint32_t>(o.number); is<Ticks>(o.tick); is<session::CueKind>(o.kind); is<EntityId>(o.source); is<EntityId>(o.target); is<int>(o.amount);
is<Vec3>(o.position); is<pack::AttackKind>(o.attack); o = {o.number, o.tick, o.kind, o.source, o.target, o.amount, o.position, o.attack}; }
gives<std::string_view>(name_of(a<session::Phase>())); gives<std::string_view>(name_of(a<session::CueKind>()));
} }

#include "wire/snapshot.hpp"  // reaches: array cstdint optional vector sim/session/views.hpp
namespace packraid::wire { void use_wire_snapshot_hpp() {
is<const std::uint32_t>(protocol_version); is<const std::size_t>(entity_field_count); is<const std::int32_t>(steps_per_turn); a<EntityRow>() ==
a<EntityRow>(); { auto o = a<EntityRow>(); is<std::uint32_t>(o.id); is<std::array<std::int32_t, entity_field_count>>(o.fields); o = {o.id, o.fields};
} a<Snapshot>() == a<Snapshot>(); { auto o = a<Snapshot>(); is<Ticks>(o.tick); is<std::uint32_t>(o.epoch); is<session::Phase>(o.phase);
is<std::uint32_t>(o.stage); is<std::vector<EntityRow>>(o.entities); o = {o.tick, o.epoch, o.phase, o.stage, o.entities}; }
gives<wire::Snapshot>(snapshot_of(a<const session::Session&>())); gives<const session::Player *>(a<const View&>().player(a<Seat>())); { auto o =
a<View>(); is<Ticks>(o.tick); is<std::uint32_t>(o.epoch); is<session::Phase>(o.phase); is<std::uint32_t>(o.stage);
is<std::vector<session::Player>>(o.players); is<std::vector<pack::Enemy>>(o.enemies); is<std::vector<pack::Projectile>>(o.projectiles);
is<std::vector<session::Cover>>(o.cover); is<std::vector<squad::Stash>>(o.stashes); is<std::optional<Vec3>>(o.core); o = {o.tick, o.epoch, o.phase,
o.stage, o.players, o.enemies, o.projectiles, o.cover, o.stashes, o.core}; } gives<wire::View>(view_of(a<const wire::Snapshot&>()));
gives<std::int32_t>(to_centimetres(a<float>())); gives<Vec3>(from_centimetres(a<std::int32_t>(), a<std::int32_t>(), a<std::int32_t>()));
} }

#include "client/interpolation.hpp"  // reaches: deque sim/core/time.hpp wire/snapshot.hpp
namespace packraid::client { void use_client_interpolation_hpp() {
{ auto o = a<Moment>(); is<wire::View>(o.view); is<float>(o.fraction); is<bool>(o.frozen); o = {o.view, o.fraction, o.frozen}; } new
Interpolation(a<Micros>()); a<Interpolation&>().add(a<wire::View>(), a<Micros>()); gives<client::Moment>(a<Interpolation&>().at(a<Micros>()));
gives<Micros>(a<const Interpolation&>().delay());
} }

#include "sim/session/input.hpp"  // reaches: cstdint sim/core/time.hpp sim/core/vec.hpp
namespace packraid::session { void use_sim_session_input_hpp() {
is<const std::uint8_t>(button::fire); is<const std::uint8_t>(button::interact); is<const std::uint8_t>(button::place_cover); is<const
std::uint8_t>(button::remove_cover); { auto o = a<Input>(); is<std::uint32_t>(o.sequence); is<Vec2>(o.move); is<Vec3>(o.aim);
is<std::uint8_t>(o.buttons); is<std::uint8_t>(o.weapon); is<Ticks>(o.viewed_tick); is<float>(o.viewed_fraction); o = {o.sequence, o.move, o.aim,
o.buttons, o.weapon, o.viewed_tick, o.viewed_fraction}; }
} }

#include "wire/dense_frame.hpp"  // reaches: span vector sim/core/result.hpp wire/snapshot.hpp
namespace packraid::wire { void use_wire_dense_frame_hpp() {
a<Momentum&>().write(a<std::span<const EntityRow>>(), a<std::span<const EntityRow>>(), a<v1::Frame&>());
gives<Result<std::vector<EntityRow>>>(a<Momentum&>().apply(a<std::span<const EntityRow>>(), a<const v1::Frame&>())); a<Momentum>() == a<Momentum>();
pack_cues(a<v1::Frame&>()); gives<Status>(unpack_cues(a<v1::Frame&>()));
} }

#include "client/peer.hpp"  // reaches: cstdint memory optional string vector client/channel.hpp packraid/v1/session.pb.h sim/session/input.hpp wire/dense_frame.hpp
namespace packraid::client { void use_client_peer_hpp() {
{ auto o = a<JoinOptions>(); is<std::string>(o.ticket); is<std::string>(o.content_hash); is<std::optional<Seat>>(o.seat);
is<std::string>(o.player_key); is<Millis>(o.rejoin_for); is<Millis>(o.most_silence); o = {o.ticket, o.content_hash, o.seat, o.player_key,
o.rejoin_for, o.most_silence}; } { auto o = a<Update>(); is<wire::Snapshot>(o.snapshot); is<std::uint32_t>(o.last_input);
is<std::vector<session::Cue>>(o.cues); is<std::vector<v1::Answer>>(o.answers); is<std::size_t>(o.bytes); is<Micros>(o.received_at); o = {o.snapshot,
o.last_input, o.cues, o.answers, o.bytes, o.received_at}; } { using enum PeerState; static_assert(count_from(0, {joining, playing, rejoining,
ended})); } { auto o = a<Ending>(); is<std::string>(o.reason); is<std::string>(o.message); o = {o.reason, o.message}; } new
Peer(a<std::shared_ptr<Channel>>(), a<client::JoinOptions>()); gives<std::vector<Update>>(a<Peer&>().poll());
gives<std::uint32_t>(a<Peer&>().queue(a<session::Input>())); a<Peer&>().flush(); gives<std::uint32_t>(a<Peer&>().send(a<const session::Input&>()));
gives<std::uint32_t>(a<Peer&>().reset()); gives<std::uint32_t>(a<Peer&>().end()); a<Peer&>().leave(); gives<client::PeerState>(a<const
Peer&>().state()); gives<const std::optional<Ending>&>(a<const Peer&>().ending()); gives<int>(a<const Peer&>().rejoins()); gives<const
std::string&>(a<const Peer&>().player_key()); gives<const v1::Welcome&>(a<const Peer&>().welcome()); gives<Seat>(a<const Peer&>().seat());
gives<Seat>(a<const Peer&>().owner()); gives<const wire::View&>(a<const Peer&>().view()); gives<const std::optional<session::Results>&>(a<const
Peer&>().results());
} }

#include "sim/squad/rules.hpp"  // reaches: sim/core/time.hpp
namespace packraid::squad { void use_sim_squad_rules_hpp() {
{ auto o = a<Settings>(); is<bool>(o.objectives); is<bool>(o.loot); is<bool>(o.poi); is<bool>(o.hold); is<bool>(o.hunt); is<bool>(o.sharing);
is<float>(o.leash); is<float>(o.splinter); is<float>(o.reach); is<Ticks>(o.hold_time); is<Ticks>(o.timeout); is<float>(o.loot_aggressiveness); o =
{o.objectives, o.loot, o.poi, o.hold, o.hunt, o.sharing, o.leash, o.splinter, o.reach, o.hold_time, o.timeout, o.loot_aggressiveness}; }
} }

#include "sim/session/rules.hpp"  // reaches: string vector sim/core/time.hpp sim/core/vec.hpp sim/pack/rules.hpp sim/squad/rules.hpp
namespace packraid::session { void use_sim_session_rules_hpp() {
{ auto o = a<PlayerRules>(); is<float>(o.radius); is<float>(o.height); is<float>(o.eye_height); is<float>(o.speed); is<int>(o.shield);
is<int>(o.health); is<Ticks>(o.shield_delay); is<int>(o.shield_per_second); is<float>(o.interact_reach); is<Ticks>(o.revive_time);
is<int>(o.revive_health); is<float>(o.step_noise); is<Ticks>(o.step_credit); is<Ticks>(o.rewind); o = {o.radius, o.height, o.eye_height, o.speed,
o.shield, o.health, o.shield_delay, o.shield_per_second, o.interact_reach, o.revive_time, o.revive_health, o.step_noise, o.step_credit, o.rewind}; } {
auto o = a<Weapon>(); is<std::string>(o.name); is<int>(o.damage); is<int>(o.pellets); is<float>(o.spread_degrees); is<float>(o.range);
is<Ticks>(o.cooldown); is<Ticks>(o.stun); is<float>(o.noise); o = {o.name, o.damage, o.pellets, o.spread_degrees, o.range, o.cooldown, o.stun,
o.noise}; } { auto o = a<CoverRules>(); is<float>(o.width); is<float>(o.height); is<float>(o.thickness); is<float>(o.distance); is<int>(o.per_player);
is<Ticks>(o.cooldown); o = {o.width, o.height, o.thickness, o.distance, o.per_player, o.cooldown}; } { auto o = a<Rules>(); is<int>(o.seats);
is<session::PlayerRules>(o.player); is<session::CoverRules>(o.cover); is<std::vector<Weapon>>(o.weapons); is<std::vector<pack::EnemyType>>(o.enemies);
is<pack::Tactics>(o.tactics); is<squad::Settings>(o.squads); o = {o.seats, o.player, o.cover, o.weapons, o.enemies, o.tactics, o.squads}; }
} }

#include "sim/core/random.hpp"  // reaches: cstddef cstdint span
namespace packraid { void use_sim_core_random_hpp() {
new Random(); new Random(a<std::uint64_t>()); gives<std::uint64_t>(a<Random&>().next()); gives<double>(a<Random&>().unit());
gives<double>(a<Random&>().between(a<double>(), a<double>())); gives<std::uint64_t>(a<Random&>().below(a<std::uint64_t>()));
gives<bool>(a<Random&>().chance(a<double>())); gives<std::size_t>(a<Random&>().weighted(a<std::span<const double>>()));
gives<Random>(a<Random&>().fork()); gives<std::uint64_t>(a<const Random&>().state());
} }

#include "sim/core/state_hash.hpp"  // reaches: bit chrono cstdint optional string_view type_traits sim/core/id.hpp sim/core/vec.hpp
namespace packraid { void use_sim_core_state_hash_hpp() {
gives<StateHash&>(a<StateHash&>().add<int>(a<const int&>())); gives<std::uint64_t>(a<const StateHash&>().value());
} }

#include "sim/world/terrain.hpp"  // reaches: cstddef cstdint memory optional span string_view vector sim/core/id.hpp sim/core/random.hpp sim/core/result.hpp sim/core/state_hash.hpp sim/world/level.hpp
namespace packraid::world { void use_sim_world_terrain_hpp() {
{ auto o = a<NavPoint>(); is<Vec3>(o.position); is<std::uint32_t>(o.polygon); o = {o.position, o.polygon}; } { auto o = a<Reach>();
is<float>(o.sideways_m); is<float>(o.vertical_m); o = {o.sideways_m, o.vertical_m}; } { auto o = a<Zone>(); is<Vec3>(o.centre); is<float>(o.radius_m);
o = {o.centre, o.radius_m}; } { auto o = a<PathOptions>(); is<std::optional<Zone>>(o.avoid); is<world::AreaMask>(o.areas); is<int>(o.most_nodes);
is<bool>(o.thorough); o = {o.avoid, o.areas, o.most_nodes, o.thorough}; } is<const int>(most_search_nodes); { using enum PathOutcome;
static_assert(count_from(0, {found, unreachable, blocked, out_of_nodes})); } gives<std::string_view>(name_of(a<world::PathOutcome>())); { auto o =
a<Path>(); is<std::vector<Vec3>>(o.corners); is<float>(o.length_m); o = {o.corners, o.length_m}; } same<CoverId, Id<CoverTag, std::uint32_t>>(); {
auto o = a<PlacedCover>(); is<world::CoverId>(o.id); is<world::Cover>(o.cover); is<Vec2>(o.x_axis); o = {o.id, o.cover, o.x_axis}; } new
Terrain(a<std::shared_ptr<const Level>>()); gives<const world::Level&>(a<const Terrain&>().level()); gives<const std::shared_ptr<const
Level>&>(a<const Terrain&>().shared_level()); gives<std::optional<NavPoint>>(a<const Terrain&>().project(a<world::Agent>(), a<Vec3>()));
gives<std::optional<NavPoint>>(a<const Terrain&>().project(a<world::Agent>(), a<Vec3>(), a<world::Reach>(), a<world::AreaMask>()));
gives<std::optional<NavPoint>>(a<const Terrain&>().project_reachable(a<world::Agent>(), a<const world::NavPoint&>(), a<Vec3>()));
gives<std::optional<NavPoint>>(a<const Terrain&>().project_reachable(a<world::Agent>(), a<const world::NavPoint&>(), a<Vec3>(), a<world::Reach>(),
a<world::AreaMask>())); gives<bool>(a<const Terrain&>().on_navmesh(a<world::Agent>(), a<Vec3>())); gives<int>(a<const
Terrain&>().island(a<world::Agent>(), a<const world::NavPoint&>())); gives<bool>(a<const Terrain&>().same_island(a<world::Agent>(), a<const
world::NavPoint&>(), a<const world::NavPoint&>())); gives<world::NavPoint>(a<const Terrain&>().random_point(a<world::Agent>(), a<const
world::NavPoint&>(), a<float>(), a<Random&>())); gives<world::PathOutcome>(a<const Terrain&>().find_path(a<world::Agent>(), a<const
world::NavPoint&>(), a<const world::NavPoint&>(), a<world::Path&>())); gives<world::PathOutcome>(a<const Terrain&>().find_path(a<world::Agent>(),
a<const world::NavPoint&>(), a<const world::NavPoint&>(), a<world::Path&>(), a<const world::PathOptions&>())); gives<bool>(a<const
Terrain&>().can_walk_straight(a<world::Agent>(), a<const world::NavPoint&>(), a<const world::NavPoint&>())); gives<bool>(a<const
Terrain&>().can_walk_straight(a<world::Agent>(), a<const world::NavPoint&>(), a<const world::NavPoint&>(), a<world::AreaMask>()));
gives<world::NavPoint>(a<const Terrain&>().move(a<world::Agent>(), a<const world::NavPoint&>(), a<Vec2>())); gives<world::NavPoint>(a<const
Terrain&>().move(a<world::Agent>(), a<const world::NavPoint&>(), a<Vec2>(), a<world::AreaMask>())); gives<bool>(a<const
Terrain&>().line_of_sight(a<Vec3>(), a<Vec3>())); gives<std::optional<float>>(a<const Terrain&>().ray_distance(a<Vec3>(), a<Vec3>(), a<float>()));
gives<Result<world::CoverId>>(a<Terrain&>().add_cover(a<const world::Cover&>())); gives<bool>(a<Terrain&>().remove_cover(a<world::CoverId>()));
gives<std::span<const PlacedCover>>(a<const Terrain&>().cover()); gives<std::uint32_t>(a<const Terrain&>().cover_revision()); a<const
Terrain&>().add_to(a<StateHash&>());
} }

#include "sim/session/movement.hpp"  // reaches: sim/session/rules.hpp sim/world/terrain.hpp
namespace packraid::session { void use_sim_session_movement_hpp() {
is<const world::Agent>(player_agent); gives<world::NavPoint>(step_player(a<const world::Terrain&>(), a<const session::PlayerRules&>(), a<const
world::NavPoint&>(), a<Vec2>()));
} }

#include "client/prediction.hpp"  // reaches: cstdint deque memory optional vector sim/session/movement.hpp wire/snapshot.hpp
namespace packraid::client { void use_client_prediction_hpp() {
new Prediction(a<const session::PlayerRules&>(), a<std::vector<std::shared_ptr<const world::Level>>>());
gives<std::optional<float>>(a<Prediction&>().reconcile(a<const wire::View&>(), a<Seat>(), a<std::uint32_t>())); a<Prediction&>().forget_steps();
a<Prediction&>().step(a<std::uint32_t>(), a<Vec2>()); gives<Vec3>(a<const Prediction&>().position()); gives<Vec3>(a<const
Prediction&>().position(a<Vec2>())); gives<const world::Terrain&>(a<const Prediction&>().terrain()); gives<bool>(a<const Prediction&>().ready());
gives<std::size_t>(a<const Prediction&>().unconfirmed_steps());
} }

#include "sim/session/plan.hpp"  // reaches: cstddef cstdint memory optional string vector sim/core/result.hpp sim/session/rules.hpp sim/world/level.hpp
namespace packraid::session { void use_sim_session_plan_hpp() {
is<const std::size_t>(most_stages); is<const std::size_t>(most_packs); is<const std::size_t>(most_members); { auto o = a<MemberPlan>();
is<std::size_t>(o.type); is<std::optional<Vec3>>(o.position); is<std::optional<Vec2>>(o.facing); is<Ticks>(o.scripted); is<world::AreaMask>(o.areas);
o = {o.type, o.position, o.facing, o.scripted, o.areas}; } { auto o = a<PackPlan>(); is<std::string>(o.name); is<pack::Orders>(o.orders);
is<std::string>(o.spawn); is<std::optional<Vec3>>(o.position); is<std::optional<Ticks>>(o.respawn); is<std::vector<MemberPlan>>(o.members); o =
{o.name, o.orders, o.spawn, o.position, o.respawn, o.members}; } { using enum Goal; static_assert(count_from(0, {core, cleared, none})); } { auto o =
a<StagePlan>(); is<std::string>(o.level_name); is<std::shared_ptr<const world::Level>>(o.level); is<std::vector<Vec3>>(o.player_spawns);
is<std::vector<PackPlan>>(o.packs); is<session::Goal>(o.goal); is<std::optional<Vec3>>(o.core); is<int>(o.reward); o = {o.level_name, o.level,
o.player_spawns, o.packs, o.goal, o.core, o.reward}; } { auto o = a<RunPlan>(); is<int>(o.start_players); is<std::vector<StagePlan>>(o.stages); o =
{o.start_players, o.stages}; } gives<world::AgentSize>(agent_size(a<const session::PlayerRules&>())); gives<world::AgentSize>(agent_size(a<const
pack::EnemyType&>())); gives<std::vector<world::AgentSize>>(agent_sizes(a<const session::Rules&>())); gives<Result<session::RunPlan>>(lay_out(a<const
session::Rules&>(), a<session::RunPlan>()));
} }

#include "client/play_loop.hpp"  // reaches: deque memory optional vector client/interpolation.hpp client/peer.hpp client/prediction.hpp sim/session/plan.hpp
namespace packraid::client { void use_client_play_loop_hpp() {
{ auto o = a<Controls>(); is<Vec2>(o.move); is<Vec3>(o.aim); is<std::uint8_t>(o.buttons); is<std::uint8_t>(o.weapon); o = {o.move, o.aim, o.buttons,
o.weapon}; } { auto o = a<Scene>(); is<wire::View>(o.world); is<bool>(o.frozen); is<std::vector<session::Cue>>(o.cues);
is<std::vector<v1::Answer>>(o.answers); is<std::vector<float>>(o.corrections_m); o = {o.world, o.frozen, o.cues, o.answers, o.corrections_m}; } new
PlayLoop(a<std::shared_ptr<Channel>>(), a<client::JoinOptions>(), a<const session::Rules&>(), a<const session::RunPlan&>());
gives<std::optional<Scene>>(a<PlayLoop&>().poll(a<const client::Controls&>())); gives<client::Peer&>(a<PlayLoop&>().peer()); gives<const
client::Peer&>(a<const PlayLoop&>().peer()); gives<const world::Terrain&>(a<const PlayLoop&>().terrain()); gives<Micros>(a<const
PlayLoop&>().delay());
} }

#include "client/raid_client.hpp"  // reaches: memory optional string string_view utility vector client/event_watch.hpp client/pending.hpp packraid/v1/raid.pb.h
namespace packraid::client { void use_client_raid_client_hpp() {
gives<std::string>(raid_method(a<std::string_view>())); gives<std::string>(new_request_id()); new RaidClient(a<std::shared_ptr<Channel>>()); new
RaidClient(a<std::shared_ptr<Channel>>(), a<client::RetryPolicy>()); gives<Pending<v1::ListTargetsReply>>(a<const RaidClient&>().list_targets());
gives<Pending<v1::GetClockReply>>(a<const RaidClient&>().get_clock()); gives<Pending<v1::CreateHideoutReply>>(a<const
RaidClient&>().create_hideout(a<const std::string&>())); gives<Pending<v1::CreateHideoutReply>>(a<const RaidClient&>().create_hideout(a<const
std::string&>(), a<std::string>())); gives<Pending<v1::GetHideoutReply>>(a<const RaidClient&>().get_hideout(a<const std::string&>()));
gives<Pending<v1::ListDepartedReply>>(a<const RaidClient&>().list_departed(a<const std::string&>())); gives<Pending<v1::ListDepartedReply>>(a<const
RaidClient&>().list_departed(a<const std::string&>(), a<int>(), a<const std::string&>())); gives<Pending<v1::LootReply>>(a<const
RaidClient&>().claim_loot(a<v1::ClaimLootRequest>())); gives<Pending<v1::LootReply>>(a<const RaidClient&>().take_loot(a<v1::TakeLootRequest>()));
gives<Pending<v1::RosterReply>>(a<const RaidClient&>().add_raccoons(a<v1::AddRaccoonsRequest>())); gives<Pending<v1::RosterReply>>(a<const
RaidClient&>().update_raccoon(a<v1::UpdateRaccoonRequest>())); gives<Pending<v1::RosterReply>>(a<const
RaidClient&>().dismiss_raccoon(a<v1::DismissRaccoonRequest>())); gives<Pending<v1::DispatchRaidReply>>(a<const RaidClient&>().dispatch_raid(a<const
std::string&>(), a<const std::string&>(), a<const std::vector<std::string>&>())); gives<Pending<v1::DispatchRaidReply>>(a<const
RaidClient&>().dispatch_raid(a<const std::string&>(), a<const std::string&>(), a<const std::vector<std::string>&>(), a<std::string>()));
gives<Pending<v1::DispatchBackupReply>>(a<const RaidClient&>().dispatch_backup(a<const std::string&>(), a<const std::string&>(), a<const
std::vector<std::string>&>())); gives<Pending<v1::DispatchBackupReply>>(a<const RaidClient&>().dispatch_backup(a<const std::string&>(), a<const
std::string&>(), a<const std::vector<std::string>&>(), a<std::string>())); gives<Pending<v1::ResolveEncounterReply>>(a<const
RaidClient&>().resolve_encounter(a<const std::string&>(), a<const std::string&>())); gives<Pending<v1::ResolveEncounterReply>>(a<const
RaidClient&>().resolve_encounter(a<const std::string&>(), a<const std::string&>(), a<std::string>())); gives<Pending<v1::GetRaidReply>>(a<const
RaidClient&>().get_raid(a<const std::string&>(), a<const std::string&>())); gives<Pending<v1::GetActiveRaidsReply>>(a<const
RaidClient&>().get_active_raids(a<const std::string&>())); gives<Pending<v1::ListRaidHistoryReply>>(a<const RaidClient&>().list_raid_history(a<const
std::string&>())); gives<Pending<v1::ListRaidHistoryReply>>(a<const RaidClient&>().list_raid_history(a<const std::string&>(), a<int>(), a<const
std::string&>())); gives<Pending<v1::LiveEncounterReply>>(a<const RaidClient&>().begin_live_encounter(a<v1::BeginLiveEncounterRequest>()));
gives<Pending<v1::LiveEncounterReply>>(a<const RaidClient&>().renew_live_encounter(a<const v1::RenewLiveEncounterRequest&>()));
gives<Pending<v1::ReportLiveEncounterReply>>(a<const RaidClient&>().report_live_encounter(a<v1::ReportLiveEncounterRequest>()));
gives<client::EventWatch>(a<const RaidClient&>().watch(a<client::Feed>(), a<std::string>())); gives<client::EventWatch>(a<const
RaidClient&>().watch(a<client::Feed>(), a<std::string>(), a<std::string>())); gives<Pending<v1::ReloadContentReply>>(a<const
RaidClient&>().reload_content()); gives<const std::shared_ptr<Channel>&>(a<const RaidClient&>().channel()); new ServerClock(a<const
std::shared_ptr<Channel>&>()); gives<std::optional<Millis>>(a<ServerClock&>().now()); gives<double>(a<const ServerClock&>().time_scale());
} }

#include "client/session_client.hpp"  // reaches: memory string utility client/peer.hpp client/pending.hpp packraid/v1/session.pb.h
namespace packraid::client { void use_client_session_client_hpp() {
gives<std::string>(new_secret()); new SessionClient(a<std::shared_ptr<Channel>>()); new SessionClient(a<std::shared_ptr<Channel>>(),
a<client::RetryPolicy>()); gives<Pending<v1::CreateSessionReply>>(a<const SessionClient&>().create_session());
gives<Pending<v1::CreateSessionReply>>(a<const SessionClient&>().create_session(a<v1::CreateSessionRequest>()));
gives<Pending<v1::CreateSessionReply>>(a<const SessionClient&>().play_encounter(a<const std::string&>(), a<const std::string&>()));
gives<Pending<v1::CreateSessionReply>>(a<const SessionClient&>().play_encounter(a<const std::string&>(), a<const std::string&>(), a<int>()));
gives<Pending<v1::SessionStatus>>(a<const SessionClient&>().session_status(a<const std::string&>())); gives<Pending<v1::HostStatus>>(a<const
SessionClient&>().host_status());
} }

#include "content/files/problems.hpp"  // reaches: cstdint string vector sim/core/result.hpp
namespace packraid::content { void use_content_files_problems_hpp() {
{ using enum Severity; static_assert(count_from(0, {warning, error})); } { auto o = a<Place>(); is<std::string>(o.file); is<int>(o.line);
is<std::string>(o.key); o = {o.file, o.line, o.key}; } { auto o = a<Problem>(); is<content::Severity>(o.severity); is<content::Place>(o.place);
is<std::string>(o.message); o = {o.severity, o.place, o.message}; } gives<std::string>(describe(a<const content::Problem&>()));
a<Problems&>().error(a<content::Place>(), a<std::string>()); a<Problems&>().warn(a<content::Place>(), a<std::string>()); gives<const
std::vector<Problem>&>(a<const Problems&>().all()); gives<int>(a<const Problems&>().error_count()); gives<Status>(a<const Problems&>().status());
gives<Status>(a<const Problems&>().status(a<std::string>()));
} }

#include "content/files/toml.hpp"  // reaches: cstddef cstdint filesystem initializer_list memory optional string string_view utility vector content/files/problems.hpp sim/core/vec.hpp
namespace packraid::content { void use_content_files_toml_hpp() {
{ auto o = a<Range>(); is<double>(o.low); is<double>(o.high); o = {o.low, o.high}; } gives<bool>(a<const Table&>().has(a<std::string_view>()));
gives<bool>(a<const Table&>().is_text(a<std::string_view>())); gives<double>(a<const Table&>().number(a<std::string_view>(), a<content::Range>()));
gives<double>(a<const Table&>().number(a<std::string_view>(), a<content::Range>(), a<std::optional<double>>())); gives<double>(a<const
Table&>().any_number(a<std::string_view>())); gives<double>(a<const Table&>().any_number(a<std::string_view>(), a<std::optional<double>>()));
gives<int>(a<const Table&>().integer(a<std::string_view>(), a<content::Range>())); gives<int>(a<const Table&>().integer(a<std::string_view>(),
a<content::Range>(), a<std::optional<int>>())); gives<bool>(a<const Table&>().flag(a<std::string_view>())); gives<bool>(a<const
Table&>().flag(a<std::string_view>(), a<std::optional<bool>>())); gives<std::string>(a<const Table&>().text(a<std::string_view>()));
gives<std::string>(a<const Table&>().text(a<std::string_view>(), a<const std::optional<std::string>&>())); gives<Vec3>(a<const
Table&>().point(a<std::string_view>())); gives<Vec3>(a<const Table&>().point(a<std::string_view>(), a<std::optional<Vec3>>()));
gives<std::size_t>(a<const Table&>().choice(a<std::string_view>(), a<const std::vector<std::string>&>())); gives<std::size_t>(a<const
Table&>().choice(a<std::string_view>(), a<const std::vector<std::string>&>(), a<std::optional<std::size_t>>())); gives<std::vector<double>>(a<const
Table&>().numbers(a<std::string_view>(), a<content::Range>())); gives<std::vector<std::string>>(a<const Table&>().texts(a<std::string_view>()));
gives<std::vector<std::size_t>>(a<const Table&>().choices(a<std::string_view>(), a<const std::vector<std::string>&>()));
gives<std::vector<Vec3>>(a<const Table&>().points(a<std::string_view>())); gives<std::vector<Table>>(a<const Table&>().tables(a<std::string_view>()));
gives<content::Table>(a<const Table&>().table(a<std::string_view>())); gives<std::vector<std::string>>(a<const Table&>().keys());
gives<content::Place>(a<const Table&>().place()); gives<content::Place>(a<const Table&>().place(a<std::string_view>())); a<const
Table&>().error(a<std::string_view>(), a<std::string>()); a<const Table&>().warn(a<std::string_view>(), a<std::string>()); new
Table(a<std::shared_ptr<Table::Source>>()); new TomlFile(a<const std::filesystem::path&>(), a<content::Problems&>()); new
TomlFile(a<std::string_view>(), a<std::string>(), a<content::Problems&>()); gives<bool>(a<const TomlFile&>().parsed()); gives<content::Table>(a<const
TomlFile&>().root()); a<const TomlFile&>().report_unknown_keys(); gives<std::uint64_t>(a<const TomlFile&>().hash());
} }

#include "content/sessions/load.hpp"  // reaches: cstdint filesystem functional map memory span string string_view content/files/problems.hpp content/files/toml.hpp sim/session/plan.hpp sim/session/rules.hpp
namespace packraid::content { void use_content_sessions_load_hpp() {
{ auto o = a<SessionContent>(); is<session::Rules>(o.rules); is<std::map<std::string, session::PackPlan>>(o.packs); is<session::RunPlan>(o.run);
is<std::uint64_t>(o.hash); o = {o.rules, o.packs, o.run, o.hash}; } gives<content::SessionContent>(load_session_content(a<const
std::filesystem::path&>(), a<content::Problems&>())); gives<content::SessionContent>(read_setup(a<const content::Table&>(),
a<content::SessionContent>())); gives<Result<content::SessionContent>>(parse_setup(a<std::string_view>(), a<const std::string&>(),
a<content::SessionContent>())); same<LevelProvider, std::function<Result<std::shared_ptr<const world::Level>> (const std::string&, std::span<const
world::AgentSize>)>>(); gives<Result<std::shared_ptr<const world::Level>>>(bake_stage_level(a<const std::filesystem::path&>(), a<const
std::string&>(), a<std::span<const world::AgentSize>>())); gives<Result<session::RunPlan>>(plan_run(a<const content::SessionContent&>(), a<const
content::LevelProvider&>()));
} }

#include "content/sessions/encounters.hpp"  // reaches: filesystem map string string_view content/sessions/load.hpp
namespace packraid::content { void use_content_sessions_encounters_hpp() {
same<EncounterSetups, std::map<std::string, std::string>>(); gives<std::string>(encounter_file(a<std::string_view>(), a<std::string_view>()));
gives<content::EncounterSetups>(load_encounter_setups(a<const std::filesystem::path&>(), a<const content::SessionContent&>(),
a<content::Problems&>()));
} }

#include "sim/session/session.hpp"  // reaches: cstddef cstdint memory optional span sim/core/result.hpp sim/session/input.hpp sim/session/plan.hpp sim/session/rules.hpp sim/session/views.hpp
namespace packraid::session { void use_sim_session_session_hpp() {
is<const std::size_t>(most_waiting_inputs); new Session(a<session::Rules>(), a<session::RunPlan>(), a<std::uint64_t>()); new
Session(a<session::Session&&>()); gives<session::Session&>(a<Session&>().operator=(a<session::Session&&>()));
gives<Status>(a<Session&>().join(a<Seat>())); a<Session&>().disconnect(a<Seat>()); a<Session&>().leave(a<Seat>()); a<Session&>().reset();
a<Session&>().end(); gives<Status>(a<Session&>().submit(a<Seat>(), a<const session::Input&>())); a<Session&>().tick();
gives<Status>(a<Session&>().script(a<EntityId>(), a<std::optional<Vec3>>(), a<Ticks>())); gives<Status>(a<Session&>().set_enabled(a<EntityId>(),
a<bool>())); gives<Status>(a<Session&>().set_type(a<EntityId>(), a<std::size_t>())); gives<Status>(a<Session&>().set_areas(a<EntityId>(),
a<world::AreaMask>())); gives<const session::Rules&>(a<const Session&>().rules()); gives<const session::RunPlan&>(a<const Session&>().plan());
gives<Ticks>(a<const Session&>().now()); gives<std::uint32_t>(a<const Session&>().epoch()); gives<session::Phase>(a<const Session&>().phase());
gives<std::size_t>(a<const Session&>().stage()); gives<const world::Terrain&>(a<const Session&>().terrain()); gives<std::span<const Player>>(a<const
Session&>().players()); gives<const session::Player *>(a<const Session&>().player(a<Seat>())); gives<std::span<const pack::Enemy>>(a<const
Session&>().enemies()); gives<std::span<const pack::Projectile>>(a<const Session&>().projectiles()); gives<std::span<const Cover>>(a<const
Session&>().cover()); gives<std::span<const squad::Stash>>(a<const Session&>().stashes()); gives<std::optional<Vec3>>(a<const Session&>().core());
gives<const std::optional<Results>&>(a<const Session&>().results()); gives<std::span<const Cue>>(a<const Session&>().cues()); gives<const
pack::Audit&>(a<const Session&>().audit()); gives<std::optional<pack::Explanation>>(a<const Session&>().explain(a<EntityId>()));
gives<squad::Report>(a<const Session&>().squads()); gives<std::uint64_t>(a<const Session&>().hash());
} }

#include "content/sessions/game_library.hpp"  // reaches: filesystem list memory mutex string vector content/sessions/encounters.hpp content/sessions/load.hpp sim/session/session.hpp
namespace packraid::content { void use_content_sessions_game_library_hpp() {
gives<session::Session>(a<const Game&>().start(a<std::uint64_t>())); gives<session::Session>(a<const Game&>().start(a<std::uint64_t>(), a<int>())); {
auto o = a<Game>(); is<session::Rules>(o.rules); is<session::RunPlan>(o.plan); is<std::string>(o.content_hash); o = {o.rules, o.plan, o.content_hash};
} gives<Result<std::shared_ptr<GameLibrary>>>(GameLibrary::open(a<const std::filesystem::path&>())); new GameLibrary(a<std::filesystem::path>(),
a<content::SessionContent>(), a<content::EncounterSetups>(), a<std::vector<Problem>>()); gives<const std::vector<Problem>&>(a<const
GameLibrary&>().warnings()); gives<Result<std::string>>(a<const GameLibrary&>().encounter_setup(a<const std::string&>(), a<const std::string&>()));
gives<Result<std::shared_ptr<const Game>>>(a<GameLibrary&>().game()); gives<Result<std::shared_ptr<const Game>>>(a<GameLibrary&>().game(a<const
std::string&>()));
} }
