-- Holdout: keep the feast for three minutes. This file is the run's timetable.
local bonuses = require("holdout.bonuses")
local feast = require("holdout.feast")
local supplies = require("holdout.supplies")
local tuning = require("holdout.tuning")
local waves = require("holdout.waves")

-- These only register hooks.
require("holdout.ammo")
require("holdout.grenades")
require("holdout.medic")
require("holdout.magpies")
require("holdout.rats")
require("holdout.skunks")

---@param number integer Of the wave that comes next.
local function begin_break(number)
  bonuses.end_wave()
  supplies.open_room(tuning.waves[number])
  game.set_goal("wave", { text = ("Wave %d is coming"):format(number), seconds = tuning.break_seconds })
end

---@param number integer
local function begin_wave(number)
  session.wave = number
  game.clear_goal("wave")
  bonuses.begin_wave()
  waves.send(tuning.waves[number])
end

on.stage_start(function()
  feast.lay()
  supplies.lock_rooms()
  for number, wave in ipairs(tuning.waves) do
    if wave.door then
      game.after(wave.starts - tuning.break_seconds, function() begin_break(number) end)
    end
    game.after(wave.starts, function() begin_wave(number) end)
  end
  game.after(tuning.seconds, function()
    bonuses.end_wave()
    game.win()
  end)
end)
