packraid_folder(content_levels . PUBLIC packraid_world packraid_movement packraid_content_files
                PRIVATE packraid_session assimp::assimp draco::draco meshoptimizer::meshoptimizer OpenSSL::Crypto
                        $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
