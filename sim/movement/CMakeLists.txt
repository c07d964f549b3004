packraid_folder(movement . PUBLIC packraid_core)
packraid_standard_only(movement)
# Nothing reads errno or the floating-point flags. Saying so changes no number.
target_compile_options(packraid_movement PRIVATE -fno-math-errno -fno-trapping-math)
