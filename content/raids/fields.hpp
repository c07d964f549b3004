#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/files/toml.hpp"
#include "sim/raid/raccoon.hpp"

// Values that several files of the raid game hold.
namespace packraid::content::raid_fields {

template <class Names>
std::vector<std::string> list_of(const Names& names) {
  return {names.begin(), names.end()};
}

/// False for a file of a later format, whose other keys are then best left unread.
bool read_version(const Table& root);
std::string read_name(const Table& table, std::string_view key,
                      const std::optional<std::string>& fallback = {});
/// The keys of a table of things that the designer names, in the order in which they are written.
std::vector<std::string> read_ids(const Table& table);
raid::Raccoon read_raccoon(const Table& table);

}  // namespace packraid::content::raid_fields
