-- A lookout stands by the road, and wreckers rush the cart at each checkpoint.
local cart = require("escort.cart")
local routes = require("escort.routes")

local sprung = 0 -- How many of this stage's ambushes have been.

on.stage_start(function(stage)
  sprung = 0
  local post = routes[stage].lookout
  if post then game.spawn_pack({ members = { "lookout" }, at = post, orders = "guard" }) end
end)

on.tick(function()
  local ambush = routes[game.stage()].ambushes[sprung + 1]
  if not ambush or cart.rolled < ambush.after then return end
  sprung = sprung + 1
  game.spawn_pack({ members = { wrecker = ambush.wreckers }, at = ambush.at })
  game.cue("ambush", { at = ambush.at })
end)

-- The pack AI hunts only players. So wreckers are ordered to the cart, again and again as it moves.
local function send_wreckers()
  for _, enemy in ipairs(game.entities("wrecker")) do
    if not enemy.data.provoked then
      enemy:go_to(cart.entity, 1, "to wreck the cart")
    end
  end
end

on.run_start(function() game.every(0.5, send_wreckers) end)

-- A wrecker that is hurt forgets the cart, and fights as any enemy does.
on.damage(function(hit)
  if hit.target.kind == "enemy" then hit.target.data.provoked = true end
end)
