---@meta
-- packraid's Lua API, for the Lua language server. `packraid script annotations` writes this file.

---Why a call did nothing, where that is part of play and no mistake: `NO_SUCH_ENTITY` (it is gone), `NO_CONTACT` (the enemy does not see the player), `NO_PATH`, `PATH_BUDGET_SPENT` (ask again in a later tick), `NO_FLOOR`, or `BAD_ENEMY_TYPE` (it does not fit there).
---@alias Reason string

---A vector, an entity for its position, the name of one of the level's markers, `{1, 0, 2}` or `{x = 1, y = 0, z = 2}`.
---@alias Point Vec|Entity|string|number[]|{x: number, y: number, z: number}

---Its `kind` says which. The core is a plain entity.
---@alias AnyEntity Player|Enemy|Door|Stash|GameEntity|Entity

---A built-in button, or one that the mission declares.
---@alias ButtonName "fire"|"interact"|"place_cover"|"remove_cover"|"jump"|"sprint"|"crouch"|"dash"|string

---A kind of entity that the mission declares.
---@alias KindName string

---A cue that the mission declares.
---@alias CueName string

---A built-in kind of entity, or a declared one.
---@alias AnyKind "session"|"player"|"enemy"|"door"|"container"|"corpse"|"core"|string

---An `AnyKind`, or else an `EnemyType`.
---@alias KindOrType "session"|"player"|"enemy"|"door"|"container"|"corpse"|"core"|string

---The name of an enemy type in the game's content.
---@alias EnemyType string

---The name of a pack in the game's content.
---@alias PackName string

---What a pack does while it knows of nobody.
---@alias Orders "hunt"|"patrol"|"guard"

---What an enemy means to do.
---@alias Intent "advance"|"engage"|"cover_grace"

---What an enemy is busy with.
---@alias Action "none"|"windup"|"burst"|"lunge"|"stunned"|"scripted"|"disabled"|"dropping"|"leaping"|"climbing"

---What completes a stage: taking the core, killing every enemy, or nothing.
---@alias StageGoal "core"|"cleared"|"none"

---One of a level's lists of markers.
---@alias MarkerList "player_spawns"|"pack_spawns"|"waypoints"|"containers"|"hold_posts"|"cores"|"places"

---What `game.set_goal` shows.
---@class (exact) Goal
---@field text string # For the players to read.
---@field at? Point # Where it is.
---@field radius? number # Around that point.
---@field seconds? number # Clients count these down.

---What `game.cue` tells.
---@class (exact) Cue
---@field source? Entity # Who did it.
---@field target? Entity # To whom.
---@field amount? number # It is rounded.
---@field at? Point # By default where the target is, or else the source.

---Where a script's damage comes from.
---@class (exact) Damage
---@field source? Entity # A player, an enemy, or one of the game's own entities, which stands for its source.
---@field cause? string # What `hit.cause` is. By default `script`.

---Numbers of a mission's `[movement]`, in its units, that can differ from player to player.
---@class (exact) Movement
---@field speed? number # Of walking.
---@field gravity? number
---@field max_fall_speed? number
---@field jump_height? number
---@field sprint_speed? number
---@field crouch_speed? number
---@field climb_speed? number
---@field dash_speed? number
---@field dash_time? number
---@field dash_cooldown? number
---@field stamina? number
---@field sprint_cost? number
---@field jump_cost? number
---@field dash_cost? number
---@field stamina_recovery? number
---@field stamina_delay? number

---What `game.spawn_pack` spawns. It has either `pack` or `members`.
---@class (exact) PackSpawn
---@field pack? PackName # A pack of the game's content.
---@field members? (EnemyType[]|table<EnemyType, integer>) # `{"crawler", "spitter"}`, or `{crawler = 3, spitter = 1}`.
---@field at? Point # By default, the level's pack spawns in turn.
---@field orders? Orders # By default the named pack's, or `hunt`.
---@field name? string # By default the named pack's, or its first member's type.
---@field respawn? number # Seconds after which a dead member comes back. By default it does not.

---How `game.launch` launches.
---@class (exact) Flight
---@field from Point # Where it starts.
---@field velocity Point # In metres a second.
---@field gravity? number # The downward speed that it gains in a second. By default 0.
---@field seconds? number # After which it lands where it is. By default 5.
---@field source? Entity # A player's meets enemies, an enemy's meets players, and nobody's meets both.
---@field target? Player # At whom an enemy launches it.

