#include "services/session/shown_run.hpp"

#include "sim/core/fail.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {

v1::RunState run_state_of(const session::Session& session, const ShownRun& shown, const Roster& roster) {
  v1::RunState run = wire::run_state_of(session, shown.owner);
  run.set_phase(static_cast<v1::RunState::Phase>(shown.phase));
  if (shown.held_stage) {
    run.set_stage(*shown.held_stage);
    run.clear_goals();  // They may be the next stage's already.
  }
  if (!shown.is_over() || shown.held_stage) run.clear_results();
  if (run.has_results()) roster.name_players(*run.mutable_results());
  if (shown.notice != Notice::none) {
    const Error why = shown.notice == Notice::outcome_pending ? awaiting_ledger() : ledger_unreachable();
    run.mutable_notice()->set_reason(why.reason);
    run.mutable_notice()->set_message(why.message);
  }
  return run;
}

Error ledger_unreachable() {
  return fail("LEDGER_UNREACHABLE", "the encounter is paused until the raid server answers");
}

Error awaiting_ledger() {
  return fail("OUTCOME_PENDING", "the stage is over, and the ledger has yet to record it");
}

}  // namespace packraid::services
