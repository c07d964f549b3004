#pragma once

#include <string>

#include "packraid/v1/raid.pb.h"

// Offers, rewards and the results of runs in words, for people at a terminal.
namespace packraid::cli {

std::string offer_table(const v1::ListOffersReply& offers);
/// "recruit_scout for 40 scraps: Ash (raccoon-9) is a scout with ..."
std::string purchase_text(const v1::PurchaseMade& purchase);
std::string grant_text(const v1::LootMove& grant);
std::string stage_reward_text(const v1::StageReward& reward);
/// The outcome, and what each player was paid, on one line.
std::string run_result_text(const v1::RunResult& run);
/// The runs of one player, a row each.
std::string run_table(const v1::ListRunHistoryReply& history, const std::string& player_id);

}  // namespace packraid::cli
