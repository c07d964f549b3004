#include "services/raid/receipt.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <stdexcept>

namespace packraid::services {

std::string digest_of(std::string_view arguments) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  // SHA256() would look the algorithm up each time, which takes longer than the hashing.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  if (EVP_Digest(arguments.data(), arguments.size(), digest.data(), nullptr, sha256, nullptr) != 1)
    throw std::runtime_error("OpenSSL cannot compute SHA-256");
  return {digest.begin(), digest.end()};
}

}  // namespace packraid::services
