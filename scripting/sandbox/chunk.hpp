#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::scripting {

constexpr std::size_t max_script_bytes = std::size_t{1} << 20U;

/// One script, compiled. Lua does not check bytecode, so the only way to make one is from text.
class Chunk {
 public:
  /// `path` is how messages name the file: "scripts/bank/main.lua". A syntax error is a SCRIPT_ERROR whose
  /// message is `path:line: what`.
  static Result<Chunk> compile(std::string_view path, std::string_view text);

  const std::string& path() const { return path_; }
  const std::string& bytecode() const { return bytecode_; }

 private:
  Chunk() = default;

  std::string path_;
  std::string bytecode_;
};

/// What `require` can find, by path. Any number of sandboxes, on any threads, may share one.
using Modules = std::map<std::string, Chunk, std::less<>>;

/// "scripts/a/b.lua" for "a.b" or "a/b".
std::string module_path(std::string_view name);

}  // namespace packraid::scripting
