#include "cli/server/settings.hpp"

#include <algorithm>
#include <cctype>

namespace packraid::cli {

using content::Table;

Settings::Settings(const Command& command) : command_(command) {
  command.option("--config", file_, "The server's settings as TOML, with _ for -")
      .environment("PACKRAID_CONFIG");
}

template <class T, class Read>
void Settings::add(const Option& option, const std::string& name, T& value, const Read& read) {
  std::string key = name;
  std::ranges::replace(key, '-', '_');
  std::string variable = "PACKRAID_" + key;
  std::ranges::transform(variable, variable.begin(), [](unsigned char c) { return std::toupper(c); });
  option.environment(variable);
  readers_.emplace_back([=, &value](const Table& table) {
    if (!table.has(key)) return;
    T written = read(table, key);
    if (!option.given()) value = std::move(written);
  });
}

void Settings::flag(const std::string& name, bool& value, const std::string& about) {
  add(command_.flag("--" + name, value, about), name, value,
      [](const Table& table, const std::string& key) { return table.flag(key); });
}

void Settings::text(const std::string& name, std::string& value, const std::string& about) {
  add(command_.option("--" + name, value, about), name, value,
      [](const Table& table, const std::string& key) { return table.text(key); });
}

void Settings::texts(const std::string& name, std::vector<std::string>& values, const std::string& about) {
  add(command_.option("--" + name, values, about).comma_separated(), name, values,
      [](const Table& table, const std::string& key) { return table.texts(key); });
}

void Settings::path(const std::string& name, std::string& value, const std::string& about) {
  add(command_.option("--" + name, value, about), name, value,
      [this](const Table& table, const std::string& key) {
        const std::string written = table.text(key);
        return written.empty() ? written : (std::filesystem::path(file_).parent_path() / written).string();
      });
}

void Settings::choice(const std::string& name, std::string& value, const std::vector<std::string>& words,
                      const std::string& about) {
  add(command_.option("--" + name, value, about).one_of(words), name, value,
      [words](const Table& table, const std::string& key) { return words.at(table.choice(key, words)); });
}

void Settings::number(const std::string& name, int& value, content::Range range, const std::string& about) {
  add(command_.option("--" + name, value, about).range(range.low, range.high), name, value,
      [range](const Table& table, const std::string& key) { return table.integer(key, range); });
}

void Settings::number(const std::string& name, double& value, content::Range range,
                      const std::string& about) {
  add(command_.option("--" + name, value, about).range(range.low, range.high), name, value,
      [range](const Table& table, const std::string& key) { return table.number(key, range); });
}

Status Settings::read_file(OtherKeys others) const {
  if (file_.empty()) return {};
  content::Problems problems;
  const content::TomlFile file(file_, problems);
  for (const auto& read : readers_) read(file.root());
  if (others == OtherKeys::refused) file.report_unknown_keys();
  return problems.status("BAD_SETTINGS");
}

}  // namespace packraid::cli