---What `game.cast_ray` gives.
---@class (exact) RayHit
---@field position Vec # Where the ray ends.
---@field distance number # From its start.
---@field body Player|Enemy|nil # Nil for the level, cover or a door.

---What `game.find_path` gives.
---@class (exact) Path
---@field corners Vec[] # The start, each turn, and the end.
---@field length number # In metres.

---An upright cylinder, a box, or an area of the level. Feet decide who is in it.
---@class (exact) Area
---@field at? Point # The middle of a cylinder's floor. It also reaches 1 m below.
---@field radius? number # Of the cylinder.
---@field height? number # Of the cylinder. By default 3.
---@field min? Point # One corner of a box.
---@field max? Point # The opposite corner.
---@field level_area? integer # The box around the level's areas of that number.

---The session's own fields: `session.round = 2`.
---@type Session
session = nil

---Makes a vector from three numbers, or from any one point.
---@param x number|Point
---@param y? number
---@param z? number
---@return Vec
function vec(x, y, z) end

---Each registers a function, and may be called only while scripts load. Several functions for one hook run in the order in which they were registered, until one refuses by returning `false` where the hook allows that. What a hook causes is told after it has returned, in the same tick; only `on.damage` is called at once.
---@class Hooks
on = {}

---Play begins. It comes before every other hook.
---@param callback fun()
function on.run_start(callback) end

---The run is won or lost.
---@param callback fun(victory: boolean)
function on.run_end(callback) end

---A stage starts. Stages count from 1.
---@param callback fun(stage: integer)
function on.stage_start(callback) end

---A stage is cleared. Its rewards are paid next.
---@param callback fun(stage: integer)
function on.stage_clear(callback) end

---A player takes a seat, or has one when play begins. One who is `returning` left this run earlier, and has its handle, `data` and fields back.
---@param callback fun(player: Player, returning: boolean)
function on.join(callback) end

---A player gives up its seat. A lost connection is no leaving: see `player.connected`.
---@param callback fun(player: Player)
function on.leave(callback) end

---Every tick, 30 times a second, after the timers that are due.
---@param callback fun()
function on.tick(callback) end

---A player presses the button.
---@param button ButtonName
---@param callback fun(player: Player)
function on.press(button, callback) end

---A player lets the button go, or can no longer act.
---@param button ButtonName
---@param callback fun(player: Player)
function on.release(button, callback) end

---A player is about to fire. Return `false` to hold the shot; it is asked again for as long as the button is held.
---@param callback fun(player: Player, weapon: string): boolean?
function on.fire(callback) end

---A player interacts with what is in its reach, or with nothing. Return `false` to keep the usual thing from happening.
---@param callback fun(player: Player, target: AnyEntity?): boolean?
function on.interact(callback) end

---A player or an enemy is about to take damage. Set `hit.amount` to change it. Damage that is dealt inside this hook does not pass through it again.
---@param callback fun(hit: Hit)
function on.damage(callback) end

---An enemy appears: with the stage, from a script, or by a respawn.
---@param callback fun(enemy: Enemy)
function on.spawn(callback) end

---An enemy has died.
---@param callback fun(enemy: Enemy, killer: Player|Enemy|nil)
function on.death(callback) end

---A player has gone down.
---@param callback fun(player: Player, by: Player|Enemy|nil)
function on.down(callback) end

---A player is up again.
---@param callback fun(player: Player, by: Player?)
function on.revive(callback) end

---Items were taken from a container or a corpse.
---@param callback fun(taker: Player|Enemy, stash: Stash, items: integer)
function on.loot(callback) end

---A door has opened or shut.
---@param callback fun(door: Door, by: Player|Enemy|nil)
function on.door(callback) end

---Someone has come into an area of `game.set_area`.
---@param callback fun(who: Player|Enemy, area: string)
function on.enter(callback) end

---Someone has gone out of an area, or has died or left inside it.
---@param callback fun(who: Player|Enemy, area: string)
function on.exit(callback) end

---A member of a pack sees a player whom no member saw.
---@param callback fun(pack: Pack, player: Player, spotter: Enemy)
function on.contact(callback) end

---No member of the pack sees the player any longer.
---@param callback fun(pack: Pack, player: Player)
function on.contact_lost(callback) end

---An enemy's intent has changed.
---@param callback fun(enemy: Enemy, intent: Intent, before: Intent)
function on.intent(callback) end

