-- The medic's heal: everyone near and in sight gains health, the medic too, and whoever is down gets up.
local blast = require("holdout.blast")
local party = require("holdout.party")
local tuning = require("holdout.tuning")

local heal = tuning.heal

---@param patient Player
---@param medic Player
---@return integer health That it gained.
local function tend(patient, medic)
  if not patient.connected then return 0 end -- Nobody recovers in safety while away.
  if patient:revive(heal.health, medic) then return heal.health end
  return (patient:heal(heal.health))
end

on.press("heal", function(medic)
  if not party.class_of(medic).heals or medic.next_heal > 0 then return end
  local given = 0
  for _, patient in ipairs(blast.exposed(medic.eye, heal.radius, "player")) do
    given = given + tend(patient, medic)
  end
  if given == 0 then return end -- A heal that nobody needed is not spent.
  medic.next_heal = heal.cooldown
  game.cue("first_aid", { source = medic, amount = given, at = medic.position })
end)
