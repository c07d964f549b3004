#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/core/vec.hpp"

namespace packraid::content::gltf {

using Json = nlohmann::json;

/// The value at `key`, or null.
const Json& member(const Json& object, std::string_view key);
/// The data of one of an object's extensions, or null.
const Json& extension(const Json& object, std::string_view name);
/// An index, count or size. Null gives `fallback`; anything else but a whole number, one that is never in
/// range.
std::size_t whole(const Json& value, std::size_t fallback = UINT32_MAX);

/// Elements of up to four numbers, read where they lie.
struct Accessor {
  std::string_view bytes;
  std::size_t count = 0;
  std::size_t stride = 0;
  std::size_t component_type = 0;
  double unit = 0;  ///< If the numbers are normalised, the one that stands for 1.

  double number(std::size_t element, std::size_t component = 0) const;
  Vec3 point(std::size_t element) const {
    return {number(element, 0), number(element, 1), number(element, 2)};
  }
};

struct DracoMesh {
  Accessor positions;
  Accessor indices;
};

/// A glTF 2 file's JSON and the binary data that it points to. Buffers are read and unpacked when first
/// needed, so what only materials use is never touched.
class File {
 public:
  /// `bytes` are those of a .gltf or .glb file at `path`, and must outlive this.
  static Result<File> parse(const std::filesystem::path& path, std::string_view bytes);

  const Json& root() const { return root_; }
  bool is_version_1() const { return version_1_; }
  /// The element of a top-level list, such as "meshes".
  Result<const Json*> item(std::string_view list, std::size_t index) const;

  /// With its sparse values in place. Fails unless its elements have this many components.
  Result<Accessor> accessor(std::size_t index, std::size_t components);
  /// The geometry of a primitive that has KHR_draco_mesh_compression.
  Result<DracoMesh> decode_draco(const Json& primitive);

  /// Counts data that is read, unpacked or computed against the limit for one file.
  Status spend(std::size_t bytes);
  const std::vector<std::filesystem::path>& buffer_files() const { return buffer_files_; }

 private:
  explicit File(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Result<std::string_view> buffer(std::size_t index);
  Result<std::string> read_uri(const std::string& uri);
  Result<std::string_view> slice(const Json& range);
  Result<std::string_view> view(std::size_t index);
  Result<std::string> decode_meshopt(const Json& packed, std::string_view name);
  Result<Accessor> elements(const Json& source, std::size_t count, std::size_t component_type,
                            std::size_t components);
  Result<Accessor> with_sparse(const Accessor& base, const Json& sparse, std::size_t components);
  std::string_view keep(std::string bytes) { return owned_.emplace_back(std::move(bytes)); }

  std::filesystem::path folder_;
  Json root_;
  bool version_1_ = false;
  std::string_view binary_chunk_;
  std::deque<std::string> owned_;
  std::map<std::size_t, std::string_view> buffers_;
  std::map<std::size_t, std::string_view> views_;
  std::map<std::size_t, Accessor> accessors_;
  std::vector<std::filesystem::path> buffer_files_;
  std::size_t spent_bytes_ = 0;
};

}  // namespace packraid::content::gltf
