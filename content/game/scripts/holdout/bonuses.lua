-- A bonus for each wave, to those who were there from its start to its end.
local tuning = require("holdout.tuning")

local bonuses = {}

---@type table<Player, true>
local stayed = {}
local feast_at_start = 0

function bonuses.begin_wave()
  feast_at_start = session.feast
  stayed = {}
  for _, player in ipairs(game.players()) do stayed[player] = true end
end

function bonuses.end_wave()
  local amount = tuning.bonus.wave
  if session.feast == feast_at_start then amount = amount + tuning.bonus.feast_untouched end
  for player in pairs(stayed) do player:reward(amount) end
  stayed = {}
end

on.leave(function(player)
  stayed[player] = nil
end)

return bonuses
