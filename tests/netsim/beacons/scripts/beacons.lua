on.stage_start(function()
  game.door("gate"):lock()
  game.spawn("beacon", vec(-4, 0, 3))
  game.set_goal("light", { text = "Light the beacon", at = vec(4, 0, 3), seconds = 60 })
end)

on.join(function(player)
  player.flares = 3 + player.seat
  player.trade = player.loadout
end)

on.interact(function(player, target)
  if target and target.kind == "beacon" then
    target.lit = true
    player.flares = player.flares - 1
    session.marks = session.marks + 1
    game.cue("flash", { source = player, target = target, amount = 7 })
    game.clear_goal("light")
    local gate = game.door("gate")
    gate.marks = 5
    gate:open()
  elseif target and target.kind == "crate" then
    target:remove()
    player.flares = player.flares + 10
  end
end)

on.press("charge", function(player) player.flares = player.flares + 1 end)

on.press("blink", function(player)
  player:place("vault")
  player:set_movement({ speed = 12 })
  player.haste = 20
end)

on.press("stumble", function(player)
  player:stun(0.5)
  player:damage(80)
  game.after(0.2, function() player:heal(10) end)
end)

on.press("faint", function(player)
  player:damage(100000)
  game.spawn("crate", vec(5, 0, 6))
end)

on.press("summon", function()
  local members = game.spawn_pack({ members = { crawler = 3 }, at = "den" }):members()
  members[1].marks = 2
  members[1]:hold(30, "it guards the den")
  members[2]:remove()
  members[3]:set_type("spitter")
  members[3]:set_enabled(false)
  game.after(0.2, function() members[3]:set_enabled(true) end)
end)

-- One of the three comes on a tick on which enemies look about, and so attacks at once.
on.press("ambush", function()
  for tick = 1, 3 do
    game.after(tick / 30, function() game.spawn_pack({ members = { "spitter" }, at = vec(2 * tick - 4, 0, 1) }) end)
  end
end)

-- On the very tick on which an attack begins, its maker is gone.
on.intent(function(enemy)
  if enemy.action == "windup" then
    enemy:remove()
  end
end)

local function explode() error("the <fuse> was wet") end
on.press("explode", function() explode() end)

on.press("chatter", function()
  for line = 1, 60 do
    game.after(line / 30, function()
      session.marks = line
      print("\27[2Jline " .. line)
    end)
  end
end)
