#pragma once

#include "content/files/toml.hpp"
#include "sim/raid/game.hpp"

// Content that works but is probably not what its designer meant. Each check takes the table to blame.
namespace packraid::content {

/// With up to `milder_rout_up_to` on site, a rout is meant to cost less than a heavy failure.
void warn_of_inverted_tiers(const Table& casualties, const raid::GameRules& game, int milder_rout_up_to);
void warn_of_unusual_window(const Table& backup, const raid::GameRules& game);
/// A threshold that every crew meets, or that none can. With `harder_than_starters`, the starters are meant
/// to fall short.
void warn_of_foregone_checks(const Table& thresholds, const raid::ThreatLevels& levels,
                             const raid::GameRules& game, bool harder_than_starters);
void warn_of_hopeless_backup(const Table& table, const raid::Target& target, const raid::GameRules& game);

}  // namespace packraid::content
