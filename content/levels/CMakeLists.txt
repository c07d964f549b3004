packraid_folder(content_levels . PUBLIC packraid_world packraid_content_files PRIVATE assimp::assimp)
