#include "services/transport/connections/inflate.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>

#include "sim/core/fail.hpp"

namespace packraid::services {

Error message_too_large(int max_message_bytes) {
  return fail("MESSAGE_TOO_LARGE", "a message may have at most {} bytes", max_message_bytes);
}

Result<std::optional<std::string>> inflate_request(std::string_view message, int max_bytes) {
  constexpr int gzip_or_deflate = MAX_WBITS + 32;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(message.data()),
                  .avail_in = static_cast<uInt>(message.size())};
  const bool has_header = message.starts_with("\x1f\x8b") || message.starts_with('\x78');
  if (!has_header || inflateInit2(&stream, gzip_or_deflate) != Z_OK) return {std::nullopt};

  std::string inflated;
  std::array<char, 16'384> piece{};
  int state = Z_OK;
  while (state == Z_OK && std::ssize(inflated) <= max_bytes) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    state = inflate(&stream, Z_NO_FLUSH);
    inflated.append(piece.data(), piece.size() - stream.avail_out);
  }
  inflateEnd(&stream);
  if (std::ssize(inflated) > max_bytes) return message_too_large(max_bytes);
  if (state != Z_STREAM_END) return {std::nullopt};
  return {std::move(inflated)};
}

}  // namespace packraid::services
