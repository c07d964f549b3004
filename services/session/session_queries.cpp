#include "services/session/session_queries.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "services/common/caller_account.hpp"
#include "services/common/page_size.hpp"
#include "services/session/join_code.hpp"
#include "services/session/party_text.hpp"
#include "services/session/request_errors.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {

Result<v1::CreateSessionReply> SessionQueries::find_by_code(const v1::FindSessionByCodeRequest& request,
                                                            const Caller& caller, Micros now) {
  // Before the code is looked at: if a right one got through, refusing the wrong ones would slow nobody.
  const std::string account = account_name(caller);
  TRY(guesses_.check(account, now));
  const std::string code = normalized_join_code(request.join_code());
  const Rooms::Entry* entry = rooms_.with_join_code(code);
  if (entry == nullptr) {
    guesses_.count_wrong_guess(account, now);
    return no_session_with_code(code);
  }
  if (!caller.player().empty()) TRY(entry->room->roster().check_admits({caller.player()}));
  return entry->reply;
}

Result<v1::ListPlayerSessionsReply> SessionQueries::list_for_player(
    const v1::ListPlayerSessionsRequest& request) const {
  const std::string& player = request.player_id();
  TRY(check_player_id(player));
  std::vector<const Rooms::Entry*> found;
  std::vector<const Rooms::Entry*> awaiting;
  for (const Rooms::Entry& entry : std::views::reverse(rooms_.all())) {
    if (entry.room->closed()) continue;
    if (entry.room->has_seated(player)) {
      found.push_back(&entry);
    } else if (entry.awaits(player)) {
      awaiting.push_back(&entry);
    }
  }
  found.insert(found.end(), awaiting.begin(), awaiting.end());
  found.resize(std::min(found.size(), max_listed_for_a_player));

  v1::ListPlayerSessionsReply reply;
  for (const Rooms::Entry* entry : found) *reply.add_sessions() = entry->info();
  return reply;
}

Result<std::uint64_t> SessionQueries::read_page_token(const std::string& token) const {
  std::uint64_t number = 0;
  if (token.empty()) return number;
  if (token.starts_with(page_token_prefix_)) {
    const char* end = token.data() + token.size();
    const auto [stopped_at, error] = std::from_chars(token.data() + page_token_prefix_.size(), end, number);
    if (error == std::errc() && stopped_at == end) return number;
  }
  return fail("BAD_PAGE", "{} is not a page token that this server has given since it started",
              in_quotes(token));
}

Result<v1::ListLiveSessionsReply> SessionQueries::list_live(
    const v1::ListLiveSessionsRequest& request) const {
  const int page_size = TRY(page_size_for(request.page_size()));
  const std::uint64_t first = TRY(read_page_token(request.page_token()));
  const std::string mission_id = lower_case(request.mission_id());
  v1::ListLiveSessionsReply reply;
  for (const Rooms::Entry& entry : rooms_.all()) {
    if (entry.number < first || entry.room->closed()) continue;
    if (!mission_id.empty() && lower_case(entry.origin.mission_id) != mission_id) continue;
    if (reply.sessions_size() == page_size) {
      reply.set_next_page_token(page_token_prefix_ + std::to_string(entry.number));
      break;
    }
    *reply.add_sessions() = entry.info();
  }
  return reply;
}

}  // namespace packraid::services
