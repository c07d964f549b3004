// Writes api.ts and constants.ts into FOLDER. The build runs it: see console/CMakeLists.txt.
#include <google/protobuf/descriptor.pb.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "console/codegen/typescript.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::codegen {
namespace {

namespace pb = google::protobuf;

Status write_module(const std::filesystem::path& path, const std::string& text) {
  if (std::ofstream file(path); file << text << std::flush) return {};
  return fail("BAD_ARGUMENT", "{} cannot be written", path.string());
}

Status generate(const std::filesystem::path& descriptors, const std::filesystem::path& folder) {
  pb::FileDescriptorSet set;
  if (std::ifstream file(descriptors, std::ios::binary); !file || !set.ParseFromIstream(&file))
    return fail("BAD_ARGUMENT", "{} is not a descriptor set from protoc", descriptors.string());

  pb::DescriptorPool pool;
  std::vector<const pb::FileDescriptor*> own_files;
  for (const pb::FileDescriptorProto& described : set.file()) {
    const pb::FileDescriptor* file = pool.BuildFile(described);
    if (file == nullptr) return fail("BAD_ARGUMENT", "{} needs protoc's --include_imports", described.name());
    if (file->package() == "packraid.v1") own_files.push_back(file);
  }
  const std::string api = TRY(api_module(own_files));
  TRY(write_module(folder / "api.ts", api));
  return write_module(folder / "constants.ts", constants_module());
}

}  // namespace
}  // namespace packraid::codegen

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "Usage: typescript_codegen DESCRIPTOR_SET FOLDER\n";
    return 2;
  }
  const packraid::Status done = packraid::codegen::generate(argv[1], argv[2]);
  if (!done) std::cerr << done.error().message << '\n';
  return done ? 0 : 2;
} catch (const std::exception& bug) {
  std::cerr << bug.what() << '\n';
  return 1;
}
