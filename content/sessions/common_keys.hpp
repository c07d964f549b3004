#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/files/toml.hpp"
#include "sim/session/plan.hpp"

// Keys that several kinds of file have.
namespace packraid::content {

constexpr int session_format_version = 1;
constexpr int max_percent = 1000;
constexpr Range some_percent{1, max_percent};

/// False if the file is too new to read.
bool check_version(const Table& root, std::optional<int> fallback);
/// False, with an error, if the file is empty or too new to read. It is false too if it could not be parsed.
bool is_readable(const TomlFile& file, std::optional<int> fallback_version);

/// What is wrong with the id of a mission, difficulty or loadout, which links and commands must carry as it
/// is.
std::optional<std::string> fault_of_id(std::string_view id);
/// The keys of `table` in the order in which they are written.
std::vector<std::string> keys_by_line(const Table& table);
/// The same, for keys that are ids. `plural` says what they are.
std::vector<std::string> read_ordered_ids(const Table& table, std::size_t max_count, std::string_view plural);

std::string read_label(const Table& table, std::string_view key, const std::string& fallback);
/// `description`, as one line, however it was wrapped.
std::string read_description(const Table& table);

/// `party_scaling`, or `fallback` if `parent` has none.
std::vector<session::PartyScale> read_party_scaling(const Table& parent,
                                                    std::vector<session::PartyScale> fallback = {});

}  // namespace packraid::content
