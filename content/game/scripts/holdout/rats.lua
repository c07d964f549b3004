-- Rats ignore the players and make for the feast. One that is hurt flees, once, and then comes back.
local feast = require("holdout.feast")
local tuning = require("holdout.tuning")

---@param rat Enemy
local function go_and_eat(rat)
  rat.fleeing = false
  rat:go_to(feast.place_to_eat(), tuning.seconds, "it smells the feast")
end

---@param rat Enemy
local function flee(rat)
  rat.fleeing = true
  rat:go_to(rat.data.drain, tuning.seconds, "it is hurt, and flees")
  game.after(tuning.rat.flee_seconds, function() go_and_eat(rat) end)
end

on.spawn(function(enemy)
  if enemy.type ~= "rat" then return end
  enemy.data.drain = enemy.position
  go_and_eat(enemy)
end)

on.damage(function(hit)
  local rat = hit.target
  if rat.kind ~= "enemy" or rat.type ~= "rat" or rat.data.has_fled then return end
  rat.data.has_fled = true
  flee(rat)
end)
