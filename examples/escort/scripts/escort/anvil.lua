-- An anvil slows whoever carries it, and pays a bonus once it is on the cart.
local cart = require("escort.cart")
local routes = require("escort.routes")

local BONUS = 25
local REACH = 2
-- Every gait is listed, or a carrier could sprint or dash at full speed.
local BURDENED = { speed = 2, sprint_speed = 2, crouch_speed = 1, dash_speed = 2 }

local function set_burdened(player, burdened)
  player.burdened = burdened
  player:set_movement(burdened and BURDENED or {})
end

local function drop(player)
  if not player.burdened then return end
  set_burdened(player, false)
  game.spawn("anvil", player.position)
end

on.stage_start(function(stage)
  if routes[stage].anvil then game.spawn("anvil", routes[stage].anvil) end
end)

on.interact(function(player, target)
  if not target or target.kind ~= "anvil" or player.burdened then return end
  target:remove()
  set_burdened(player, true)
end)

on.tick(function()
  for _, player in ipairs(game.near(cart.entity, REACH, "player")) do
    if player.burdened then
      set_burdened(player, false)
      player:reward(BONUS)
      game.cue("loaded", { source = player, target = cart.entity })
    end
  end
end)

on.down(drop)
on.leave(drop)

-- One who returns has its old fields back, but the anvil stayed behind.
on.join(function(player, returning)
  if returning then set_burdened(player, false) end
end)
