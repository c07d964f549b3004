-- Escort: bring a cart to the end of each stage's route. Each module registers its own hooks.
require("escort.cart")   -- Rolls while someone is near, and ends the stage.
require("escort.upkeep") -- Enemies wear the cart down, and players repair it.
require("escort.ambush") -- Packs wait along the route.
require("escort.anvil")  -- Heavy cargo, for a bonus.
require("escort.decoy")  -- A thrown can that lures enemies.
