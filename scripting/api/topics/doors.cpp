#include <utility>

#include "scripting/api/topics/topics.hpp"
#include "sim/core/text.hpp"

namespace packraid::scripting::api {
namespace {

int find_door(Call& call) {
  const std::string wanted = lower_case(call[0].text());
  call.game().list(session::EntityKind::door, call.run.listed);
  std::vector<std::string> known;
  for (const EntityId id : call.run.listed) {
    known.push_back(call.game().view(id).value_or(session::EntityView{}).name);
    if (!wanted.empty() && known.back() == wanted) return call.give(id);
  }
  call.refuse(unknown_name("door", wanted, std::move(known)));
}

template <bool open>
int move_door(Call& call) {
  return call.give_result(call.game().set_door_open(call.id(), open), false);
}

template <bool locked>
int lock_door(Call& call) {
  return call.give_outcome(call.game().set_door_locked(call.id(), locked));
}

}  // namespace

void describe_doors(Table& api) {
  using session::EntityView;
  Class& door = api.define(
      ClassId::door,
      {.name = "Door", .variable = "door", .parent = ClassId::entity, .doc = "One of the level's."});
  door.properties = {
      {"name", "string", "As the level has it, or an empty string.", view_member<&EntityView::name>},
      {"is_open", "boolean", "`open` and `shut` change it.", view_member<&EntityView::open>},
      {"is_locked", "boolean", "`lock` and `unlock` change it.", view_member<&EntityView::locked>},
  };
  door.functions = {
      {"open", {}, outcome(), "Opens it, even if it is locked.", move_door<true>, 100},
      {"shut",
       {},
       outcome(),
       "Shuts it, even if it is locked. False if someone is in the way.",
       move_door<false>,
       100},
      {"lock",
       {},
       outcome(),
       "Only scripts move a locked door, and enemies go round it while it is shut.",
       lock_door<true>,
       50},
      {"unlock", {}, outcome(), "Players and enemies can move it again.", lock_door<false>, 50},
  };
  api.add_to_game({
      {"door",
       {{"name", "string"}},
       {"Door"},
       "The level's door of that name. It must have one.",
       find_door,
       60},
      {"doors", {}, {"Door[]"}, "All of the level's.", give_all<session::EntityKind::door>},
  });
}

}  // namespace packraid::scripting::api
