-- A grenade flies in an arc, and explodes where it lands. It hurts only enemies.
local blast = require("holdout.blast")
local tuning = require("holdout.tuning")

local grenade = tuning.grenade

on.press("grenade", function(player)
  if player.grenades == 0 then return end
  player.grenades = player.grenades - 1
  game.launch("grenade", {
    from = player.eye,
    velocity = player.aim * grenade.speed + vec(0, grenade.lift, 0),
    gravity = grenade.gravity,
    seconds = grenade.fuse_seconds,
    source = player,
  })
end)

on.impact(function(projectile)
  if projectile.kind ~= "grenade" then return end
  local centre = projectile.position
  game.cue("blast", { source = projectile.source, at = centre })
  game.noise(centre, grenade.noise, projectile.source)
  blast.hurt(centre, grenade, "enemy", { source = projectile.source, cause = "grenade" })
end)
