#include "content/files/held_files.hpp"

#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

thread_local const HeldFiles* newest_held = nullptr;

}  // namespace

HeldFiles::HeldFiles(Bytes files) : files_(std::move(files)), outer_(std::exchange(newest_held, this)) {}

HeldFiles::~HeldFiles() { newest_held = outer_; }

const HeldFiles* HeldFiles::in_force() { return newest_held; }

Result<const std::string*> HeldFiles::find(const std::filesystem::path& path) const {
  const std::string name = path.filename().string();
  if (const auto found = files_.find(lower_case(name)); found != files_.end()) return &found->second;
  return fail("FILE_UNREADABLE", "{} is not among the files that were given; add it", in_quotes(name));
}

}  // namespace packraid::content
