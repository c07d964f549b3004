#include "wire/mesh_hash/mesh_hash.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <new>

namespace packraid::wire {
namespace {

constexpr std::size_t triangles_hashed_at_once = 1024;

/// Two meshes must never get one hash by failure.
void expect_digest_step(int outcome) {
  if (outcome != 1) throw std::bad_alloc();
}

}  // namespace

std::string bytes_of_triangles(std::span<const movement::Triangle> triangles) {
  std::string bytes(triangles.size() * bytes_in_a_triangle, '\0');
  char* next = bytes.data();
  for (const movement::Triangle& triangle : triangles) {
    for (const auto [x, y, z] : triangle) {
      for (const std::uint32_t number : {x, y, z}) {
        for (int shift = 0; shift < 32; shift += 8) *next++ = static_cast<char>(number >> shift);
      }
    }
  }
  return bytes;
}

void read_triangles(std::string_view bytes, std::vector<movement::Triangle>& mesh) {
  const char* next = bytes.data();
  const auto number = [&] {
    std::uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 8)
      value |= std::uint32_t{static_cast<unsigned char>(*next++)} << shift;
    return static_cast<std::int32_t>(value);
  };
  for (std::size_t left = bytes.size() / bytes_in_a_triangle; left > 0; --left) {
    for (movement::Point& corner : mesh.emplace_back()) corner = {number(), number(), number()};
  }
}

bool is_mesh_hash(std::string_view text) {
  return text.size() == std::size_t{2} * SHA256_DIGEST_LENGTH &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

MeshHash::MeshHash() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  expect_digest_step(context_ ? EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) : 0);
}

void MeshHash::add(std::span<const movement::Triangle> triangles) {
  while (!triangles.empty()) {
    const std::size_t count = std::min(triangles.size(), triangles_hashed_at_once);
    const std::string bytes = bytes_of_triangles(triangles.first(count));
    expect_digest_step(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
    triangles = triangles.subspan(count);
  }
}

std::string MeshHash::finish() {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  expect_digest_step(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr));
  std::string text;
  for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace packraid::wire
