#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace packraid::content {

/// A new TOML document, put together from tables of one that `TomlFile` has accepted. Keys are lowered. Paths
/// are written like "cases[0].setup"; an empty one is the whole document.
///
/// Keys are written sorted, but for the tables whose order has a meaning, such as `[fields.NAME]`. Those keep
/// the order of their lines, unless they lie in a list or an inline table.
class TomlDraft {
 public:
  explicit TomlDraft(std::string_view source);

  /// Copies a table of the source, if there is one at `path`, over the draft. Tables merge; all else is
  /// replaced.
  void merge(std::string_view path);
  /// The same from the source of `other`.
  void merge(const TomlDraft& other, std::string_view path);
  /// Sets `key` in the draft's table at a path. A missing table is made at the top level.
  void set(std::string_view table, std::string_view key, int value);
  void set(std::string_view table, std::string_view key, const std::string& value);
  /// Sets the last of `keys`, in the tables that those before it name, whatever characters they have.
  void set_nested(const std::vector<std::string>& keys, int value);

  // Keys at the top level of the draft.
  bool has(std::string_view key) const;
  void erase(std::string_view key);
  /// Takes the value from the source of `other`, if that has one.
  void copy_from(const TomlDraft& other, std::string_view key);

  std::string text() const;

 private:
  struct Tables;
  std::shared_ptr<Tables> tables_;
};

}  // namespace packraid::content
