-- Who plays: each player's class and kit, and the size of party that the waves are made for.
local tuning = require("holdout.tuning")

local party = {}

local present = 0
-- The most players that there have been at once. It never falls, so leaving does not thin the waves.
local size = 0

---@return integer
function party.size()
  return math.max(size, 1)
end

---@param player Player
---@return { spare: integer, grenades: integer, movement: table, heals: boolean? }
function party.class_of(player)
  return tuning.classes[player.class]
end

on.join(function(player, returning)
  player.class = player.loadout
  local class = party.class_of(player)
  player:set_movement(class.movement)

  present = present + 1
  local adds_to_party = present > size
  size = math.max(size, present)
  if returning then return end -- It has its fields back, as it left them.

  if adds_to_party then
    player.ammo, player.spare, player.grenades = tuning.ammo.magazine, class.spare, class.grenades
  elseif class.heals then
    -- It takes a leaver's place, and may be that leaver under another name. So it brings nothing new.
    player.next_heal = tuning.heal.cooldown
  end
end)

on.leave(function()
  present = present - 1
end)

return party
