#include "scripting/sandbox/names.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "scripting/sandbox/internal/bytecode.hpp"
#include "sim/core/fail.hpp"

namespace packraid::scripting {
namespace {

/// Follows one function's instructions in order, and what its temporary registers hold. With over 255
/// constants, or a long name, Lua loads a name into a register before it uses it.
class NameScan {
 public:
  NameScan(const CompiledFunction& function, Names& names)
      : function_(function),
        names_(names),
        local_counts_(function.code.size() + 1),
        is_jump_target_(function.code.size() + 1) {
    for (const CompiledFunction::Local& local : function.locals) {
      ++local_counts_.at(local.first_instruction);
      --local_counts_.at(local.end_instruction);
    }
    std::partial_sum(local_counts_.begin(), local_counts_.end(), local_counts_.begin());
  }

  void run() {
    for (at_ = 0; at_ < function_.code.size(); ++at_) {
      // As in `(a or b).c`, the value may have come by another way.
      if (is_jump_target_[at_]) registers_.at(last_written_) = {};
      scan(function_.code[at_]);
    }
  }

 private:
  struct Held {
    enum class Kind : std::uint8_t { unknown, globals, chain, string };
    Kind kind = Kind::unknown;
    std::size_t entry = 0;  ///< In `chains_read` or `strings`.
  };
  using Key = std::optional<std::string>;

  void scan(const Instruction& instruction) {
    using enum Instruction::Op;
    const unsigned a = instruction.a();
    const unsigned b = instruction.b();
    const unsigned c = instruction.c();
    const Instruction::Op op = instruction.op();
    const bool assigns = op == set_upvalue_field || op == set_keyed || op == set_indexed || op == set_field;
    if (assigns && instruction.k()) note_string(c);
    switch (op) {
      case load_constant:
        return hold(a, note_string(instruction.bx()));
      case load_far_constant:
        return hold(a, note_string(function_.code.at(at_ + 1).ax()));
      case get_upvalue:
        return hold(a, upvalue(b));
      case get_upvalue_field:
        return hold(a, note_read(upvalue(b), constant(c)));
      case get_keyed:
        return hold(a, note_read(take(b), take_key(c)));
      case get_field:
        return hold(a, note_read(take(b), constant(c)));
      case set_upvalue_field:
        return note_write(upvalue(a), constant(b));
      case set_keyed:
        return note_write(take(a), take_key(b));
      case set_field:
        return note_write(take(a), constant(b));
      case get_method:
        if (const Key name = instruction.k() ? constant(c) : take_key(c)) note(names_.methods_called, *name);
        return hold(a, {});
      case equals_constant:
        note_string(b);
        return hold(a, {});
      case jump:
        is_jump_target_.at(at_ + 1 + instruction.jump_offset()) = true;
        return;
      case extra_argument:
        return;
      default:
        return hold(a, {});
    }
  }

  Held note_read(Held table, const Key& key) {
    if (!key) return {};
    if (table.kind == Held::Kind::globals) {
      note(names_.globals_read, *key);
      return {Held::Kind::chain, note(names_.chains_read, *key)};
    }
    if (table.kind == Held::Kind::chain) {
      NameUse& chain = names_.chains_read[table.entry];
      chain.name += "." + *key;
      chain.line = function_.code[at_].line;
      return table;
    }
    note(names_.fields_read, *key);
    return {};
  }

  void note_write(Held table, const Key& key) {
    if (!key) return;
    note(table.kind == Held::Kind::globals ? names_.globals_written : names_.fields_written, *key);
    if (table.kind == Held::Kind::chain) {
      note(names_.chains_written, names_.chains_read[table.entry].name + "." + *key);
    }
  }

  Held note_string(unsigned index) {
    const Key text = constant(index);
    return text ? Held{Held::Kind::string, note(names_.strings, *text)} : Held{};
  }

  std::size_t note(std::vector<NameUse>& list, const std::string& name) const {
    list.push_back({name, function_.code[at_].line});
    return list.size() - 1;
  }

  Key constant(unsigned index) const { return Key(function_.constants.at(index)); }

  Held upvalue(unsigned index) const {
    return {function_.upvalues.at(index) == "_ENV" ? Held::Kind::globals : Held::Kind::unknown};
  }

  void hold(unsigned index, Held held) {
    registers_.at(index) = held;
    last_written_ = index;
  }

  /// A temporary is used once. A local variable can change anywhere, so nothing is known of it.
  Held take(unsigned index) {
    const Held held = std::exchange(registers_.at(index), {});
    return std::cmp_less(index, local_counts_[at_]) ? Held{} : held;
  }

  Key take_key(unsigned index) {
    const Held held = take(index);
    if (held.kind != Held::Kind::string) return std::nullopt;
    return std::exchange(names_.strings[held.entry], {}).name;  // It was a name after all, and not a value.
  }

  const CompiledFunction& function_;
  Names& names_;
  std::vector<int> local_counts_;  ///< At each instruction. Locals have the lowest registers.
  std::vector<bool> is_jump_target_;
  std::array<Held, 256> registers_;
  unsigned last_written_ = 0;
  std::size_t at_ = 0;
};

void scan_with_inner_functions(const CompiledFunction& function, Names& names) {
  NameScan(function, names).run();
  for (const CompiledFunction& inner : function.functions) scan_with_inner_functions(inner, names);
}

}  // namespace

Result<Names> names_in(const Chunk& chunk) {
  const std::optional<CompiledFunction> function = read_bytecode(chunk.bytecode());
  if (!function) return fail("SCRIPT_ERROR", "{}: the installed Lua's bytecode cannot be read", chunk.path());
  Names names;
  scan_with_inner_functions(*function, names);
  std::erase(names.strings, NameUse{});
  std::erase_if(names.chains_read,
                [](const NameUse& use) { return use.name.find('.') == std::string::npos; });
  for (auto* list : {&names.globals_read, &names.globals_written, &names.chains_read, &names.chains_written,
                     &names.fields_read, &names.fields_written, &names.methods_called, &names.strings}) {
    std::ranges::stable_sort(*list, {}, &NameUse::line);
  }
  return names;
}

}  // namespace packraid::scripting
