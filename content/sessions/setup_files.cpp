#include "content/sessions/setup_files.hpp"

namespace packraid::content {

std::set<std::string> inherited_faults(const SessionContent& base) {
  Problems problems;
  read_setup(TomlFile(std::string_view(), "", problems).root(), base);
  std::set<std::string> keys;
  for (const Problem& problem : problems.all()) keys.insert(problem.place.key);
  return keys;
}

void add_setup_problems(const Problems& own, const std::set<std::string>& inherited, Problems& problems) {
  std::set<std::string> added;
  for (const Problem& problem : own.all()) {
    const bool may_follow_from_error = problem.severity == Severity::warning && own.error_count() > 0;
    if (may_follow_from_error || inherited.contains(problem.place.key)) continue;
    if (added.insert(describe(problem)).second) problems.add(problem);
  }
}

}  // namespace packraid::content
