packraid_folder(world . PUBLIC packraid_core PRIVATE recast embree)
# Nothing reads errno or the floating-point flags. Saying so changes no number, and lets loops be vectorised.
target_compile_options(packraid_world PRIVATE -fno-math-errno -fno-trapping-math)
