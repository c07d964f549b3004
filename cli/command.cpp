#include "cli/command.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

namespace packraid::cli {
namespace {

Exit exit_for(Code code) {
  switch (code) {
    case Code::cancelled:
    case Code::unknown:
    case Code::deadline_exceeded:
    case Code::aborted:
    case Code::internal:
    case Code::unavailable:
      return Exit::check_failed;
    default:
      return Exit::bad_call;
  }
}

}  // namespace

Option Option::required() const { return Option(option_->required()); }

Option Option::range(double low, double high) const {
  // CLI::Range lets "nan" through, and prints its bounds with six decimals.
  const auto check = [=](const std::string& text) -> std::string {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= low && value <= high) return {};
    return fmt::format("{} is not a number from {} to {}", text, low, high);
  };
  return Option(option_->check(check, fmt::format("{} to {}", low, high)));
}

Option Option::one_of(const std::vector<std::string>& words) const {
  return Option(option_->transform(CLI::IsMember(words, CLI::ignore_case)));
}

Option Option::comma_separated() const { return Option(option_->delimiter(',')); }

Option Option::environment(const std::string& variable) const { return Option(option_->envname(variable)); }

bool Option::given() const { return option_->count() > 0; }

struct Command::Program {
  CLI::App app;
  std::function<Result<Exit>()> chosen;
};

Command::Command(const std::string& name, const std::string& about, const std::string& version)
    : program_(std::make_shared<Program>()), app_(&program_->app) {
  app_->name(name)->description(about)->set_version_flag("--version", version);
}

Command Command::subcommand(const std::string& name, const std::string& about) const {
  app_->require_subcommand(0, 1);
  return {program_, app_->add_subcommand(name, about)};
}

template <class T>
Option Command::option(const std::string& name, T& value, const std::string& about) const {
  CLI::Option* option = app_->add_option(name, value, about);
  return Option(value == T{} ? option : option->capture_default_str());
}

template Option Command::option(const std::string&, std::string&, const std::string&) const;
template Option Command::option(const std::string&, int&, const std::string&) const;
template Option Command::option(const std::string&, std::uint64_t&, const std::string&) const;
template Option Command::option(const std::string&, double&, const std::string&) const;
template Option Command::option(const std::string&, std::vector<std::string>&, const std::string&) const;
template Option Command::option(const std::string&, std::vector<int>&, const std::string&) const;

Option Command::flag(const std::string& name, bool& value, const std::string& about) const {
  return Option(app_->add_flag(name, value, about));
}

void Command::on_run(std::function<Result<Exit>()> action) const {
  app_->callback([program = program_.get(), action = std::move(action)] { program->chosen = action; });
}

int Command::run(int argc, const char* const* argv) const {
  try {
    app_->parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return static_cast<int>(app_->exit(error) == 0 ? Exit::fine : Exit::bad_call);
  }
  if (!program_->chosen) {
    fmt::print(stderr, "{}", app_->help());
    return static_cast<int>(Exit::bad_call);
  }
  const Result<Exit> result = program_->chosen();
  if (result) return static_cast<int>(*result);
  fmt::print(stderr, "{}: {} ({})\n", app_->get_name(), result.error().message, result.error().reason);
  return static_cast<int>(exit_for(result.error().code));
}

}  // namespace packraid::cli
