packraid_folder(pack . PUBLIC packraid_squad)
