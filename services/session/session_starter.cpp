#include "services/session/session_starter.hpp"

#include "services/session/request_errors.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {

Status SessionStarter::check_request(const v1::CreateSessionRequest& request) const {
  TRY(check_id_size("request_id", request.request_id()));
  TRY(inbox_.check_space());
  if (settings_.dev || (request.setup().empty() && !request.has_seed())) return {};
  return fail("DEV_ONLY", "only a server started with --dev accepts a setup or a seed");
}

void SessionStarter::create_session(const Caller& caller, const v1::CreateSessionRequest& request,
                                    const Respond& respond, const std::string& placed_code) {
  if (const Status checked = check_request(request); !checked) return respond(checked.error());
  ++preparing_;  // First, or the session loop could find the host drained with this request admitted.
  const bool admitted = !draining_;
  if (!admitted) --preparing_;

  const SharedLibrary library = content_.library();
  Result<SessionPlan> plan = plan_session(request, caller.player(), *library);
  if (plan) plan->placed_code = placed_code;
  const GameCallback open = [this, request, respond, admitted, plan, player = caller.player()](
                                const Result<std::shared_ptr<const content::Game>>& game) {
    if (admitted) --preparing_;
    // Before any error, since a reload may have taken away what the first request was answered with.
    if (const auto first = rooms_.find_repeated(request, player)) return respond(*first);
    if (!game) return respond(game.error());
    if (!admitted) return respond(server_draining());
    const Result<const Rooms::Entry*> opened = rooms_.open(request, player, *plan, *game);
    if (!opened) return respond(opened.error());
    respond((*opened)->reply);
  };
  if (!plan) return inbox_.post([open, why = plan.error()] { open(why); });
  content_.prepare(library, plan->setup, open);
}

Status SessionStarter::check_request(const v1::PlayEncounterRequest& request) const {
  TRY(check_id_size("request_id", request.request_id()));
  TRY(check_id_size("hideout_id", request.hideout_id()));
  TRY(inbox_.check_space());
  return check_id_size("raid_id", request.raid_id());
}

void SessionStarter::play_encounter(const Caller& caller, const v1::PlayEncounterRequest& request,
                                    const Respond& respond, const std::string& placed_code) {
  if (const Status checked = check_request(request); !checked) return respond(checked.error());
  inbox_.post([this, request, respond, placed_code, player = caller.player()] {
    encounters_.play(request, player, placed_code, draining_, respond);
  });
}

}  // namespace packraid::services
