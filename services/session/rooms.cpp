#include "services/session/rooms.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "services/common/id_limit.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"
#include "wire/system_random.hpp"

namespace packraid::services {
namespace {

/// With so few, a busy loop means a busy machine, and refusing would not help it.
constexpr int sessions_always_admitted = 8;

v1::RecordingHeader header_for(const v1::CreateSessionRequest& request, const content::Game& game) {
  v1::RecordingHeader header;
  header.set_build(wire::build_id());
  header.set_session_id(wire::system_random_hex(8));
  header.set_content_hash(game.content_hash);
  header.set_setup(request.setup());
  header.set_seed(request.has_seed() ? request.seed() : wire::system_random());
  header.set_start_players(request.start_players());
  return header;
}

}  // namespace

Status check_id_size(std::string_view field, const std::string& id) {
  if (!id.empty() && id.size() <= max_id_bytes) return {};
  return fail("BAD_REQUEST", "{} must have 1 to {} bytes", field, max_id_bytes);
}

Error id_reused(const std::string& request_id) {
  // The session service was released with this code for it.
  return with_code(
      Code::already_exists,
      fail("REQUEST_ID_REUSED", "request {} was made before with other arguments", in_quotes(request_id)));
}

Error server_draining() {
  return fail("SERVER_DRAINING", "this server is about to stop, and starts no session");
}

Status check_start_players(std::uint32_t start_players, const content::Game& game) {
  if (std::cmp_less_equal(start_players, game.rules.seats)) return {};
  return fail("BAD_REQUEST", "start_players is {} and there are {} seats", start_players, game.rules.seats);
}

std::optional<Result<Rooms::Entry>> Rooms::find_repeated(const v1::CreateSessionRequest& request,
                                                         const std::string& player) const {
  for (const Entry& entry : entries_) {
    if (entry.creator != player || entry.request.request_id() != request.request_id()) continue;
    if (entry.request.SerializeAsString() == request.SerializeAsString()) return entry;
    return id_reused(request.request_id());
  }
  return std::nullopt;
}

Result<Rooms::Entry> Rooms::open(const v1::CreateSessionRequest& request, const std::string& player,
                                 const content::Game& game, Purpose purpose) {
  TRY(check_start_players(request.start_players(), game));
  TRY(check_space(player));

  v1::RecordingHeader header = header_for(request, game);
  v1::CreateSessionReply reply;
  reply.set_session_id(header.session_id());
  reply.set_address(settings_.address);
  reply.set_web_address(settings_.web_address);
  reply.set_ticket(wire::system_random_hex(16));
  reply.set_content_hash(game.content_hash);
  reply.set_setup(request.setup());
  // Whose raccoons are at stake decides when to give up.
  const RoomRules rules{purpose, settings_.seat_hold, settings_.empty_expiry,
                        purpose == Purpose::encounter ? player : ""};
  std::shared_ptr<Room> room;
  try {
    if (settings_.record) carry_rules(game, header);
    room = std::make_shared<Room>(
        game.start(header.seed(), static_cast<int>(request.start_players())), header,
        settings_.record ? settings_.record(header.session_id()) : RecordingSink(), rules);
  } catch (const std::exception& thrown) {
    return report_session_fault(header.session_id(), Ticks{}, thrown.what());
  }
  spdlog::debug("session {} opened", room->id());
  return entries_.emplace_back(Entry{request, std::move(reply), std::move(room), player});
}

Status Rooms::check_space(const std::string& player, std::size_t promised) const {
  if (!player.empty() &&
      std::ranges::count(entries_, player, &Entry::creator) >= settings_.max_sessions_of_a_player) {
    return fail("TOO_MANY_SESSIONS",
                "this player has started {} sessions that still exist, which is its limit",
                settings_.max_sessions_of_a_player);
  }
  const int wanted = static_cast<int>(entries_.size() + promised) + 1;
  if (wanted > settings_.max_sessions) {
    return fail("TOO_MANY_SESSIONS", "this server is at its limit of {} sessions", settings_.max_sessions);
  }
  if (!settings_.real_time || wanted <= sessions_always_admitted ||
      load_.share_with(wanted) <= settings_.max_load)
    return {};
  return fail("HOST_BUSY", "this server could not tick more than its {} sessions", wanted - 1);
}

Result<const Rooms::Entry*> Rooms::find(const std::string& ticket) const {
  for (const Entry& entry : entries_) {
    if (entry.reply.ticket() == ticket && !entry.room->closed()) return &entry;
  }
  return fail("BAD_TICKET", "no session here has this ticket: it ended or expired, or the server restarted");
}

void Rooms::tick() {
  for (const Entry& entry : entries_) {
    entry.room->tick();
    if (entry.room->closed()) spdlog::debug("session {} closed", entry.room->id());
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.room->closed(); });
}

void Rooms::tick_took(Micros time) {
  load_.add_tick(time, std::ranges::count_if(entries_, &Room::in_play, &Entry::room));
}

bool Rooms::any_needed() const { return std::ranges::any_of(entries_, &Room::is_needed, &Entry::room); }

HostTally Rooms::tally() const {
  HostTally tally{.sessions = static_cast<int>(entries_.size()), .load = load_.share()};
  for (const Entry& entry : entries_) tally.seats += entry.room->seats_taken();
  return tally;
}

}  // namespace packraid::services
