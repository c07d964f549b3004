#include "services/access/key_file.hpp"

#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <sstream>

#include "content/files/files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/system_random.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_key_file_bytes = std::size_t{64} * 1024;
constexpr std::size_t min_secret_bytes = 32;  // RFC 7518 asks this of HS256.
constexpr std::size_t max_keys = 8;

Error too_many_keys(const std::filesystem::path& file) {
  return fail("BAD_KEYS", "{} can hold at most {} keys; `packraid keys retire` drops all but the first",
              in_quotes(file.string()), max_keys);
}

bool fits_secret(char c) { return c > ' ' && c <= '~'; }

}  // namespace

Result<Keys> read_keys(const std::filesystem::path& file) {
  const std::string name = file.string();
  const bool looks_secret = name.size() >= min_secret_bytes && name.find_first_of("/.") == std::string::npos;
  if (std::error_code unknown; looks_secret && !exists(file, unknown))
    return fail("BAD_KEYS", "--keys takes the name of a file, and not a secret");
  const std::string text = TRY(content::read_file(file, max_key_file_bytes));
  std::istringstream lines{std::string(without_byte_order_mark(text))};
  Keys keys;
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    const std::string_view key = trimmed(line);
    if (key.empty() || key.starts_with('#')) continue;
    if (key.size() < min_secret_bytes || !std::ranges::all_of(key, fits_secret)) {
      return fail("BAD_KEYS",
                  "line {} of {} is not a key: one has at least {} ASCII characters, and no spaces", number,
                  in_quotes(file.string()), min_secret_bytes);
    }
    keys.emplace_back(key);
  }
  if (keys.size() > max_keys) return too_many_keys(file);
  if (!keys.empty()) return keys;
  return fail("BAD_KEYS", "{} holds no key", in_quotes(file.string()));
}

Status write_keys(const std::filesystem::path& file, const Keys& keys) {
  if (keys.size() > max_keys) return too_many_keys(file);
  std::string text;
  for (const std::string& key : keys) text += key + '\n';

  std::error_code unknown;
  const std::filesystem::path target = is_symlink(file, unknown) ? weakly_canonical(file, unknown) : file;
  std::string draft = target.string() + ".XXXXXX";
  const int out = mkstemp(draft.data());
  struct stat old{};
  const bool written = out >= 0 &&
                       (stat(file.c_str(), &old) != 0 || (fchown(out, old.st_uid, old.st_gid) == 0 &&
                                                          fchmod(out, old.st_mode & ALLPERMS) == 0)) &&
                       write(out, text.data(), text.size()) == std::ssize(text) && fsync(out) == 0 &&
                       rename(draft.c_str(), target.c_str()) == 0;
  const int cause = errno;
  if (out >= 0) close(out);
  if (written) return {};
  if (out >= 0) unlink(draft.c_str());
  return fail("FILE_UNWRITABLE", "cannot write {}: {}", in_quotes(file.string()), std::strerror(cause));
}

std::string new_key() { return wire::system_random_hex(min_secret_bytes); }

Result<std::shared_ptr<KeyFile>> KeyFile::open(const std::filesystem::path& file) {
  auto opened = std::make_shared<KeyFile>();
  opened->path_ = file;
  opened->version_ = opened->version_on_disk();
  opened->keys_ = std::make_shared<const Keys>(TRY(read_keys(file)));
  return opened;
}

KeyFile::Version KeyFile::version_on_disk() const {
  struct stat now{};
  stat(path_.c_str(), &now);
  return {now.st_ino, now.st_size, now.st_ctim.tv_sec, now.st_ctim.tv_nsec};
}

std::shared_ptr<const Keys> KeyFile::current() {
  const std::lock_guard lock(mutex_);
  const Version now = version_on_disk();
  if (version_ == now) return keys_;
  // A failure may pass, as when descriptors have run out, so the file is read again until it is good.
  if (Result<Keys> read = read_keys(path_)) {
    version_ = now;
    keys_ = std::make_shared<const Keys>(*std::move(read));
    spdlog::info("the keys changed: {} in force", keys_->size());
  } else if (std::exchange(complained_of_, now) != now) {
    spdlog::error("the old keys stay in force: {}", read.error().message);
  }
  return keys_;
}

}  // namespace packraid::services
