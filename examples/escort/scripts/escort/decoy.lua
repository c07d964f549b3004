-- A thrown can clatters where it lands, and packs that hear it go to look.
local COOLDOWN = 6
local THROW_SPEED = 14
local LOFT = vec(0, 4, 0)
local HEARD_WITHIN = 35

on.press("decoy", function(player)
  if player.next_can > 0 then return end
  player.next_can = COOLDOWN
  game.launch("can", {
    from = player.eye, velocity = player.aim * THROW_SPEED + LOFT, gravity = 12, source = player,
  })
end)

on.impact(function(can)
  if can.kind ~= "can" then return end
  game.noise(can.position, HEARD_WITHIN, can.source)
  game.cue("clatter", { source = can.source, at = can.position })
end)
