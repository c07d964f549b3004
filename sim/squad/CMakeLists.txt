packraid_folder(squad . PUBLIC packraid_world packraid_views)
