#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "services/access/key_file.hpp"
#include "services/common/caller.hpp"

namespace packraid::services {

using WallTime = std::chrono::system_clock::time_point;

/// As a token's `role` spells them, in the order of `Role`.
inline constexpr std::array role_names{"player", "backend", "service", "operator"};

/// What a token says of its bearer.
struct Claims {
  Role role = Role::player;
  std::string subject;
  WallTime expires_at;
};

/// Fails with BAD_SUBJECT for one that could not be a hideout's id.
Status check_subject(std::string_view subject);

/// A JWT, signed with HS256 by the first key.
std::string mint_token(const Keys& keys, const Claims& claims);
/// Makes a short-lived token each time that it is called, for a program that holds the keys itself.
std::function<std::string()> token_minter(std::shared_ptr<KeyFile> keys, Role role, std::string subject);

/// Fails with BAD_TOKEN or TOKEN_EXPIRED, whose messages never hold the token.
Result<Claims> verify_token(const Keys& keys, std::string_view token, WallTime now);

}  // namespace packraid::services
