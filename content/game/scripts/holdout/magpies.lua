-- When its pack sees a player, one magpie stands and calls. If it lives through that, help comes.
local tuning = require("holdout.tuning")
local waves = require("holdout.waves")

---@param magpie Enemy
---@param player Player
local function call_for_help(magpie, player)
  local seen_at = player.position
  magpie.calling = true
  magpie:hold(tuning.magpie.call_seconds, "it calls for help")
  game.cue("screech", { source = magpie, target = player, at = magpie })
  game.after(tuning.magpie.call_seconds, function()
    if not magpie.exists then return end
    magpie.calling = false
    waves.send_pack(tuning.magpie.help)
    for _, pack in ipairs(game.packs()) do pack:alert(player, seen_at, "a magpie called") end
  end)
end

on.contact(function(pack, player)
  if pack.data.has_called then return end
  for _, member in ipairs(pack:members()) do
    if member.type == "magpie" then
      pack.data.has_called = true
      call_for_help(member, player)
      return
    end
  end
end)