---What `game.launch` launched has met a body or the level, or its time is up. It is gone, and its `position` is where it ended.
---@param callback fun(projectile: GameEntity, struck: Player|Enemy|nil)
function on.impact(callback) end

---Reads the run and acts on it. Call these from hooks and timers, not while loading.
---@class Game
game = {}

---Seconds since play began.
---@return number
function game.time() end

---The session's tick, as logs and recordings count it.
---@return integer
function game.tick() end

---The stage that is being played, from 1.
---@return integer
function game.stage() end

---Shows the players a goal, in place of any with that id, until the stage ends. It decides nothing.
---@param id string
---@param goal Goal
function game.set_goal(id, goal) end

---Takes a goal away, if there is one with that id.
---@param id string
function game.clear_goal(id) end

---Changes what completes this stage. A core is at that point, or else at the level's.
---@param goal StageGoal
---@param core? Point
function game.set_stage_goal(goal, core) end

---Clears this stage at the end of the tick. Clearing the last wins the run.
function game.complete_stage() end

---Clears this stage and wins the run, at the end of the tick. The first outcome counts.
function game.win() end

---Loses the run at the end of the tick.
function game.lose() end

---Tells every client that something happened.
---@param name CueName
---@param details? Cue
function game.cue(name, details) end

---Calls the function once, after that long and at least one tick.
---@param seconds number
---@param callback fun()
---@return Timer
function game.after(seconds, callback) end

---Calls the function each time that long has passed, until it is cancelled.
---@param seconds number
---@param callback fun()
---@return Timer
function game.every(seconds, callback) end

---All who have a seat, by seat, even if they are down or disconnected.
---@return Player[]
function game.players() end

---All that live, by id.
---@return Enemy[]
function game.enemies() end

---All of a kind or an enemy type, by id. By default, all of the game's own kinds.
---@param kind? KindOrType
---@return AnyEntity[]
function game.entities(kind) end

---The players, enemies and game's own entities within that distance, nearest first. Walls do not count.
---@param point Point
---@param radius number
---@param kind? KindOrType
---@return (Player|Enemy|GameEntity)[]
function game.near(point, radius, kind) end

---All that exist.
---@return Pack[]
function game.packs() end

---Its members stand on the floor around the point at once. Those who find no room start on top of others, and shuffle clear. It is an error if there is no floor.
---@param pack PackSpawn
---@return Pack
function game.spawn_pack(pack) end

---Packs that hear it take it for the player's, by default the nearest player's.
---@param at Point
---@param range number
---@param player? Player
function game.noise(at, range, player) end

---Places one of the game's own entities. Its owner is told the fields that are `owner_only`.
---@param kind KindName
---@param at Point
---@param owner? Player
---@return GameEntity
function game.spawn(kind, at, owner) end

---Sends one flying until `on.impact`. It does no damage of itself. An enemy can launch one only at a `target` that it sees, and from beside itself. Once that has landed, it can be the `source` of damage to players in sight of it.
---@param kind KindName
---@param flight Flight
---@return GameEntity?
---@return Reason?
function game.launch(kind, flight) end

---Where the level's marker of that name is. It must have one.
---@param name string
---@return Vec
function game.marker(name) end

---Where each marker of a list is, in the level's order.
---@param list MarkerList
---@return Vec[]
function game.markers(list) end

---The nearest place within 2 m at which a player can stand.
---@param point Point
---@return Vec?
function game.floor(point) end

---Whether no wall, cover or shut door is between them. An entity stands for its feet, so pass its `eye`.
---@param from Point
---@param to Point
---@return boolean
function game.line_of_sight(from, to) end

---The first thing that a ray meets: the level, or a standing player or enemy but `ignored`.
---@param from Point
---@param direction Point
---@param range number
---@param ignored? Entity
---@return RayHit?
function game.cast_ray(from, direction, range, ignored) end

---A complete path for an enemy of that type, or else for a player. It comes out of the enemies' budget of paths, of which scripts get half in each tick.
---@param from Point
---@param to Point
---@param type? EnemyType
---@return Path?
---@return Reason?
function game.find_path(from, to, type) end

---The level's door of that name. It must have one.
---@param name string
---@return Door
function game.door(name) end

---All of the level's.
---@return Door[]
function game.doors() end

---Adds an area for `on.enter` and `on.exit`, or moves the one with that name, until the stage ends.
---@param name string
---@param shape Area
function game.set_area(name, shape) end

