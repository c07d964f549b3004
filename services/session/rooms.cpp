#include "services/session/rooms.hpp"

#include <spdlog/spdlog.h>

#include <random>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/build_id.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t most_request_id_bytes = 128;

std::uint64_t unpredictable() {
  std::random_device device("/dev/urandom");
  return std::uint64_t{device()} << 32U | device();
}

v1::RecordingHeader header_for(const v1::CreateSessionRequest& request, const content::Game& game) {
  v1::RecordingHeader header;
  header.set_build(wire::build_id());
  header.set_session_id(fmt::format("{:016x}", unpredictable()));
  header.set_content_hash(game.content_hash);
  header.set_setup(request.setup());
  header.set_seed(request.has_seed() ? request.seed() : unpredictable());
  header.set_start_players(request.start_players());
  return header;
}

}  // namespace

Status check_request_id(const std::string& request_id) {
  if (!request_id.empty() && request_id.size() <= most_request_id_bytes) return {};
  return fail(Code::invalid_argument, "BAD_REQUEST", "request_id must have 1 to {} bytes",
              most_request_id_bytes);
}

Status check_start_players(std::uint32_t start_players, const content::Game& game) {
  if (std::cmp_less_equal(start_players, game.rules.seats)) return {};
  return fail(Code::invalid_argument, "BAD_REQUEST", "start_players is {} and there are {} seats",
              start_players, game.rules.seats);
}

Result<Rooms::Entry> Rooms::open(const v1::CreateSessionRequest& request, const content::Game& game,
                                 Purpose purpose) {
  for (const Entry& entry : entries_) {
    if (entry.request.request_id() != request.request_id()) continue;
    if (entry.request.SerializeAsString() == request.SerializeAsString()) return entry;
    return fail(Code::already_exists, "REQUEST_ID_REUSED", "request {} was made before with other arguments",
                in_quotes(request.request_id()));
  }
  TRY(check_start_players(request.start_players(), game));
  TRY(check_space());

  const v1::RecordingHeader header = header_for(request, game);
  v1::CreateSessionReply reply;
  reply.set_session_id(header.session_id());
  reply.set_address(settings_.address);
  reply.set_ticket(fmt::format("{:016x}{:016x}", unpredictable(), unpredictable()));
  reply.set_content_hash(game.content_hash);
  reply.set_setup(request.setup());
  auto room =
      std::make_shared<Room>(game.start(header.seed(), static_cast<int>(request.start_players())), header,
                             settings_.record ? settings_.record(header.session_id()) : RecordingSink(),
                             RoomRules{purpose, settings_.seat_hold, settings_.empty_expiry});
  spdlog::debug("session {} opened", room->id());
  return entries_.emplace_back(Entry{request, std::move(reply), std::move(room)});
}

Status Rooms::check_space(std::size_t promised) const {
  if (std::cmp_less(entries_.size() + promised, settings_.most_sessions)) return {};
  return fail(Code::resource_exhausted, "TOO_MANY_SESSIONS", "this server is at its limit of {} sessions",
              settings_.most_sessions);
}

Result<std::shared_ptr<Room>> Rooms::find(const std::string& ticket) const {
  for (const Entry& entry : entries_) {
    if (entry.reply.ticket() == ticket) return entry.room;
  }
  return Error{Code::not_found, "BAD_TICKET",
               "no session here has this ticket: it ended or expired, or the server restarted"};
}

void Rooms::tick() {
  for (const Entry& entry : entries_) {
    entry.room->tick();
    if (entry.room->closed()) spdlog::debug("session {} closed", entry.room->id());
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.room->closed(); });
}

}  // namespace packraid::services
