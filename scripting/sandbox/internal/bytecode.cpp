#include "scripting/sandbox/internal/bytecode.hpp"

#include <cstring>
#include <lua.hpp>

namespace packraid::scripting {
namespace {

/// The signature, version and format, six bytes of damage check, three sizes, a sample of each kind of
/// number, and the count of upvalues.
constexpr std::size_t dump_header_bytes = 6 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number) + 1;
constexpr std::string_view dump_signature{LUA_SIGNATURE "\x54\0", 6};

class BytecodeReader {
 public:
  explicit BytecodeReader(std::string_view bytes) : rest_(bytes) {}

  bool has_read_exactly_all() const { return !ran_out_ && rest_.empty(); }

  std::string_view read_bytes(std::size_t count) {
    ran_out_ = ran_out_ || count > rest_.size();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  CompiledFunction read_function() {
    CompiledFunction function;
    read_string();  // The source.
    const auto first_line = static_cast<int>(read_number());
    read_number();  // The last line.
    read_bytes(3);  // Parameters and the size of the stack.
    function.code.resize(read_count());
    for (Instruction& instruction : function.code) {
      const std::string_view bytes = read_bytes(sizeof instruction.bits);
      std::memcpy(&instruction.bits, bytes.data(), bytes.size());
    }
    function.constants.resize(read_count());
    for (auto& constant : function.constants) constant = read_constant();
    read_bytes(3 * read_count());  // Where the upvalues come from.
    function.functions.resize(read_count());
    for (CompiledFunction& inner : function.functions) inner = read_function();
    read_lines(function.code, first_line);
    function.locals.resize(read_count());
    for (CompiledFunction::Local& local : function.locals) {
      read_string();
      local.first_instruction = read_number();
      local.end_instruction = read_number();
    }
    function.upvalues.resize(read_count());
    for (std::string_view& name : function.upvalues) name = read_string();
    return function;
  }

 private:
  unsigned read_byte() {
    const std::string_view byte = read_bytes(1);
    return byte.empty() ? 0x80U : static_cast<unsigned char>(byte[0]);
  }

  /// Seven bits to a byte, highest first. The last byte has its top bit set.
  std::size_t read_number() {
    std::size_t number = 0;
    for (unsigned byte = 0; (byte & 0x80U) == 0;) {
      byte = read_byte();
      number = number << 7U | (byte & 0x7FU);
    }
    return number;
  }

  std::size_t read_count() {
    const std::size_t count = read_number();
    ran_out_ = ran_out_ || count > rest_.size();
    return ran_out_ ? 0 : count;
  }

  std::string_view read_string() {
    const std::size_t size = read_number();
    return read_bytes(size == 0 ? 0 : size - 1);
  }

  std::optional<std::string_view> read_constant() {
    const unsigned type = read_byte() & 0x0FU;
    if (type == LUA_TSTRING) return read_string();
    static_assert(sizeof(lua_Integer) == sizeof(lua_Number));
    if (type == LUA_TNUMBER) read_bytes(sizeof(lua_Number));
    return std::nullopt;
  }

  /// Each instruction has a signed step from the line before, or a mark that its line is in a second list.
  void read_lines(std::vector<Instruction>& code, int line) {
    constexpr int listed_apart = 0x80;
    const std::string_view steps = read_bytes(read_count());
    read_count();
    for (std::size_t i = 0; i < steps.size() && i < code.size(); ++i) {
      const int step = static_cast<unsigned char>(steps[i]);
      if (step == listed_apart) {
        read_number();  // The instruction, which is this one.
        line = static_cast<int>(read_number());
      } else {
        line += step < listed_apart ? step : step - 0x100;
      }
      code[i].line = line;
    }
  }

  std::string_view rest_;
  bool ran_out_ = false;
};

}  // namespace

std::optional<CompiledFunction> read_bytecode(std::string_view bytecode) {
  BytecodeReader reader(bytecode);
  if (!reader.read_bytes(dump_header_bytes).starts_with(dump_signature)) return std::nullopt;
  CompiledFunction function = reader.read_function();
  if (!reader.has_read_exactly_all()) return std::nullopt;
  return function;
}

}  // namespace packraid::scripting
