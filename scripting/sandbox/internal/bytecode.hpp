#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace packraid::scripting {

/// One instruction of Lua 5.4.
struct Instruction {
  /// Only those that matter to a search for names.
  enum class Op : std::uint8_t {
    load_constant = 3,
    load_far_constant = 4,
    get_upvalue = 9,
    get_upvalue_field = 11,
    get_keyed = 12,
    get_field = 14,
    set_upvalue_field = 15,
    set_keyed = 16,
    set_indexed = 17,
    set_field = 18,
    get_method = 20,
    jump = 56,
    equals_constant = 60,
    extra_argument = 82,
  };

  Op op() const { return static_cast<Op>(bits & 0x7FU); }
  unsigned a() const { return (bits >> 7U) & 0xFFU; }
  bool k() const { return ((bits >> 15U) & 1U) != 0; }
  unsigned b() const { return (bits >> 16U) & 0xFFU; }
  unsigned c() const { return bits >> 24U; }
  unsigned bx() const { return bits >> 15U; }
  unsigned ax() const { return bits >> 7U; }
  int jump_offset() const { return static_cast<int>(ax()) - 0xFFFFFF; }

  std::uint32_t bits = 0;
  int line = 0;
};

/// Its strings point into the bytecode.
struct CompiledFunction {
  struct Local {
    std::size_t first_instruction = 0;
    std::size_t end_instruction = 0;
  };

  std::vector<Instruction> code;
  std::vector<std::optional<std::string_view>> constants;  ///< Nothing for those that are not strings.
  std::vector<std::string_view> upvalues;
  std::vector<Local> locals;
  std::vector<CompiledFunction> functions;
};

/// Reads what `lua_dump` wrote on this machine. Nothing if that is not the format of Lua 5.4.
std::optional<CompiledFunction> read_bytecode(std::string_view bytecode);

}  // namespace packraid::scripting
