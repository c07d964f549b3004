packraid_folder(content_sessions . PUBLIC packraid_session packraid_content_files
                PRIVATE packraid_content_levels packraid_scripting)
