#include "services/session/session_cost.hpp"

#include <algorithm>

namespace packraid::services {
namespace {

constexpr int ticks_averaged = 8;
constexpr Micros long_tick = tick_length / 2;
/// Each long tick adds this to a score that other ticks wear down by one, and one twice as long adds it
/// twice. So a change of stage does not make a session slow, and one that stalls now and then stays so.
constexpr int score_of_long_tick = 10 * ticks_per_second;
constexpr int max_long_tick_score = 6 * score_of_long_tick;
constexpr int max_ticks_behind = ticks_per_second / 2;
constexpr int ticks_between_news = 60 * ticks_per_second;

}  // namespace

void SessionCost::charge(const TurnPlan& plan, const TurnCost& cost) {
  const Micros each = cost.whole / plan.ticks;
  average_ += (each - average_) / ticks_averaged;
  const auto long_ticks = static_cast<int>(std::min<Micros::rep>(each / long_tick, 2));
  long_tick_score_ += long_ticks > 0 ? long_ticks * score_of_long_tick : -plan.ticks;
  long_tick_score_ = std::clamp(long_tick_score_, 0, max_long_tick_score);
  if (saved_) *saved_ -= cost.whole;
  if (plan.with_status) status_cost_ = cost.status;
  behind_ -= plan.ticks - 1;
  ticks_until_news_ = std::max(0, ticks_until_news_ - plan.ticks);
}

Micros SessionCost::status_cost() const {
  constexpr int usual_cost_in_ticks = 8;
  return status_cost_.value_or(average_ * usual_cost_in_ticks);
}

bool SessionCost::is_slow() const { return long_tick_score_ > score_of_long_tick; }

bool SessionCost::save_up(Micros allowance) {
  saved_ = std::min(saved_.value_or(Micros::zero()) + allowance, 2 * average_);
  return *saved_ >= average_;
}

bool SessionCost::sit_out() {
  behind_ = std::min(behind_ + 1, max_ticks_behind);
  if (ticks_until_news_ > 0) return false;
  ticks_until_news_ = ticks_between_news;
  return true;
}

}  // namespace packraid::services
