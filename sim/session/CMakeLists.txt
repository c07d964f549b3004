packraid_folder(session . PUBLIC packraid_pack)
