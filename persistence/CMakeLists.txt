packraid_folder(persistence . PUBLIC packraid_core PRIVATE SQLite::SQLite3)
