-- A skunk explodes when it dies, and dies when it strikes. Shoot it early, and among its friends.
local blast = require("holdout.blast")
local tuning = require("holdout.tuning")

on.damage(function(hit)
  local skunk = hit.source
  if not skunk or skunk.kind ~= "enemy" or skunk.type ~= "skunk" then return end
  skunk:damage(skunk.health, { cause = "stink" })
end)

on.death(function(enemy, killer)
  if enemy.type ~= "skunk" then return end
  game.cue("stink", { source = enemy, at = enemy })
  blast.hurt(enemy.eye, tuning.skunk, "player", { cause = "stink" })
  blast.hurt(enemy.eye, tuning.skunk, "enemy", { source = killer, cause = "stink" })
end)
