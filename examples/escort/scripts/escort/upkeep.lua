-- Enemies beside the cart wear it down, and a player who holds interact there repairs it.
local cart = require("escort.cart")

local BEAT = 0.5 -- Seconds between reckonings.
local WEAR = 2   -- For each enemy in each beat.
local REPAIR = 5 -- For each player in each beat.
local REACH = 4

local function reckon()
  local condition = cart.entity.condition - WEAR * #cart.attackers()
  for _, player in ipairs(game.near(cart.entity, REACH, "player")) do
    -- A field's `max` limits nothing, so the limit is kept here.
    local amount = math.min(REPAIR, 100 - condition)
    if amount > 0 and player:holds("interact") and not player.burdened then
      condition = condition + amount
      game.cue("repaired", { source = player, target = cart.entity, amount = amount })
    end
  end
  cart.entity.condition = math.max(condition, 0)
  if condition <= 0 then game.lose() end
end

-- Timers last through stages, so this one starts with the run and not with each stage.
on.run_start(function() game.every(BEAT, reckon) end)
