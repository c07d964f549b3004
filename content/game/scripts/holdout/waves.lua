-- Brings enemies in: packs that grow with the party, from each open drain in turn.
local party = require("holdout.party")
local tuning = require("holdout.tuning")

local waves = {}

local drains = {}
local turn = 0

---The members of a pack for this party, or as many of them as there is room for.
---@param counts table<string, integer> For one player, by enemy type.
---@return string[]
local function members_for_party(counts)
  local scale = tuning.party_scale[math.min(party.size(), #tuning.party_scale)]
  local room = tuning.max_enemies - #game.enemies()
  local members = {}
  for enemy_type, count in pairs(counts) do
    for _ = 1, math.min(math.floor(count * scale + 0.5), room - #members) do
      members[#members + 1] = enemy_type
    end
  end
  return members
end

---@param counts table<string, integer> For one player, by enemy type.
function waves.send_pack(counts)
  local members = members_for_party(counts)
  if #members == 0 or #drains == 0 then return end
  turn = turn % #drains + 1
  game.spawn_pack({ members = members, at = drains[turn], orders = "hunt" })
end

---@param wave { drain: string, packs: table<string, integer>[] }
function waves.send(wave)
  drains[#drains + 1] = wave.drain
  turn = #drains - 1 -- The first pack comes by the new way.
  for place, counts in ipairs(wave.packs) do
    game.after((place - 1) * tuning.pack_gap_seconds, function() waves.send_pack(counts) end)
  end
end

return waves
