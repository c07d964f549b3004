#include "services/access/tokens.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <jwt/jwt.hpp>

#include "services/common/id_limit.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/time.hpp"
#include "sim/core/try.hpp"
#include "sim/raid/raccoon.hpp"

namespace packraid::services {
namespace {

using nlohmann::json;

constexpr std::size_t max_token_bytes = 4096;
constexpr std::chrono::minutes own_token_lifetime{60};
/// How far the clock of whoever minted a token may run ahead.
constexpr double max_skew_s = 60;
/// Early in the year 2100. A later time is a count of milliseconds, given by mistake.
constexpr double latest_expiry_s = 4'103'000'000;
constexpr const char* audience = "packraid";

Error bad_token(std::string why) { return fail("BAD_TOKEN", "{}", std::move(why)); }

struct Algorithm {
  const char* name;
  std::size_t signature_length;  ///< In base 64.
  jwt::sign_result_t (*sign)(jwt::string_view key, jwt::string_view text);
};

constexpr std::array algorithms{Algorithm{"HS256", 43, jwt::HMACSign<jwt::algo::HS256>::sign},
                                Algorithm{"HS384", 64, jwt::HMACSign<jwt::algo::HS384>::sign},
                                Algorithm{"HS512", 86, jwt::HMACSign<jwt::algo::HS512>::sign}};

bool is_signed_by(const Algorithm& algorithm, const std::string& key, std::string_view text,
                  std::string_view signature) {
  const auto [digest, failed] = algorithm.sign(key, {text.data(), text.size()});
  std::string expected = jwt::base64_encode(digest.data(), digest.size());
  expected.resize(jwt::base64_uri_encode(expected.data(), expected.size()));
  return !failed && expected.size() == signature.size() &&
         CRYPTO_memcmp(expected.data(), signature.data(), expected.size()) == 0;
}

json decoded_part(std::string_view part) {
  return json::parse(jwt::base64_uri_decode(part.data(), part.size()), nullptr, false);
}

Status check_header(json header, const Algorithm& used) {
  if (!header.is_object() || header["alg"] != used.name)
    return bad_token(fmt::format("the token is signed with {}, and its `alg` does not say so", used.name));
  if (header.contains("crit")) return bad_token("the token has a `crit`, and this server knows no extension");
  return {};
}

// jwt::decode is not used: it reads the header before it checks the signature, asserts on some headers, and
// compares signatures in a time that depends on them. Here the signature's length picks the algorithm, and
// nothing is parsed until it is known to be signed.
Result<json> signed_payload(const Keys& keys, std::string_view token) {
  if (token.size() > max_token_bytes)
    return bad_token(fmt::format("the token has over {} bytes", max_token_bytes));
  if (std::ranges::count(token, '.') != 2) return bad_token("the token is not a JWT, which has three parts");
  const std::string_view text = token.substr(0, token.rfind('.'));
  const std::string_view signature = token.substr(text.size() + 1);
  const auto algorithm = std::ranges::find(algorithms, signature.size(), &Algorithm::signature_length);
  const auto signs = [&](const auto& key) { return is_signed_by(*algorithm, key, text, signature); };
  if (algorithm == algorithms.end() || std::ranges::none_of(keys, signs))
    return bad_token("the token is not signed with HS256, HS384 or HS512 by a key of this server");

  TRY(check_header(decoded_part(text.substr(0, text.find('.'))), *algorithm));
  json payload = decoded_part(text.substr(text.find('.') + 1));
  if (!payload.is_object()) return bad_token("the token's claims are not a JSON object");
  return payload;
}

Result<WallTime> expiry_of(json& payload, WallTime now) {
  const double now_s = to_seconds(now.time_since_epoch());
  const json& start = payload["nbf"];
  if (!start.is_null() && !(start.is_number() && start <= now_s + max_skew_s))
    return bad_token("the token is not valid yet, by its `nbf`");
  const json& end = payload["exp"];
  if (!end.is_number() || end > latest_expiry_s)
    return bad_token("the token needs an `exp`, in seconds since 1970 and before the year 2100");
  if (end > now_s) return WallTime(from_seconds<WallTime::duration>(end.get<double>()));
  return fail("TOKEN_EXPIRED", "the token expired {:.0f} s ago", now_s - end.get<double>());
}

}  // namespace

Status check_subject(std::string_view subject) {
  if (raid::is_name(subject, max_id_bytes)) return {};
  return fail("BAD_SUBJECT", "a token's `sub` must be a string of 1 to {} bytes, with no control characters",
              max_id_bytes);
}

std::string mint_token(const Keys& keys, const Claims& claims) {
  jwt::jwt_object token{jwt::params::algorithm("HS256"), jwt::params::secret(keys.front())};
  token.add_claim("sub", claims.subject)
      .add_claim("role", role_names.at(static_cast<std::size_t>(claims.role)))
      .add_claim("aud", audience)
      .add_claim("exp", claims.expires_at);
  return token.signature();
}

std::function<std::string()> token_minter(std::shared_ptr<KeyFile> keys, Role role, std::string subject) {
  return [keys = std::move(keys), role, subject = std::move(subject)] {
    return mint_token(*keys->current(), {role, subject, WallTime::clock::now() + own_token_lifetime});
  };
}

Result<Claims> verify_token(const Keys& keys, std::string_view token, WallTime now) {
  json payload = TRY(signed_payload(keys, token));
  const WallTime expires_at = TRY(expiry_of(payload, now));

  const json& readers = payload["aud"];  // A string iterates as a list of one.
  if (!readers.is_null() && std::find(readers.begin(), readers.end(), audience) == readers.end())
    return bad_token(fmt::format("the token has an `aud`, and \"{}\" is not in it", audience));
  const auto role = std::ranges::find_if(role_names, [&](const char* one) { return payload["role"] == one; });
  if (role == role_names.end())
    return bad_token("the token's `role` must be player, backend, service or operator");
  const std::string subject = payload["sub"].is_string() ? payload["sub"] : "";
  if (const Status fit = check_subject(subject); !fit) return bad_token(fit.error().message);
  return Claims{static_cast<Role>(role - role_names.begin()), subject, expires_at};
}

}  // namespace packraid::services
