packraid_folder(pack . PUBLIC packraid_world)
