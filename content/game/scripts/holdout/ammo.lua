-- Ammunition: shots spend a magazine, which is reloaded from the spare rounds.
local tuning = require("holdout.tuning")

local ammo = tuning.ammo

---@param player Player
local function fill_magazine(player)
  local room = ammo.magazine - player.ammo
  if player.spare > 0 then
    local rounds = math.min(room, player.spare)
    player.ammo, player.spare = player.ammo + rounds, player.spare - rounds
  else
    player.ammo = math.max(player.ammo, ammo.scrounged)
  end
end

---@param player Player
local function reload(player)
  local most = player.spare > 0 and ammo.magazine or ammo.scrounged
  if player.data.reload or player.ammo >= most then return end
  local seconds = player.spare > 0 and ammo.reload_seconds or ammo.scrounge_seconds
  player.reloading = seconds
  player.data.reload = game.after(seconds, function()
    player.data.reload = nil
    fill_magazine(player)
  end)
end

on.press("reload", reload)

on.fire(function(player, weapon)
  if player.data.reload then return false end
  local rounds = ammo.rounds_a_shot[weapon]
  if player.ammo < rounds then
    reload(player)
    return false
  end
  player.ammo = player.ammo - rounds
end)

-- Nobody reloads in safety while away.
on.leave(function(player)
  if player.data.reload then player.data.reload:cancel() end
  player.data.reload = nil
end)

on.join(function(player)
  player.reloading = 0
end)