---Takes an area away, if there is one of that name.
---@param name string
function game.remove_area(name) end

---Those who have entered the area and not gone out, by id. It must have been set.
---@param name string
---@return (Player|Enemy)[]
function game.in_area(name) end

---A point or a direction, in metres, with Y up. It never changes: operators and methods give new ones.
---@class Vec
---@field x number # Along the ground.
---@field y number # Up.
---@field z number # Along the ground.
---@operator add(Point): Vec
---@operator sub(Point): Vec
---@operator mul(number): Vec
---@operator div(number): Vec
---@operator unm: Vec
local vec = {}

---How long it is.
---@return number
function vec:length() end

---The same direction with length 1. Zero stays zero.
---@return Vec
function vec:normalized() end

---In a straight line.
---@param other Point
---@return number
function vec:distance(other) end

---The dot product.
---@param other Point
---@return number
function vec:dot(other) end

---The same with `y` at 0.
---@return Vec
function vec:flat() end

---Each entity has one handle, so handles can be compared and be keys of tables. The fields that the mission declares for its kind are properties too, and can be set: an integer is a whole number, a flag a boolean, a choice a string, and a countdown the seconds left. An entity that is gone keeps its last values, and its methods and fields change nothing, so a late timer is no error.
---@class Entity
---@field id integer # As clients know it. A player's follows from its seat.
---@field kind AnyKind # What it is.
---@field exists boolean # False once it has died, left, landed or been removed, or its stage has ended.
---@field position Vec # Where it stands. Players and the game's own entities are moved by `place`.
---@field data table # For the scripts' own values. Clients never see it.

---Holds the fields that are declared of the session as a whole.
---@class Session: Entity

---A player or an enemy.
---@class Fighter: Entity
---@field health integer # `damage` and `heal` change it.
---@field max_health integer # Its type's, or a player's with its loadout.
---@field eye Vec # Where it sees and shoots from.
---@field facing Vec # A direction of length 1.
local fighter = {}

---Deals damage, rounded, through `on.damage`, and gives the health and shield lost. An enemy is the source of harm only to a player that it sees itself.
---@param amount number
---@param details? Damage
---@return integer
---@return Reason?
function fighter:damage(amount, details) end

---Adds health, rounded and up to the maximum, and gives what was gained. A player who is down gains none.
---@param amount number
---@return integer
---@return Reason?
function fighter:heal(amount) end

---For that long an enemy does nothing, and a player only aims.
---@param seconds number
---@return boolean
---@return Reason?
function fighter:stun(seconds) end

---It keeps its handle through stages, and if it returns.
---@class Player: Fighter
---@field items integer # How many it has looted.
---@field seat integer # From 0.
---@field loadout string # The id of its loadout, or an empty string.
---@field weapon string # The name of the weapon in its hands.
---@field shield integer # `damage` and `add_shield` change it.
---@field max_shield integer # With its loadout's scaling.
---@field down boolean # Until it is revived.
---@field connected boolean # If not, it keeps its seat but is no target.
---@field aim Vec # The same as `facing`.
---@field crouched boolean # Whether it crouches.
---@field airborne boolean # Whether it jumps or falls.
---@field sprinting boolean # Whether it sprints.
---@field dashing boolean # Whether it dashes.
---@field climbing boolean # Whether it is on a ladder.
---@field kills integer # In this run.
---@field damage_dealt integer # In this run.
---@field damage_taken integer # In this run.
---@field downs integer # How often it has gone down in this run.
---@field revives integer # How often it has revived others in this run.
---@field rewards integer # What it has been paid in this run. `reward` adds to it.
local player = {}

---Whether it holds the button, and can act.
---@param button ButtonName
---@return boolean
function player:holds(button) end

---Like `heal`, for the shield.
---@param amount number
---@return integer
---@return Reason?
function player:add_shield(amount) end

---Stands it up, by default with the mission's `revive_health`. False unless it was down.
---@param health? number
---@param by? Player
---@return boolean
---@return Reason?
function player:revive(health, by) end

---Adds to what it is paid when this stage is cleared.
---@param amount number
---@return boolean
---@return Reason?
function player:reward(amount) end

---After `notice` seconds it moves by the mission's numbers with these in their place, so `{}` restores them. The default, a third of a second, lets its client hear in time and predict without error.
---@param numbers Movement
---@param notice? number
---@return boolean
---@return Reason?
function player:set_movement(numbers, notice) end

