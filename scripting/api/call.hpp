#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scripting/api/handles.hpp"

namespace packraid::scripting::api {

class Options;

/// A value that a script gave. Each reader raises an error that says what is wrong with it.
class Argument {
 public:
  Argument(Call& call, int index, std::string_view name) : call_(call), index_(index), name_(name) {}

  int index() const { return index_; }
  bool given() const { return type() > LUA_TNIL; }
  int type() const;
  /// `maybe(&Argument::point)`
  template <class T>
  std::optional<T> maybe(T (Argument::*read)() const) const {
    return given() ? std::optional<T>((this->*read)()) : std::nullopt;
  }

  bool flag() const;
  /// Finite.
  double number() const;
  double number_in(double low, double high) const;
  int whole(int low, int high) const;
  /// Rounded.
  int rounded(int low, int high) const;
  /// An amount of damage or healing.
  int points() const { return rounded(0, session::max_game_points); }
  float metres() const;
  /// In whole ticks, and at least one unless it is 0.
  Ticks duration() const;

  /// UTF-8. It holds until the call returns.
  std::string_view text() const;
  std::size_t one_of(std::string_view noun, const std::vector<std::string>& names) const;
  std::size_t one_of(NameListId list) const;

  /// From any form of point.
  Vector vector() const;
  /// The same, within the world.
  Vec3 point() const;
  /// The position of the marker that it names.
  Vec3 marker() const;

  /// `no_such_entity` if it is gone.
  EntityId entity(ClassId wanted) const;
  /// 0 if it is nil or gone.
  EntityId entity_or_nobody(ClassId wanted) const;
  /// Of harm. A player who is gone is nobody, and an enemy that is gone can do none.
  EntityId source() const;

  void expect_function() const;

  /// Raises `game.after: seconds must be a number, not nil`.
  [[noreturn]] void must_be(std::string_view expected) const;
  /// Raises `game.cue: name: why`.
  [[noreturn]] void refuse(std::string_view why) const;

 private:
  const EntityObject& entity_object(ClassId wanted) const;
  Vector vector_of_table() const;
  Vector position_of(const EntityObject& entity) const;
  std::string subject() const;

  Call& call_;
  int index_;
  std::string_view name_;
};

/// A table of options, or nil where the parameter allows that. It has no key that its record lacks.
class Options {
 public:
  Options(Call& call, std::size_t parameter);
  /// Leaves the value on the stack.
  Argument operator[](std::string_view key) const;

 private:
  Call& call_;
  Argument table_;
};

/// A script's call of one function of the API, or its use of one property. The object is at index 1.
class Call {
 public:
  Call(Run& calling, const Class& owner, const Function& function, bool has_self);
  Call(Run& calling, const Class& owner, std::string_view property);

  /// Raises while loading.
  session::GameControls& game();
  const Function& function() const { return *function_; }
  /// From 0, after the object.
  Argument operator[](std::size_t parameter);
  /// What a property is being set to.
  Argument assigned() { return {*this, 3, {}}; }

  template <class T>
  T& self() const {
    return *object_at<T>(run.lua, 1);
  }
  /// Of the entity that is the object, or `no_such_entity`.
  EntityId id() const;
  /// Empty if it is gone.
  std::optional<session::EntityView> view();
  /// For "why". It holds until the call returns.
  session::OrderOrigin origin(std::size_t reason_parameter);

  template <class... Values>
  int give(const Values&... values) {
    (push(run, values), ...);
    return sizeof...(values);
  }
  /// True; or false and the reason, for a failure that is no mistake.
  int give_outcome(const Status& status) { return status ? give(true) : give_failure(status.error(), false); }
  template <class T, class Otherwise>
  int give_result(const Result<T>& result, const Otherwise& otherwise) {
    return result ? give(*result) : give_failure(result.error(), otherwise);
  }
  template <class Otherwise>
  int give_failure(const Error& error, const Otherwise& otherwise) {
    raise_if_mistake(error);
    return give(otherwise, error.reason);
  }
  /// Gives nothing, or raises.
  int require(const Status& status);
  /// Returns if play can bring the failure about in a correct script, as when an entity has gone.
  void raise_if_mistake(const Error& error);

  /// "game.after" or "player.health".
  std::string title() const;
  /// Raises `title: why`.
  [[noreturn]] void refuse(std::string_view why);
  [[noreturn]] void raise(std::string_view message);

  Run& run;

 private:
  const Class& owner_;
  const Function* function_ = nullptr;
  std::string_view property_;
  int first_ = 1;
  std::string where_;
};

/// "nil", "1.5", "a table" or "enemy 17".
std::string describe_value(Run& run, int index);

}  // namespace packraid::scripting::api
