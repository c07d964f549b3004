#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"

struct z_stream_s;

// A raw DEFLATE stream in pieces. Each piece may refer to those before it, and can be read without the next.
namespace packraid::wire {

class Deflater {
 public:
  Deflater();
  /// Starts a new stream.
  void reset();
  std::string compress(std::string_view piece);

 private:
  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> stream_;
};

class Inflater {
 public:
  Inflater();
  /// Starts a new stream, as it must after a failure.
  void reset();
  /// Fails with BAD_COMPRESSION, also as soon as the result passes `max_bytes`.
  Result<std::string> expand(std::string_view piece, std::size_t max_bytes);

 private:
  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> stream_;
};

}  // namespace packraid::wire
