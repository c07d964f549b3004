-- Every number of holdout's rules. Times are in seconds and distances in metres. Enemies, loadouts and all
-- that clients are told are in missions/holdout.toml.
return {
  seconds = 180,

  feast = { portions = 100, radius = 3, bite_seconds = 2 }, -- Each rat eats one portion at a bite.

  -- By the id of the loadout. `spare` and `grenades` are what it starts with, and the most that it carries.
  classes = {
    gunner = { spare = 150, grenades = 3, movement = { speed = 4.4, sprint_speed = 6.5 } },
    medic = { spare = 120, grenades = 1, movement = { speed = 5.8, sprint_speed = 8.5 }, heals = true },
  },

  ammo = {
    magazine = 30,
    rounds_a_shot = { rifle = 1, scattergun = 3, zapper = 0 },
    reload_seconds = 1.5,
    -- A player with no spare rounds scrounges a few, slowly, so that nobody is left helpless.
    scrounge_seconds = 3,
    scrounged = 15,
  },

  grenade = { speed = 14, lift = 2, gravity = 12, fuse_seconds = 2, radius = 4.5, damage = 90, noise = 40 },
  heal = { radius = 7, health = 45, cooldown = 12 },
  crate = { spare = 120, grenades = 2 }, -- In one share.

  rat = { flee_seconds = 4 },
  magpie = { call_seconds = 2, help = { crawler = 2 } },
  skunk = { radius = 3.5, damage = 45 },

  -- Packs are written for one player, and multiplied by this for one, for two, and so on.
  party_scale = { 1, 1.8, 2.5, 3.2 },
  max_enemies = 32,
  pack_gap_seconds = 7,
  break_seconds = 12, -- Before each wave that has a door.

  -- Each wave adds a drain to those from which enemies come. Its door opens in the break before it.
  waves = {
    {
      starts = 5,
      drain = "lane_drain",
      packs = { { crawler = 2 }, { rat = 2 }, { crawler = 1, magpie = 1 } },
    },
    {
      starts = 50,
      door = "bakery",
      shelf = "bakery_shelf",
      drain = "bakery_drain",
      packs = { { crawler = 2, skunk = 1 }, { rat = 3 }, { crawler = 1, spitter = 2 } },
    },
    {
      starts = 95,
      door = "garage",
      shelf = "garage_shelf",
      drain = "garage_drain",
      packs = { { skunk = 2 }, { crawler = 2, magpie = 1 }, { rat = 3 }, { crawler = 2, spitter = 1 } },
    },
    {
      starts = 140,
      door = "laundry",
      shelf = "laundry_shelf",
      drain = "laundry_drain",
      packs = { { crawler = 3 }, { rat = 3 }, { skunk = 2, magpie = 1 }, { rat = 2 }, { crawler = 1, lobber = 1 } },
    },
  },

  -- Paid with the victory, for each wave that a player stayed through.
  bonus = { wave = 40, feast_untouched = 20 },
}
