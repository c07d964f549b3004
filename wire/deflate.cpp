#include "wire/deflate.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>

#include "sim/core/fail.hpp"

namespace packraid::wire {
namespace {

// Every recorded session has a stream, which these keep to about 90 KiB.
constexpr int deflate_window_bits = 14;
constexpr int deflate_memory_level = 5;

/// Runs zlib's `step` over all of `piece`, or until the output is longer than `max_bytes`.
int pump(z_stream& stream, int (*step)(z_stream*, int), std::string_view piece, std::size_t max_bytes,
         std::string& output) {
  stream.next_in = reinterpret_cast<const Bytef*>(piece.data());
  stream.avail_in = piece.size();
  std::array<char, 16'384> chunk;
  int status = Z_OK;
  do {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    status = step(&stream, Z_SYNC_FLUSH);
    output.append(chunk.data(), chunk.size() - stream.avail_out);
  } while (status == Z_OK && stream.avail_out == 0 && output.size() <= max_bytes);
  return status == Z_BUF_ERROR ? Z_OK : status;  // That only says that nothing was left to do.
}

template <int (*end)(z_stream*)>
void destroy_stream(z_stream* stream) {
  end(stream);
  delete stream;
}

}  // namespace

Deflater::Deflater() : stream_(new z_stream(), destroy_stream<deflateEnd>) {
  if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, -deflate_window_bits, deflate_memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
}

void Deflater::reset() { deflateReset(stream_.get()); }

std::string Deflater::compress(std::string_view piece) {
  std::string compressed;
  pump(*stream_, deflate, piece, compressed.max_size(), compressed);  // It cannot fail.
  return compressed;
}

Inflater::Inflater() : stream_(new z_stream(), destroy_stream<inflateEnd>) {
  if (inflateInit2(stream_.get(), -MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

void Inflater::reset() { inflateReset(stream_.get()); }

Result<std::string> Inflater::expand(std::string_view piece, std::size_t max_bytes) {
  std::string expanded;
  if (pump(*stream_, inflate, piece, max_bytes, expanded) != Z_OK)
    return fail("BAD_COMPRESSION", "cannot be decompressed");
  if (expanded.size() > max_bytes)
    return fail("BAD_COMPRESSION", "holds more than the limit of {} bytes", max_bytes);
  return expanded;
}

}  // namespace packraid::wire
