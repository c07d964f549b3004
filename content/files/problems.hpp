#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "sim/core/result.hpp"

namespace packraid::content {

enum class Severity : std::uint8_t { warning, error };

/// Where in a user's files something is written. `line` is 0 and `key` empty where they do not apply.
struct Place {
  std::string file;
  int line = 0;
  std::string key;
};

struct Problem {
  Severity severity = Severity::error;
  Place place;
  std::string message;
};

/// "file:line: error: key: message"
std::string describe(const Problem& problem);

/// Everything wrong with a set of files, so that one run reports it all.
class Problems {
 public:
  void error(Place place, std::string message);
  void warn(Place place, std::string message);
  void add(Problem problem);
  /// Takes back the errors that `follows` picks, when they prove to follow from another.
  void withdraw_errors(const std::function<bool(const Place&)>& follows);
  /// Says that a loader looks for this file, whether it is there or not.
  void note_file(std::string path) { files_.push_back(std::move(path)); }

  const std::vector<std::string>& files() const { return files_; }
  const std::vector<Problem>& all() const { return problems_; }
  int error_count() const { return error_count_; }
  /// Fails with `reason` and the first errors, a line each, if there are any.
  Status status(std::string reason = "BAD_CONTENT") const;

 private:
  std::vector<Problem> problems_;
  std::vector<std::string> files_;
  int error_count_ = 0;
};

}  // namespace packraid::content
