#pragma once

#include "content/files/toml.hpp"
#include "netsim/scenario/claim.hpp"

namespace packraid::netsim {

/// The finite number that is the whole of the text.
std::optional<double> number_in(std::string_view text);

/// The key `peers`: "all", "others" (all but A), or letters, as in "A, C".
PeerSet read_peers(const content::Table& table, PeerSet fallback = {});

/// The key `members`: an enemy type, or "all", which gives an empty name.
std::string read_member_type(const content::Table& table, const session::Rules& rules);

/// The key `entities`: a declared kind.
std::string read_entity_kind(const content::Table& table, const session::Rules& rules);

Claim read_expected_claim(const content::Table& table, const session::Rules& rules);

/// One to wait for: it is about the latest frame, and a total has to reach a plain number, not equal it.
Claim read_awaited_claim(const content::Table& table, const session::Rules& rules);

/// One that a peer judges on its latest frame, about itself unless it names other subjects. Its `peers` is to
/// be set to that peer.
Claim read_own_claim(const content::Table& table, const session::Rules& rules);

}  // namespace packraid::netsim
