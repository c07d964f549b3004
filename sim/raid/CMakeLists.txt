packraid_folder(raid . PUBLIC packraid_core)
