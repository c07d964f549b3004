-- One route for each stage. A place is a vector or the name of a marker of that stage's level.
-- An ambush is sprung once the cart has rolled `after` metres.
return {
  { -- The yard.
    from = vec(0, 0, 17), to = "garage",
    anvil = vec(-7, 0, 24), lookout = "woodpile",
    ambushes = { { after = 8, at = "garage", wreckers = 2 } },
  },
  { -- The warehouse.
    from = vec(-24, 0, 16), to = "parcel",
    ambushes = { { after = 5, at = "parcel", wreckers = 3 } },
  },
}
