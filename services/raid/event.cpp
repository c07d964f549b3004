#include "services/raid/event.hpp"

#include <algorithm>
#include <array>

#include "services/raid/run_fields.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::services {
namespace {

struct StepEvent {
  raid::Transition::Kind step;
  EventKind event;
};

constexpr auto step_events = std::to_array<StepEvent>({
    {raid::Transition::Kind::dispatched, EventKind::raid_dispatched},
    {raid::Transition::Kind::phase_changed, EventKind::phase_changed},
    {raid::Transition::Kind::encounter_pending, EventKind::encounter_pending},
    {raid::Transition::Kind::backup_sent, EventKind::backup_sent},
    {raid::Transition::Kind::backup_arrived, EventKind::backup_arrived},
    {raid::Transition::Kind::encounter_resolved, EventKind::encounter_resolved},
    {raid::Transition::Kind::backup_returned, EventKind::backup_returned},
    {raid::Transition::Kind::completed, EventKind::raid_completed},
    {raid::Transition::Kind::went_live, EventKind::encounter_live},
    {raid::Transition::Kind::window_resumed, EventKind::window_resumed},
});

template <class Kind>
const StepEvent& step_event(Kind kind, Kind StepEvent::* side) {
  return step_events.at(std::ranges::find(step_events, kind, side) - step_events.begin());
}

v1::StageReward reward_message(const LoggedEvent& event) {
  const RewardedStage& stage = event.rewarded.value();
  v1::StageReward message;
  message.set_session_id(stage.run.session_id);
  message.set_epoch(stage.run.epoch);
  message.set_stage(stage.stage);
  *message.mutable_loot() = wire::to_message(event.loot);
  *message.mutable_overflow() = wire::to_message(event.overflow);
  message.set_held(stage.held);
  return message;
}

}  // namespace

LoggedEvent event_of(raid::Raid raid, const raid::Transition& step) {
  return {.kind = step_event(step.kind, &StepEvent::step).event,
          .at = step.at,
          .raid = std::move(raid),
          .wave = step.wave};
}

std::optional<RunId> run_of(const LoggedEvent& event) {
  if (event.rewarded) return event.rewarded->run;
  return event.run ? std::optional(event.run->id) : std::nullopt;
}

v1::RaidEvent to_message(const LoggedEvent& event) {
  v1::RaidEvent message;
  message.set_at_ms(event.at.count());
  switch (event.kind) {
    case EventKind::hideout_created:
      *message.mutable_hideout_created()->mutable_raccoons() = wire::to_message(event.raccoons);
      return message;
    case EventKind::roster_changed:
      *message.mutable_roster_changed()->mutable_raccoons() = wire::to_message(event.raccoons);
      return message;
    case EventKind::loot_claimed:
      *message.mutable_loot_claimed()->mutable_moved() = wire::to_message(event.loot);
      return message;
    case EventKind::loot_taken:
      *message.mutable_loot_taken()->mutable_moved() = wire::to_message(event.loot);
      return message;
    case EventKind::loot_granted:
      *message.mutable_loot_granted()->mutable_moved() = wire::to_message(event.loot);
      *message.mutable_loot_granted()->mutable_overflow() = wire::to_message(event.overflow);
      return message;
    case EventKind::offer_purchased:
      *message.mutable_offer_purchased() = wire::to_message(event.purchase.value());
      return message;
    case EventKind::stage_rewarded:
      *message.mutable_stage_rewarded() = reward_message(event);
      return message;
    case EventKind::session_completed:
      *message.mutable_session_completed() = to_message(event.run.value());
      return message;
    default:
      return wire::to_event(event.raid.value(),
                            {step_event(event.kind, &StepEvent::event).step, event.at, event.wave});
  }
}

v1::RunResult to_message(const RunState& run) {
  v1::RunResult message;
  write_run(message, run);
  return message;
}

}  // namespace packraid::services
