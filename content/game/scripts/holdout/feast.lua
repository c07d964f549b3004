-- The point to defend. Rats that reach it eat it, and the run is lost with its last portion.
local tuning = require("holdout.tuning")

local feast = {}

local function let_rats_eat()
  local bites = 0
  for _, who in ipairs(game.in_area("feast")) do
    if who.kind == "enemy" and who.type == "rat" and not who.fleeing then bites = bites + 1 end
  end
  session.feast = math.max(0, session.feast - bites)
  if session.feast == 0 then game.lose() end
end

function feast.lay()
  local radius = tuning.feast.radius
  session.feast = tuning.feast.portions
  game.spawn("feast", "feast")
  game.set_area("feast", { at = "feast", radius = radius })
  game.set_goal("feast", {
    text = "Keep the rats off the feast",
    at = "feast",
    radius = radius,
    seconds = tuning.seconds,
  })
  game.every(tuning.feast.bite_seconds, let_rats_eat)
end

---A place at the feast, at random, so that rats do not queue for one spot.
---@return Vec
function feast.place_to_eat()
  local offset = vec(math.random() - 0.5, 0, math.random() - 0.5):normalized()
  return game.marker("feast") + offset * (tuning.feast.radius / 2)
end

return feast
