#include "cli/raids/reward_wording.hpp"

#include <fmt/format.h>

#include "cli/raids/table.hpp"
#include "cli/raids/wording.hpp"
#include "sim/core/text.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::cli {
namespace {

std::string stacks_text(const wire::Repeated<v1::LootStack>& stacks) {
  return loot_text(wire::from_message(stacks));
}

std::string overflow_text(const wire::Repeated<v1::LootStack>& overflow) {
  return overflow.empty() ? "" : "; the store was full, so claim " + stacks_text(overflow);
}

/// "victory", of RUN_OUTCOME_VICTORY.
std::string last_word(const std::string& enum_name) {
  return enum_name.empty() ? "unknown" : lower_case(enum_name.substr(enum_name.rfind('_') + 1));
}

std::string stats_text(const v1::RaccoonStats& stats) {
  return fmt::format("speed {}, stealth {}, strength {}, cunning {}, luck {}", stats.speed(), stats.stealth(),
                     stats.strength(), stats.cunning(), stats.luck());
}

std::string goods_text(const v1::Offer& offer) {
  switch (offer.goods_case()) {
    case v1::Offer::kRecruit: {
      const v1::RaccoonStats& stats = offer.recruit().stats();
      return fmt::format("a {} ({}/{}/{}/{}/{})",
                         last_word(v1::RaccoonClass_Name(offer.recruit().raccoon_class())), stats.speed(),
                         stats.stealth(), stats.strength(), stats.cunning(), stats.luck());
    }
    case v1::Offer::kTraining:
      return fmt::format("{} +{}, up to {}", last_word(v1::RaccoonStat_Name(offer.training().stat())),
                         offer.training().gain(), offer.training().up_to());
    case v1::Offer::kExtraCapacity:
      return fmt::format("room for {} more", offer.extra_capacity());
    case v1::Offer::kLoadoutId:
      return "the loadout " + offer.loadout_id();
    case v1::Offer::GOODS_NOT_SET:
      break;
  }
  return "something that this release does not know";
}

std::string run_player_text(const v1::RunPlayer& player) {
  const char* note = "";
  if (player.left()) note = ", left";
  if (player.absent()) note = ", absent";
  if (player.kicked()) note = ", kicked";
  return player_text(player.player_id(), player.name()) + note;
}

}  // namespace

std::string offer_table(const v1::ListOffersReply& offers) {
  std::vector<Row> rows{{"id", "name", "gives", "price", "bought", "refusal"}};
  for (const v1::Offer& offer : offers.offers()) {
    const std::string limit = offer.max_times() == 0 ? "" : fmt::format(" of {}", offer.max_times());
    rows.push_back({offer.offer_id(), offer.name(), goods_text(offer),
                    offer.price().empty() ? "free" : stacks_text(offer.price()),
                    std::to_string(offer.times_bought()) + limit, offer.refusal()});
  }
  return offers.offers().empty() ? "The game has no offers.\n" : as_table(rows);
}

std::string purchase_text(const v1::PurchaseMade& purchase) {
  std::string text = fmt::format("{} for {}", purchase.offer_id(), stacks_text(purchase.paid()));
  for (const v1::Raccoon& raccoon : purchase.raccoons())
    text +=
        fmt::format("; {} ({}) has {}", raccoon.name(), raccoon.raccoon_id(), stats_text(raccoon.stats()));
  if (purchase.extra_capacity() > 0)
    text += fmt::format("; the store holds {} more", purchase.extra_capacity());
  if (!purchase.loadout_id().empty()) text += fmt::format("; {} is unlocked", purchase.loadout_id());
  return text;
}

std::string grant_text(const v1::LootMove& grant) {
  return "was given " + stacks_text(grant.moved()) + overflow_text(grant.overflow());
}

std::string stage_reward_text(const v1::StageReward& reward) {
  return fmt::format(
      "earned {} for stage {} of session {}{}", stacks_text(reward.loot()), reward.stage() + 1,
      reward.session_id(),
      reward.held() ? "; it is held until the player has a hideout" : overflow_text(reward.overflow()));
}

std::string run_result_text(const v1::RunResult& run) {
  std::string text =
      fmt::format("{}: {} in session {}, with {} of {} stages cleared in {}",
                  played_text(run.mission_id(), run.difficulty(), run.raid_id()),
                  last_word(v1::RunOutcome_Name(run.outcome())), run.session_id(), run.stages_cleared(),
                  run.stage_count(), clock_text(Millis(run.duration_ms())));
  for (const v1::RunPlayer& player : run.players())
    text += fmt::format("; {}: {}", run_player_text(player), stacks_text(player.paid()));
  return text;
}

std::string run_table(const v1::ListRunHistoryReply& history, const std::string& player_id) {
  std::vector<Row> rows{{"session", "run", "mission", "outcome", "stages", "time", "kills", "paid", "party"}};
  for (const v1::RunResult& run : history.runs()) {
    v1::RunPlayer own;
    std::vector<std::string> party;
    for (const v1::RunPlayer& player : run.players()) {
      if (player.player_id() == player_id) own = player;
      party.push_back(run_player_text(player));
    }
    rows.push_back({run.session_id(), std::to_string(run.epoch()),
                    played_text(run.mission_id(), run.difficulty(), run.raid_id()),
                    last_word(v1::RunOutcome_Name(run.outcome())),
                    fmt::format("{} of {}", run.stages_cleared(), run.stage_count()),
                    clock_text(Millis(run.duration_ms())), std::to_string(own.kills()),
                    stacks_text(own.paid()), fmt::to_string(fmt::join(party, "; "))});
  }
  return history.runs().empty() ? "No run has ended.\n" : as_table(rows);
}

}  // namespace packraid::cli
