-- The game's scripts, as scripts/lint checks them. `packraid check` knows the names inside the API's tables.
std = "lua54"
max_line_length = 120
read_globals = { "game", "on", "vec" }
globals = { "session" }
