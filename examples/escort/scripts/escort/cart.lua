-- The cart follows a path while a player is near it and no enemy is.
local routes = require("escort.routes")

local SPEED = 2.5       -- Metres a second.
local ESCORT_RANGE = 4  -- A standing player this near keeps it rolling.
local BLOCK_RANGE = 2.5 -- An enemy this near stops it.
local STEP = SPEED / 30 -- Metres a tick.

-- `entity` is this stage's cart, and `rolled` the metres that it has come.
local cart = { entity = nil, rolled = 0 }
local corners -- Those of the path that are still ahead, or nil until it is found.

-- The enemies that are near enough to stop the cart and harm it.
function cart.attackers()
  return game.near(cart.entity, BLOCK_RANGE, "enemy")
end

local function escorted()
  for _, player in ipairs(game.near(cart.entity, ESCORT_RANGE, "player")) do
    -- The anvil's carrier does not count: it is slower than the cart, and would never catch up.
    if player.connected and not player.down and not player.burdened then return true end
  end
  return false
end

-- Searches are rationed, so one may have to wait for a later tick.
local function find_corners()
  local path, reason = game.find_path(cart.entity, routes[game.stage()].to)
  assert(path or reason == "PATH_BUDGET_SPENT", "the cart has no path to the end of its route")
  return path and path.corners
end

local function roll()
  local ahead = corners[1] - cart.entity.position
  local step = math.min(STEP, ahead:length())
  cart.entity:place(cart.entity.position + ahead:normalized() * step)
  cart.rolled = cart.rolled + step
  if step < STEP then table.remove(corners, 1) end
  if #corners == 0 then game.complete_stage() end
end

on.stage_start(function(stage)
  local route = routes[stage]
  cart.entity, cart.rolled, corners = game.spawn("cart", route.from), 0, nil
  cart.entity.condition = 100
  game.set_goal("deliver", { text = "Stay by the cart until it gets here", at = route.to, radius = 2 })
end)

on.tick(function()
  corners = corners or find_corners()
  cart.entity.rolling = corners ~= nil and escorted() and #cart.attackers() == 0
  if cart.entity.rolling then roll() end
end)

return cart
