-- The locked rooms. One opens in each break, with a crate in it that has a share for each player.
local party = require("holdout.party")
local tuning = require("holdout.tuning")

local supplies = {}

---The doors stay locked once they are open, so that nobody shuts a wave out.
function supplies.lock_rooms()
  for _, door in ipairs(game.doors()) do door:lock() end
end

---@param room { door: string, shelf: string }
function supplies.open_room(room)
  game.door(room.door):open()
  local crate = game.spawn("crate", room.shelf)
  crate.shares = party.size()
  crate.data.goal = room.door
  game.set_goal(room.door, { text = "Fetch supplies from the " .. room.door, at = crate })
end

on.interact(function(player, crate)
  if not crate or crate.kind ~= "crate" then return end
  local class = party.class_of(player)
  if player.spare == class.spare and player.grenades == class.grenades then return end

  player.spare = math.min(class.spare, player.spare + tuning.crate.spare)
  player.grenades = math.min(class.grenades, player.grenades + tuning.crate.grenades)
  game.cue("resupply", { source = crate, target = player, at = crate })
  crate.shares = crate.shares - 1
  if crate.shares == 0 then
    game.clear_goal(crate.data.goal)
    crate:remove()
  end
end)

return supplies
