#pragma once

#include "netsim/scenario/scenario.hpp"

namespace packraid::netsim {

/// The place that the key `to` or `facing` names.
Goal read_place(const content::Table& table, std::string_view key, const session::Rules& rules);

/// Reads the keys of `press` and of the standing orders.
void read_game_step(const content::Table& table, const session::Rules& rules, ScenarioStep& step);

}  // namespace packraid::netsim
