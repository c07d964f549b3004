#include "services/session/rooms.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <ranges>

#include "services/session/join_code.hpp"
#include "services/session/recorded_game.hpp"
#include "services/session/request_errors.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"
#include "wire/system_random.hpp"

namespace packraid::services {
namespace {

/// With so few, a busy loop means a busy machine, and refusing would not help it.
constexpr int sessions_always_admitted = 8;

v1::RecordingHeader header_for(const v1::CreateSessionRequest& request, const SessionPlan& plan,
                               const content::Game& game) {
  v1::RecordingHeader header;
  header.set_build(wire::build_id());
  header.set_session_id(wire::system_random_hex(8));
  header.set_content_hash(game.content_hash);
  header.set_setup(plan.setup);
  header.set_seed(request.has_seed() ? request.seed() : wire::system_random());
  header.set_start_players(start_players_for(request, game));
  header.set_breaks_stalls(game.rules.tactics.breaks_stalls);
  carry_party_scaling(plan.party_scaling, header);
  return header;
}

v1::RunResult run_names(const v1::RecordingHeader& header, const SessionOrigin& origin) {
  v1::RunResult run;
  run.set_session_id(header.session_id());
  run.set_mission_id(origin.mission_id);
  run.set_difficulty(origin.difficulty);
  run.set_raid_id(origin.raid_id);
  return run;
}

}  // namespace

v1::LiveSessionInfo Rooms::Entry::info() const {
  v1::LiveSessionInfo described = fixed_info();
  *described.mutable_run() = room->run_state();
  *described.mutable_party() = room->party();
  return described;
}

v1::LiveSessionInfo Rooms::Entry::fixed_info() const {
  v1::LiveSessionInfo described;
  *described.mutable_session() = reply;
  described.set_started_by(creator);
  described.set_hideout_id(origin.hideout_id);
  described.set_raid_id(origin.raid_id);
  return described;
}

bool Rooms::Entry::awaits(const std::string& player) const {
  const bool is_theirs = creator == player || origin.hideout_id == player || room->roster().is_guest(player);
  return is_theirs && room->roster().check_admits({player}).ok();
}

std::optional<Result<v1::CreateSessionReply>> Rooms::find_repeated(const v1::CreateSessionRequest& request,
                                                                   const std::string& player) const {
  for (const Entry& entry : entries_) {
    if (entry.creator != player || entry.request.request_id() != request.request_id()) continue;
    const bool is_same =
        entry.origin.raid_id.empty() && entry.request.SerializeAsString() == request.SerializeAsString();
    if (is_same) return entry.reply;
    return id_reused(request.request_id());
  }
  return std::nullopt;
}

v1::CreateSessionReply Rooms::reply_for(const v1::RecordingHeader& header, const SessionPlan& plan) const {
  v1::CreateSessionReply reply;
  reply.set_session_id(header.session_id());
  reply.set_address(settings_.address);
  if (reply.address().empty() && !plan.placed_code.empty())
    reply.set_address(settings_.fleet->play_address());
  reply.set_web_address(settings_.web_address);
  reply.set_ticket(wire::system_random_hex(16));
  reply.set_content_hash(header.content_hash());
  reply.set_setup(header.setup());
  reply.set_mission_id(plan.origin.mission_id);
  reply.set_difficulty(plan.origin.difficulty);
  reply.set_join_code(plan.placed_code);
  while (reply.join_code().empty() || with_join_code(reply.join_code()) != nullptr)
    reply.set_join_code(new_join_code());
  return reply;
}

Result<const Rooms::Entry*> Rooms::open(const v1::CreateSessionRequest& request, const std::string& player,
                                        const SessionPlan& plan,
                                        const std::shared_ptr<const content::Game>& game) {
  PartySettings party = TRY(party_for(plan, *game));
  TRY(check_party_size(start_players_for(request, *game), plan, *game));
  TRY(check_space(plan.placed_code.empty() ? player : ""));

  v1::RecordingHeader header = header_for(request, plan, *game);
  v1::CreateSessionReply reply = reply_for(header, plan);
  RoomRules rules{.purpose = plan.purpose,
                  .seat_hold = settings_.seat_hold,
                  .empty_expiry = settings_.empty_expiry,
                  // Whose raccoons are at stake decides when to give up.
                  .owning_player = plan.origin.hideout_id,
                  .party = std::move(party),
                  .unlocked_loadouts = unlocked_loadouts_,
                  .runs = {run_names(header, plan.origin), plan.origin.reward_item, open_report_},
                  .datagrams = settings_.datagrams,
                  .shows_tracebacks = settings_.dev};
  rules.party.join_code = reply.join_code();
  rules.party.creator = player;
  std::shared_ptr<HostedRoom> room;
  try {
    if (settings_.record) carry_rules(*game, header);
    room = std::make_shared<HostedRoom>(
        start_recorded(*game, header), header,
        settings_.record ? settings_.record(header.session_id()) : RecordingSink(), std::move(rules));
  } catch (const std::exception& thrown) {
    return report_session_fault(header.session_id(), Ticks{}, thrown.what());
  }
  spdlog::debug("session {} opened", room->id());
  if (settings_.fleet) last_opened_at_ = std::max(settings_.fleet->unix_time(), last_opened_at_ + Micros(1));
  return &entries_.emplace_back(Entry{request, std::move(reply), std::move(room), player, plan.origin,
                                      ++opened_, !plan.party.guests.empty(), last_opened_at_, game});
}

Status Rooms::check_space(const std::string& player, std::size_t promised) const {
  if (!player.empty() &&
      std::ranges::count(entries_, player, &Entry::creator) >= settings_.max_sessions_of_a_player) {
    return at_players_limit(settings_.max_sessions_of_a_player);
  }
  const int wanted = static_cast<int>(entries_.size() + promised) + 1;
  if (wanted > settings_.max_sessions) {
    return fail("TOO_MANY_SESSIONS", "this server is at its limit of {} sessions", settings_.max_sessions);
  }
  if (could_tick(wanted)) return {};
  return fail("HOST_BUSY", "this server could not tick more than its {} sessions", wanted - 1);
}

bool Rooms::could_tick(int sessions) const {
  return !settings_.real_time || sessions <= sessions_always_admitted ||
         load_.share_with(sessions) <= settings_.max_load;
}

int Rooms::capacity() const {
  const auto counts = std::views::iota(1, settings_.max_sessions + 1);
  return std::ranges::partition_point(counts, std::bind_front(&Rooms::could_tick, this)) - counts.begin();
}

const Rooms::Entry* Rooms::find_open(ReplyField field, const std::string& value) const {
  for (const Entry& entry : entries_) {
    if ((entry.reply.*field)() == value && !entry.room->closed()) return &entry;
  }
  return nullptr;
}

Result<const Rooms::Entry*> Rooms::find(const std::string& ticket) const {
  if (const Entry* entry = find_open(&v1::CreateSessionReply::ticket, ticket)) return entry;
  return no_session_with_ticket();
}

Result<const Rooms::Entry*> Rooms::find_by_id(const std::string& session_id) const {
  if (const Entry* entry = find_open(&v1::CreateSessionReply::session_id, session_id)) return entry;
  return no_session_with_id(session_id);
}

const Rooms::Entry* Rooms::with_join_code(const std::string& code) const {
  return find_open(&v1::CreateSessionReply::join_code, code);
}

void Rooms::act_on(const Result<const Entry*>& found, std::function<void()> act) {
  if (!found) return act();
  HostedRoom& room = *(*found)->room;
  room.when_here([this, &room, act = std::move(act)](Room&) {
    room.run_jobs(settings_.cpu_time, settings_.cpu_time());
    act();
  });
}

void Rooms::when_all_here(std::function<void()> job) {
  scheduler_.any_away() ? when_all_here_.push_back(std::move(job)) : job();
}

void Rooms::begin_tick() {
  scheduler_.take_back_slow_rooms();
  if (when_all_here_.empty()) return;
  if (scheduler_.any_away()) return scheduler_.keep_slow_rooms_here();
  for (const auto& job : std::exchange(when_all_here_, {})) job();
}

void Rooms::tick() {
  open_rooms_.clear();
  for (const Entry& entry : entries_) {
    if (!entry.room->closed()) open_rooms_.push_back(entry.room.get());
  }
  turn_times_ = scheduler_.take_turns(open_rooms_);
  std::erase_if(entries_, [](const Entry& entry) {
    if (!entry.room->closed()) return false;
    entry.room->run_last_jobs();
    spdlog::debug("session {} closed", entry.room->id());
    return true;
  });
}

void Rooms::end_tick() { scheduler_.send_slow_rooms_away(); }

void Rooms::tick_took(Micros time) {
  const Micros if_spread = time - turn_times_.elapsed + turn_times_.work / scheduler_.threads();
  load_.add_tick(if_spread, std::ranges::count_if(entries_, &HostedRoom::in_play, &Entry::room));
}

bool Rooms::any_needed() const { return std::ranges::any_of(entries_, &HostedRoom::is_needed, &Entry::room); }

void Rooms::abandon_runs() {
  for (const Entry& entry : entries_) {
    entry.room->when_here([](Room& room) {
      if (room.has_open_run()) room.close("SESSION_ENDED", "the server is stopping");
    });
  }
}

HostTally Rooms::tally() const {
  HostTally tally{.sessions = static_cast<int>(entries_.size()),
                  .load = load_.share(),
                  .opened = opened_,
                  .capacity = capacity()};
  for (const Entry& entry : entries_) tally.seats += entry.room->seats_taken();
  if (scheduler_.any_away()) tally.longest_turn = scheduler_.longest_turn(settings_.real_time());
  return tally;
}

}  // namespace packraid::services
