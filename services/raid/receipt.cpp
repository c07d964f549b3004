#include "services/raid/receipt.hpp"

#include <openssl/sha.h>

#include <array>

namespace packraid::services {

std::string digest_of(std::string_view arguments) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(arguments.data()), arguments.size(), digest.data());
  return {digest.begin(), digest.end()};
}

}  // namespace packraid::services
