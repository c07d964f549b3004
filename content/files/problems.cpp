#include "content/files/problems.hpp"

#include <fmt/format.h>

#include <utility>

namespace packraid::content {
namespace {

// The message may travel in a gRPC trailer, which holds 8 KiB.
constexpr std::size_t max_in_status = 12;

}  // namespace

std::string describe(const Problem& problem) {
  const Place& place = problem.place;
  return fmt::format("{}{}: {}: {}{}", place.file, place.line > 0 ? fmt::format(":{}", place.line) : "",
                     problem.severity == Severity::error ? "error" : "warning",
                     place.key.empty() ? "" : place.key + ": ", problem.message);
}

void Problems::error(Place place, std::string message) {
  add({Severity::error, std::move(place), std::move(message)});
}

void Problems::warn(Place place, std::string message) {
  add({Severity::warning, std::move(place), std::move(message)});
}

void Problems::add(Problem problem) {
  if (problem.severity == Severity::error) ++error_count_;
  problems_.push_back(std::move(problem));
}

void Problems::withdraw_errors(const std::function<bool(const Place&)>& follows) {
  error_count_ -= static_cast<int>(std::erase_if(problems_, [&](const Problem& problem) {
    return problem.severity == Severity::error && follows(problem.place);
  }));
}

Status Problems::status(std::string reason) const {
  if (error_count_ == 0) return {};
  std::vector<std::string> lines;
  for (const Problem& problem : problems_) {
    if (problem.severity == Severity::error && lines.size() < max_in_status)
      lines.push_back(describe(problem));
  }
  if (const int more = error_count_ - static_cast<int>(lines.size()); more > 0) {
    lines.push_back(fmt::format("and {} more errors", more));
  }
  return Error{Code::invalid_argument, std::move(reason), fmt::to_string(fmt::join(lines, "\n"))};
}

}  // namespace packraid::content
