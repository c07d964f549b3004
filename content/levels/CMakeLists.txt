packraid_folder(content_levels . PUBLIC packraid_world packraid_content_files
                PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer OpenSSL::Crypto
                        $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
