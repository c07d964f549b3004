#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/result.hpp"

namespace packraid::netsim {

struct ChildSettings {
  std::vector<std::string> command;      ///< The program is looked for on PATH.
  std::vector<std::string> environment;  ///< NAME=VALUE, over this process's own.
  std::string output_file;  ///< Takes its standard output and error. Empty: they are this process's.
};

/// A child process. It is killed when this is destroyed, or when the thread that started it dies.
class Child {
 public:
  static Result<std::unique_ptr<Child>> start(const ChildSettings& settings);
  explicit Child(pid_t id) : id_(id) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void signal(int number);
  /// Once it has ended: its exit status, or 128 plus the signal that ended it. Never blocks.
  std::optional<int> status();
  int wait();

 private:
  void reap(int options);

  pid_t id_;
  std::optional<int> status_;
};

}  // namespace packraid::netsim
