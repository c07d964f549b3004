#pragma once

#include "content/sessions/load.hpp"

namespace packraid::content {

/// `[packs.NAME]`, of the enemy types that `content` has by now.
void read_packs(const Table& root, SessionContent& content);

/// `[run]` and `[[stages]]`.
void read_run(const Table& root, SessionContent& content);

}  // namespace packraid::content
