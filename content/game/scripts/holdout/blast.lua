-- What grenades, skunks and the medic share: who is near a point and not behind a wall.
local blast = {}

---@param centre Vec
---@param radius number
---@param kind "player"|"enemy"
---@return (Player|Enemy)[]
function blast.exposed(centre, radius, kind)
  local found = {}
  for _, who in ipairs(game.near(centre, radius, kind)) do
    if game.line_of_sight(centre, who.eye) then found[#found + 1] = who end
  end
  return found
end

---Hurts those of one kind who are exposed: fully at the centre, and half as much at the edge.
---@param centre Vec
---@param power { radius: number, damage: integer }
---@param kind "player"|"enemy"
---@param how { source: Player?, cause: string }
function blast.hurt(centre, power, kind, how)
  for _, who in ipairs(blast.exposed(centre, power.radius, kind)) do
    local share = 1 - centre:distance(who.position) / power.radius / 2
    who:damage(math.ceil(power.damage * share), how)
  end
end

return blast
