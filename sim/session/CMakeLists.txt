packraid_folder(session . PUBLIC packraid_pack packraid_movement)
target_compile_options(packraid_session PRIVATE -fno-math-errno)  # Rounding is then one instruction.
