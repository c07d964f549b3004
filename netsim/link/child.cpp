#include "netsim/link/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "netsim/link/descriptor.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::netsim {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& extra) {
  std::vector<std::string> all = extra;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    if (std::ranges::none_of(extra, [&](const std::string& one) { return one.starts_with(name); }))
      all.emplace_back(text);
  }
  return all;
}

/// Runs between fork and exec, so it allocates nothing. Returns only on failure.
void become(char* const* command, char* const* environment, const std::string& output_file) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (!output_file.empty()) {
    const int output = open(output_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (output < 0 || dup2(output, STDOUT_FILENO) < 0 || dup2(output, STDERR_FILENO) < 0) return;
  }
  execvpe(command[0], command, environment);
}

}  // namespace

// posix_spawn would do, but it cannot tie the child's life to its parent's.
Result<std::unique_ptr<Child>> Child::start(const ChildSettings& settings) {
  std::vector<std::string> command = settings.command;
  std::vector<std::string> environment = environment_with(settings.environment);
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);
  const auto cannot_run = [&](int error) {
    return fail("CANNOT_RUN", "cannot run {}: {}", in_quotes(command.at(0)), std::strerror(error));
  };

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return cannot_run(errno);
  const Descriptor hear(ends[0]);
  Descriptor tell(ends[1]);
  const pid_t id = fork();
  if (id < 0) return cannot_run(errno);
  if (id == 0) {
    become(arguments.data(), variables.data(), settings.output_file);
    const int error = errno;
    _exit(write(tell.get(), &error, sizeof error) < 0 ? 126 : 127);
  }
  auto child = std::make_unique<Child>(id);
  tell = Descriptor();
  if (int error = 0; read(hear.get(), &error, sizeof error) > 0) return cannot_run(error);
  return child;
}

Child::~Child() {
  signal(SIGKILL);
  wait();
}

void Child::signal(int number) {
  if (!status()) kill(id_, number);
}

std::optional<int> Child::status() {
  reap(WNOHANG);
  return status_;
}

int Child::wait() {
  while (!status_) reap(0);
  return *status_;
}

void Child::reap(int options) {
  if (status_) return;
  int raw = 0;
  const pid_t reaped = waitpid(id_, &raw, options);
  if (reaped == id_) status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  if (reaped < 0 && errno == ECHILD) status_ = 255;
}

}  // namespace packraid::netsim
