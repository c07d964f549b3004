#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "content/sessions/load.hpp"

// What the files of encounters and missions share, each being a setup.
namespace packraid::content {

constexpr std::size_t max_setup_bytes = 65'536;

/// The keys at which every setup has an error, because the content under it has.
std::set<std::string> inherited_faults(const SessionContent& base);

/// Adds the problems of one file, each once, without those at `inherited` keys or that may follow from an
/// error.
void add_setup_problems(const Problems& own, const std::set<std::string>& inherited, Problems& problems);

}  // namespace packraid::content
