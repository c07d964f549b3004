packraid_folder(world . PUBLIC packraid_core PRIVATE recast embree)
