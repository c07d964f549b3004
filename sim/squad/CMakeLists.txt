packraid_folder(squad . PUBLIC packraid_world)
