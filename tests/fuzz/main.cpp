// libFuzzer's entry points. It leaves arguments that start with two dashes to us:
//   fuzz --target=NAME [--seeds=DIR] [LIBFUZZER FLAGS] [CORPUS DIR | INPUT FILE]
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <span>

#include "tests/fuzz/targets.hpp"

namespace packraid::fuzz {
namespace {

Target chosen;

std::string_view value_of(std::string_view flag, std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return argument.substr(flag.size());
  }
  return {};
}

void write_seeds(std::string_view folder) {
  int number = 0;
  for (const std::string& seed : chosen.seeds()) {
    std::ofstream file(fmt::format("{}/seed-{}", folder, ++number), std::ios::binary);
    require((file << seed).flush().good(), "the seeds can be written");
  }
}

void start(std::span<char*> arguments) {
  const std::array targets{cursors(),       datagram_frames(), datagram_inputs(),
                           datagram_port(), frames(),          recordings()};
  const auto found = std::ranges::find(targets, value_of("--target=", arguments), &Target::name);
  if (found == targets.end()) {
    fmt::print(stderr, "--target= takes one of:");
    for (const Target& target : targets) fmt::print(stderr, " {}", target.name);
    fmt::print(stderr, "\n");
    std::exit(2);
  }
  chosen = *found;
  if (const std::string_view folder = value_of("--seeds=", arguments); !folder.empty()) write_seeds(folder);
}

}  // namespace
}  // namespace packraid::fuzz

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  packraid::fuzz::start({*arguments, static_cast<std::size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  packraid::fuzz::chosen.check({reinterpret_cast<const char*>(data), size});
  return 0;
}
