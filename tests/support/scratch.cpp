#include "tests/support/scratch.hpp"

#include "content/files/files.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {

std::filesystem::path Scratch::write(std::string_view name, std::string_view bytes) const {
  must(content::write_file(path() / name, bytes));
  return path() / name;
}

}  // namespace packraid::testing