---Puts it on the floor nearest to the point.
---@param at Point
---@return boolean
---@return Reason?
function player:place(at) end

---One life of a pack's member. An order shows in the enemy's "why", with the script's file and line and the `reason`.
---@class Enemy: Fighter
---@field type EnemyType # `set_type` changes it.
---@field pack Pack # That it belongs to.
---@field intent Intent # What it means to do.
---@field action Action # What it is busy with.
---@field target? Player # Whom its pack is after.
local enemy = {}

---Whether it has contact with the player itself.
---@param player Player
---@return boolean
function enemy:sees(player) end

---It walks to the point, and does nothing else for that long. It still sees for its pack.
---@param at Point
---@param seconds number
---@param reason? string
---@return boolean
---@return Reason?
function enemy:go_to(at, seconds, reason) end

---It stands, and does nothing else for that long.
---@param seconds number
---@param reason? string
---@return boolean
---@return Reason?
function enemy:hold(seconds, reason) end

---Ends `go_to` or `hold`.
---@param reason? string
---@return boolean
---@return Reason?
function enemy:resume(reason) end

---A disabled enemy sees nothing and does nothing. It can still be hurt.
---@param enabled boolean
---@param reason? string
---@return boolean
---@return Reason?
function enemy:set_enabled(enabled, reason) end

---It keeps its health, up to the new type's.
---@param type EnemyType
---@param reason? string
---@return boolean
---@return Reason?
function enemy:set_type(type, reason) end

---Takes it away, with no death and no corpse.
---@return boolean
---@return Reason?
function enemy:remove() end

---Enemies who share a target, and what they know of it. Like an entity it has one handle, which is safe to use once it is gone.
---@class Pack
---@field name string # Several packs may share one.
---@field exists boolean # Whether it has a living member, or one that waits for a respawn.
---@field data table # For the scripts' own values. Clients never see it.
local pack = {}

---Those that live.
---@return Enemy[]
function pack:members() end

---Changes what it does while it knows of nobody. A guarding pack goes to `post` first.
---@param orders Orders
---@param post? Point
---@param reason? string
---@return boolean
---@return Reason?
function pack:set_orders(orders, post, reason) end

---It hears the player at the point, by default where the player is, however far that is. It gains no contact, so it must still see the player to attack.
---@param player Player
---@param at? Point
---@param reason? string
---@return boolean
---@return Reason?
function pack:alert(player, at, reason) end

---One of the level's.
---@class Door: Entity
---@field name string # As the level has it, or an empty string.
---@field is_open boolean # `open` and `shut` change it.
---@field is_locked boolean # `lock` and `unlock` change it.
local door = {}

---Opens it, even if it is locked.
---@return boolean
---@return Reason?
function door:open() end

---Shuts it, even if it is locked. False if someone is in the way.
---@return boolean
---@return Reason?
function door:shut() end

---Only scripts move a locked door, and enemies go round it while it is shut.
---@return boolean
---@return Reason?
function door:lock() end

---Players and enemies can move it again.
---@return boolean
---@return Reason?
function door:unlock() end

---A container or a corpse.
---@class Stash: Entity
---@field items integer # How many it holds.

---Of a kind that the mission declares. It blocks nothing, and ends with its stage.
---@class GameEntity: Entity
---@field source Player|Enemy|nil # Who launched it or owns it.
---@field facing Vec # A level direction of length 1: the way that it was launched, or that `place` last moved it.
---@field velocity Vec # In metres a second. Zero unless it was launched.
local game_entity = {}

---Moves it to the point, and turns it to face the way that it moved.
---@param at Point
---@return boolean
---@return Reason?
function game_entity:place(at) end

---Takes it away, with no impact.
---@return boolean
---@return Reason?
function game_entity:remove() end

---What `on.damage` is given.
---@class Hit
---@field target Player|Enemy # Who is hit.
---@field source Player|Enemy|nil # Who deals it. Nil if nobody does, or it has gone since it fired.
---@field amount number # The damage. It is rounded when it is set, and none is done at 0 or less.
---@field cause string # A weapon's name; `strike`, `lunge`, `bolt` or `shell`; or a script's own word.

---Timers last through stages. Those that are due in one tick run in the order in which they were made. At most 4096 run at a time.
---@class Timer
---@field seconds_left? number # Until it next runs, or nil if it never will.
local timer = {}

---Stops it. False if it had ended already.
---@return boolean
function timer:cancel() end
