#include "services/session/join_code.hpp"

#include <cctype>

#include "wire/system_random.hpp"

namespace packraid::services {
namespace {

constexpr std::string_view code_alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr std::size_t code_length = 8;

std::string with_hyphen(std::string characters) { return characters.insert(code_length / 2, "-"); }

char code_character(unsigned char typed) {
  const auto upper = static_cast<char>(std::toupper(typed));
  if (upper == 'O') return '0';
  return upper == 'I' || upper == 'L' ? '1' : upper;
}

}  // namespace

std::string new_join_code() {
  std::string characters;
  for (std::uint64_t bits = wire::system_random(); characters.size() < code_length;
       bits /= code_alphabet.size())
    characters += code_alphabet[bits % code_alphabet.size()];
  return with_hyphen(std::move(characters));
}

std::string normalized_join_code(std::string_view typed) {
  std::string characters;
  for (const unsigned char byte : typed) {
    if (byte == '-' || std::isspace(byte) != 0) continue;
    characters += code_character(byte);
    if (characters.size() > code_length) return {};
  }
  return characters.size() == code_length ? with_hyphen(std::move(characters)) : std::string();
}

}  // namespace packraid::services
